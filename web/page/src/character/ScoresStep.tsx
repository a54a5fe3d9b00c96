import { queueChange, unsaved } from "../store/edits";
import { ConfirmButton } from "../ui/actions";
import { Note } from "../ui/layout";
import { Arranger, scoreInputs } from "./Arranger";
import { ChangeErrors, type Draft } from "./draft";

const subject = "scores";

function Arrangement({ id, game, character: { sheet, canArrange, swaps } }: Draft) {
  if (!canArrange || sheet.scores.length !== game.attributes.length)
    return <Note>These scores cannot be arranged{swaps === 0 ? "" : " any more"}.</Note>;
  const scores =
    unsaved(id, subject, "arrangeScores")?.scores.map(({ score }) => score) ??
    sheet.scores.map(({ assigned }) => assigned);
  const arrange = (arranged: number[]) =>
    queueChange(id, {
      subject,
      call: "arrangeScores",
      values: { scores: scoreInputs(game, arranged) },
    });
  return (
    <>
      <Note>
        Tap two totals to swap them, or drag one onto another.
        {swaps !== null && ` You may swap ${swaps === 1 ? "one pair" : `${swaps} pairs`}.`}
      </Note>
      <Arranger game={game} scores={scores} onChange={arrange} />
    </>
  );
}

function Reroll({ id, game, character }: Draft) {
  if (!character.canReroll) return <Note>{!character.seat && character.rerollRefusal}</Note>;
  return (
    <>
      {character.rerollSuggested && <p>The game suggests a re-roll for a set this low.</p>}
      <Note>{game.reroll?.note}</Note>
      <ConfirmButton
        question="The new scores replace these, and that cannot be undone. Re-roll?"
        onPress={() => queueChange(id, { subject, call: "rerollScores", values: {} })}
      >
        Re-roll all scores
      </ConfirmButton>
    </>
  );
}

export const ScoresStep = (draft: Draft) => (
  <>
    <Arrangement {...draft} />
    <ChangeErrors id={draft.id} subject={subject} />
    <Reroll {...draft} />
  </>
);
