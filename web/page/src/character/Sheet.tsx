import type { Character, GameSystem } from "@rollwright/client";
import { Tray } from "../dice/Tray";
import { Disclosure, NotedText, Notes, Pairs, Warnings, type WithChildren } from "../ui/layout";
import { type CheckRequest, type RollCheck, shortcutFor, skillShortcut } from "./checks";
import { summarise, type Value } from "./summary";

interface Props extends WithChildren {
  game: GameSystem;
  character: Character;
  /** Without it, the sheet is only to be read. */
  onCheck?: RollCheck;
}

const History = ({ history, discardedRolls }: Character) => (
  <Disclosure title="History">
    <ol class="history">
      {history.map(({ summary, rolls }) => (
        <li>
          <p>{summary}</p>
          <Tray rolls={rolls} />
        </li>
      ))}
    </ol>
    {discardedRolls.length > 0 && <p>Rolled and set aside:</p>}
    <Tray rolls={discardedRolls} />
  </Disclosure>
);

export function Sheet({ game, character, onCheck, children }: Props) {
  const sheet = summarise(game, character);

  function rollable(name: string, request: CheckRequest | undefined) {
    if (!onCheck || !request) return name;
    return (
      <button type="button" class="rolls" title="Roll" onClick={() => onCheck(request)}>
        {name}
      </button>
    );
  }

  const values = (kind: string, all: Value[]) => (
    <dl class={kind}>
      {all.map((value) => (
        <div>
          <dt>{rollable(value.name, shortcutFor(game, value.key, value.name))}</dt>
          <dd>
            <NotedText {...value} />
          </dd>
        </div>
      ))}
    </dl>
  );

  return (
    <article
      class={`card sheet of-${sheet.attributes.length}`}
      aria-label={`Sheet of ${sheet.title}`}
    >
      <header>
        <p class="eyebrow">{sheet.origin}</p>
        <h2>{sheet.title}</h2>
        <Pairs kind="identity" pairs={sheet.identity} />
      </header>
      <Warnings texts={sheet.caveats} />
      <Tray rolls={character.rolls} />
      <div class="attributes">
        {sheet.attributes.map(({ key, name, score, remark, cells }) => (
          <section class="attribute">
            <header>
              <h3>
                {rollable(name, shortcutFor(game, key, name))}
                {remark && <small>{remark}</small>}
              </h3>
              <b class="score">{score}</b>
            </header>
            {cells.length > 0 && values("cells", cells)}
          </section>
        ))}
      </div>
      {sheet.groups.map(({ name, values: all }) =>
        name ? (
          <section class="group">
            <h3>{name}</h3>
            {values("cells", all)}
          </section>
        ) : (
          values("headline", all)
        ),
      )}
      {sheet.skills.length > 0 && (
        <section class="group">
          <h3>Skills</h3>
          <dl class="cells">
            {sheet.skills.map(({ name, text }) => (
              <div>
                <dt>{rollable(name, skillShortcut(game, name))}</dt>
                <dd>{text}</dd>
              </div>
            ))}
          </dl>
        </section>
      )}
      <Pairs kind="written" pairs={sheet.written} />
      {sheet.missing.length > 0 && (
        <p class="missing">Still to fill in: {sheet.missing.join(", ")}.</p>
      )}
      <Pairs kind="facts" pairs={sheet.facts} />
      <Notes texts={sheet.notes} />
      {(character.history.length > 1 || character.discardedRolls.length > 0) && (
        <History {...character} />
      )}
      {children}
      <p class="note printed">{game.credit.attribution}</p>
    </article>
  );
}
