import { announcement, closePopup, popup } from "../store/notices";

/** Live regions, which have to stay in the page to be heard. */
export const Notices = () => (
  <div class="notices">
    <div role="status">
      {popup.value && (
        <section class="card popup">
          <header>
            <h2>{popup.value.title}</h2>
            <button type="button" class="plain" onClick={closePopup}>
              Close
            </button>
          </header>
          {popup.value.content}
        </section>
      )}
    </div>
    <p id="announcement" role="status" class={announcement.value.isShown ? "" : "unseen"}>
      {announcement.value.text}
    </p>
  </div>
);
