// The changes that would take back those already saved, latest last.

import type { Character } from "@rollwright/client";
import { type Change, type Edit, isText } from "./changes";
import { saved, sheetOf, update } from "./characters";

/** Typing that goes on within this time is undone as one change. */
const TYPING_RUN = 3000;
const MOST_UNDOS = 100;
const UNDO_STEP: Change = { subject: "undo", call: "undoStep", values: {} };

/** The server takes back decisions, but not text: that is written again as it was. */
export function opposite(made: Change, { details, skills }: Character): Change[] {
  if (made.call === "writeDetails") {
    const former = made.values.details.map(({ key }) => ({
      key,
      values: details.find((each) => each.key === key)?.values ?? [],
    }));
    return [{ subject: made.subject, call: made.call, values: { details: former } }];
  }
  if (made.call !== "chooseSkills") return made.call === "rerollScores" ? [] : [UNDO_STEP];
  const values = { skills: skills.map(({ name, level }) => ({ name, level })) };
  return skills.length ? [{ subject: made.subject, call: made.call, values }] : [];
}

export function noteUndo(id: string, edit: Edit, { receipt }: Character) {
  const { undos = [], changedAt = 0 } = saved(id) ?? {};
  if (receipt === edit.before.receipt) return;
  const isSameTyping =
    isText(edit) && undos.at(-1)?.subject === edit.subject && edit.madeAt - changedAt < TYPING_RUN;
  const added = isSameTyping ? [] : edit.before.undos;
  update(id, { undos: [...undos, ...added].slice(-MOST_UNDOS), changedAt: edit.madeAt });
}

export function undosOf(id: string) {
  const undos = saved(id)?.undos ?? [];
  return sheetOf(id)?.canUndo ? [UNDO_STEP, ...undos] : undos.filter(isText);
}

export function takeUndo(id: string) {
  const undos = undosOf(id);
  const next = undos.pop();
  // The first of `undosOf` stands for decisions made before this browser had the character.
  update(id, { undos: undos.slice(sheetOf(id)?.canUndo ? 1 : 0) });
  return next;
}
