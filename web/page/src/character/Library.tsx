// The characters that this browser keeps.

import { allSaved, forget, type SavedCharacter } from "../store/characters";
import { gameName } from "../store/games";
import { ConfirmButton } from "../ui/actions";
import { Disclosure } from "../ui/layout";
import { Link } from "../ui/navigation";

function Entry({ id, receipt, name, game, scores, isOpen }: SavedCharacter & { isOpen: boolean }) {
  const title = name || "Unnamed character";
  return (
    <li>
      <div>
        <Link to={{ character: id, receipt }} aria-current={isOpen}>
          {title}
        </Link>
        <small>{game ? `${gameName(game)}: ${scores}` : scores}</small>
      </div>
      {!isOpen && (
        <ConfirmButton
          kind="plain"
          label={`Remove ${title}`}
          question="Remove it from this browser? Links to it go on working."
          onPress={() => forget(id)}
        >
          Remove
        </ConfirmButton>
      )}
    </li>
  );
}

export function Library({ open }: { open?: string }) {
  const list = (title: string, isKept: boolean) => {
    const characters = allSaved().filter((each) => each.isKept === isKept);
    return (
      characters.length > 0 && (
        <Disclosure title={title} isOpen={isKept && !open}>
          <ul class="links">
            {characters.map((each) => (
              <Entry key={each.id} {...each} isOpen={each.id === open} />
            ))}
          </ul>
        </Disclosure>
      )
    );
  };
  return (
    <>
      {list("Your characters", true)}
      {list("Recent rolls", false)}
    </>
  );
}
