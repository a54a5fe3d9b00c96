// The characters that this browser keeps.

import { fragment } from "../store/address";
import { allSaved, forget, type Saved } from "../store/characters";
import { gameName } from "../store/games";
import { ConfirmButton } from "../ui/actions";
import { Fold } from "../ui/layout";

function Entry({ id, receipt, name, game, scores, isOpen }: Saved & { isOpen: boolean }) {
  const title = name || "Unnamed character";
  return (
    <li>
      <div>
        <a
          href={fragment({ character: id, receipt })}
          aria-current={isOpen}
          onClick={() => scrollTo(0, 0)}
        >
          {title}
        </a>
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
        <Fold title={title} isOpen={isKept && !open}>
          <ul class="links">
            {characters.map((each) => (
              <Entry key={each.id} {...each} isOpen={each.id === open} />
            ))}
          </ul>
        </Fold>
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
