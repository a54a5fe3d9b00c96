// A player's dice and checks, which the whole table sees.

import type { RollVerdict } from "@rollwright/client";
import { CheckForm } from "../character/CheckForm";
import { checkRoller, Outcome, rollInPopup } from "../character/CheckResult";
import { DicePad } from "../dice/DicePad";
import { hasPendingRoll } from "../store/rooms";
import { isRetryable } from "../store/service";
import { storedForm } from "../store/storage";
import { TextField } from "../ui/fields";
import { Card, Disclosure, Note } from "../ui/layout";
import { Rules } from "./Proof";
import { Mark, RollResult } from "./RollLog";
import { isFormat1, type Seated } from "./table";

export const canRoll = (table: Seated) =>
  !isFormat1(table) && !table.view.isClosed && !table.seat.isRetired;

const Sending = () => (
  <p>
    {hasPendingRoll.value
      ? "Still sending. It will count once."
      : "It has arrived. See it under Rolls."}
  </p>
);

/** The client goes on sending an unanswered roll, so that is no failure. */
function orStillSending(error: unknown) {
  if (!isRetryable(error) || !hasPendingRoll.value) throw error;
  return <Sending />;
}

const Proved = ({ status }: RollVerdict) => (
  <div class="row">
    <Mark status={status} />
  </div>
);

export const roomCheckRoller = ({ room, game }: Seated) =>
  checkRoller(game, ({ title, check, inputs }) =>
    room.rollCheck(check, { inputs, label: title }).then(
      (roll) => (
        <>
          {roll.answer.check && <Outcome {...roll.answer.check} />}
          <Proved {...roll} />
        </>
      ),
      orStillSending,
    ),
  );

export function Rolling(table: Seated) {
  const { room, game, seat } = table;
  const [{ label }, setForm] = storedForm(`label:${room.id}`, { label: "" });
  if (!canRoll(table)) return <Rules {...table} />;
  const rollDice = (formula: string) =>
    rollInPopup(label || formula, () =>
      room.rollDice(formula, { label: label.trim() || undefined }).then(
        (roll) => (
          <div class="stack result">
            <RollResult {...table} roll={roll} />
            <Proved {...roll} />
          </div>
        ),
        orStillSending,
      ),
    );
  return (
    <Card title="Roll for all to see">
      <DicePad onRoll={rollDice}>
        <TextField label="What for" value={label} onChange={(text) => setForm({ label: text })} />
      </DicePad>
      <Note>
        {game.attributes[0] &&
          `A formula may name your scores, as in 1d20 + @${game.attributes[0].key}.`}
      </Note>
      {seat.character && game.checks.length > 0 && (
        <Disclosure title="Make a check">
          <CheckForm game={game} character={seat.character} onCheck={roomCheckRoller(table)} />
        </Disclosure>
      )}
    </Card>
  );
}
