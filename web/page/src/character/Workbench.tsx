// A character's sheet, steps and tools: side by side, or on a phone behind two tabs.

import type { ComponentChildren } from "preact";
import { keep, workbenchView } from "../store/characters";
import { canUndo, editsOf, isOffline, undo } from "../store/edits";
import { isPersistent } from "../store/storage";
import { Button, copy } from "../ui/actions";
import { Disclosure, Warnings } from "../ui/layout";
import { Tabs } from "../ui/navigation";
import { CheckForm } from "./CheckForm";
import type { RollCheck } from "./checks";
import { ChangeErrors, type Draft, whenSaved } from "./draft";
import { asLink, asMarkdown, asText } from "./exports";
import { ScoreChanges } from "./ScoreChanges";
import { Sheet } from "./Sheet";
import { Steps } from "./Steps";
import { missingOf } from "./summary";

const EXPORTS = { link: asLink, text: asText, Markdown: asMarkdown };

const TABS = { sheet: "Sheet", steps: "Edit" };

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
  const [{ tab }, setView] = workbenchView(id);
  const missing = missingOf(game, character);
  return (
    <div class={`desk bench showing-${tab}`}>
      <div class="bar">
        <Tabs items={TABS} value={tab} onChange={(key) => setView({ tab: key })} />
        <p class="progress">
          <b>{missing.length ? `${missing.length} to do: ${missing.join(", ")}` : "Finished"}</b>
          <small class="saving">{savingState(id)}</small>
        </p>
        <Button isDisabled={!canUndo(id)} onPress={() => undo(id)}>
          Undo
        </Button>
        {actions}
        <ChangeErrors id={id} subject="undo" />
      </div>
      <div class="maker">
        <Warnings
          texts={[
            !isPersistent.value && "This browser keeps nothing. Copy the link before you leave.",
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
          <Disclosure title="Make a check">
            <CheckForm game={game} character={character} onCheck={onCheck} />
          </Disclosure>
        )}
        {hasScoreChanges && game.attributes.length > 0 && (
          <Disclosure title="Change a score">
            <ScoreChanges {...draft} />
          </Disclosure>
        )}
        {children}
      </div>
    </div>
  );
}

/** Makes a character open at a step, in place of its sheet. */
export function startAtSteps(id: string, step = ":scores") {
  const [, setView] = workbenchView(id);
  setView({ tab: "steps", step });
}
