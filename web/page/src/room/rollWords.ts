// A room's roll in words, for the page's log and for the tabletops' chats and notices.

import type { RollVerdict, RoomEvent, RoomView } from "@rollwright/client";

/** Dice or a check, as opposed to a roll that makes a character. */
export const isPlayKind = ({ kind }: Pick<RoomEvent, "kind">) =>
  kind === "DICE_ROLLED" || kind === "CHECK_ROLLED";

export const isPlayRoll = (roll: RollVerdict) => isPlayKind(roll) && roll.results.length > 0;

export function titleOf({ kind, label }: RollVerdict, { attempt, check }: RoomEvent) {
  if (kind === "ROLLED") return attempt ? "Re-rolled scores" : "Scores";
  if (kind === "VALUES_ROLLED") return "For the character";
  // A label is the player's own text, so it never stands in for the check's name.
  if (check && !label?.startsWith(check.name))
    return [check.name, label].filter(Boolean).join(": ");
  return label;
}

export function outcomeOf({ success, outcome }: RollVerdict, event?: RoomEvent) {
  const outcomes = event?.check?.stages.flatMap((stage) => stage.outcomes);
  if (outcome) return outcomes?.find(({ key }) => key === outcome)?.name ?? outcome;
  return success === null ? null : success ? "Success" : "Failure";
}

/** Such as "Ann: 2d6 + 3 = 9". It leaves out the label, which could pass for a result. */
export function describeRoll({ seats }: RoomView["verdict"], roll: RollVerdict) {
  const results = roll.results.map(({ name, formula, total }) => `${name ?? formula} = ${total}`);
  return `${seats[roll.seat - 1].name}: ${results.join(", ")}`;
}
