// A character's sheet, steps and tools: side by side, or on a phone behind two tabs.

import type { ComponentChildren } from "preact";
import { keep } from "../store/characters";
import { canUndo, editsOf, isOffline, undo } from "../store/edits";
import { isLasting, keptView } from "../store/storage";
import { Button, copy } from "../ui/actions";
import { Fold, Warnings } from "../ui/layout";
import { CheckForm } from "./CheckForm";
import type { RollCheck } from "./checks";
import { type Draft, ProblemsOf, whenSaved } from "./draft";
import { asLink, asMarkdown, asText } from "./exports";
import { ScoreChanges } from "./ScoreChanges";
import { Sheet } from "./Sheet";
import { Steps } from "./Steps";
import { missingOf } from "./summary";

const EXPORTS = { link: asLink, text: asText, Markdown: asMarkdown };

interface Props extends Draft {
  onCheck?: RollCheck;
  /** More buttons for the bar. */
  actions?: ComponentChildren;
  /** What stands above the sheet. */
  offer?: ComponentChildren;
  hasScoreChanges?: boolean;
  /** More below the tools. */
  children?: ComponentChildren;
}

function savingState(id: string) {
  const edits = editsOf(id);
  if (edits.some(({ problems }) => !problems))
    return isOffline.value ? "Kept here until the server answers" : "Saving…";
  return edits.length ? "Some text is not on the sheet yet" : "Saved";
}

function Exports(draft: Draft) {
  async function ready() {
    keep(draft.id);
    return whenSaved(draft);
  }
  return (
    <div class="row">
      {Object.entries(EXPORTS).map(([name, write]) => (
        <Button onPress={() => copy(ready().then((character) => write(draft.game, character)))}>
          Copy {name}
        </Button>
      ))}
      <Button onPress={() => ready().then(() => requestAnimationFrame(() => print()))}>
        Print
      </Button>
    </div>
  );
}

export function Workbench({
  onCheck,
  actions,
  offer,
  hasScoreChanges = true,
  children,
  ...draft
}: Props) {
  const { id, game, character } = draft;
  const [{ tab }, change] = keptView(`bench:${id}`, { tab: "sheet" });
  const missing = missingOf(game, character);
  function show(key: string) {
    change({ tab: key });
    scrollTo(0, 0);
  }
  const tabButton = (key: string, name: string) => (
    <button type="button" aria-pressed={tab === key} onClick={() => show(key)}>
      {name}
    </button>
  );
  return (
    <div class={`desk bench showing-${tab}`}>
      <div class="bar">
        <div class="tabs">
          {tabButton("sheet", "Sheet")}
          {tabButton("steps", "Edit")}
        </div>
        <p class="progress">
          <b>{missing.length ? `${missing.length} to do: ${missing.join(", ")}` : "Finished"}</b>
          <small class="saving">{savingState(id)}</small>
        </p>
        <Button isDisabled={!canUndo(id)} onPress={() => undo(id)}>
          Undo
        </Button>
        {actions}
        <ProblemsOf id={id} subject="undo" />
      </div>
      <div class="maker">
        <Warnings
          texts={[
            !isLasting.value && "This browser keeps nothing. Copy the link before you leave.",
          ]}
        />
        <Steps {...draft} />
      </div>
      <div class="stage">
        {offer}
        <Sheet game={game} character={character} onCheck={onCheck}>
          <Exports {...draft} />
        </Sheet>
      </div>
      <div class="aside">
        {onCheck && game.checks.length > 0 && (
          <Fold title="Make a check">
            <CheckForm game={game} character={character} onCheck={onCheck} />
          </Fold>
        )}
        {hasScoreChanges && game.attributes.length > 0 && (
          <Fold title="Change a score">
            <ScoreChanges {...draft} />
          </Fold>
        )}
        {children}
      </div>
    </div>
  );
}

/** Has a character open at a step, and not at its sheet. */
export function startAtSteps(id: string, step = ":scores") {
  keptView(`bench:${id}`, { tab: "", step: "" })[1]({ tab: "steps", step });
}
