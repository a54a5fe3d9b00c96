// Builds elements. Text only ever becomes a text node, so nobody's text can become markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, parts) {
  const hasAttributes = parts[0]?.constructor === Object;
  for (const [name, value] of Object.entries(hasAttributes ? parts.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(parts));
  return element;
}

const builders = (create) =>
  new Proxy(
    {},
    {
      get:
        (_, tag) =>
        (...parts) =>
          build(create(tag), parts),
    },
  );

/** `html.p({ class: "note" }, "Text", child)`. Children that are null or false are left out. */
export const html = builders((tag) => document.createElement(tag));
export const svg = builders((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** Replaces the children. A keyboard's place is kept: on the same control, or else on the container. */
export function fill(container, ...children) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren(...present(children));
  if (!focused || focused === document.activeElement) return;
  const controls = [...container.querySelectorAll("button, summary, a, input, select")];
  const nameOf = (control) => control.ariaLabel || control.name || control.textContent;
  const twin = controls.find((control) => nameOf(control) === nameOf(focused));
  if (!twin) container.tabIndex = -1;
  (twin ?? container).focus({ preventScroll: true });
}

let announcementTimer;

export function announce(text) {
  const announcement = document.getElementById("announcement");
  announcement.textContent = text;
  clearTimeout(announcementTimer);
  announcementTimer = setTimeout(() => (announcement.textContent = ""), 3000);
}

export const note = (...text) => present(text).length > 0 && html.p({ class: "note" }, text);
export const warning = (...text) => html.p({ class: "warning" }, text);
export const card = (title, ...content) => html.section({ class: "card" }, html.h2(title), content);
export const row = (...content) => html.div({ class: "row" }, content);

export function fold(title, content, isOpen = false) {
  return html.details(
    { class: "fold", open: isOpen },
    html.summary(title),
    html.div({ class: "stack" }, content),
  );
}

/** The first cell of each row heads it. A wide table scrolls, by keyboard too. */
export function table(name, headings, rows) {
  const { div, thead, tbody, tr, th, td } = html;
  return div(
    { class: "scroller", tabindex: 0, role: "group", "aria-label": name },
    html.table(
      thead(tr(headings.map((heading) => th({ scope: "col" }, heading)))),
      tbody(
        rows.map(([first, ...rest]) =>
          tr(
            th({ scope: "row" }, first),
            rest.map((cell) => td(cell)),
          ),
        ),
      ),
    ),
  );
}

export function pairs(className, entries) {
  const { dl, div, dt, dd } = html;
  return (
    entries.length > 0 &&
    dl(
      { class: className },
      entries.map(([name, value]) => div(dt(name), dd(value))),
    )
  );
}
