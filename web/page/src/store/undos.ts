// The changes that would take back those already saved, latest last.

import type { Character } from "@rollwright/client";
import { type Change, type Edit, isText } from "./changes";
import { saved, sheetOf, update } from "./characters";

/** Typing that goes on within this time is undone as one change. */
const TYPING_RUN = 3000;
const MAX_UNDOS = 100;
const UNDO_STEP: Change = { subject: "undo", call: "undoStep", values: {} };

/** The server takes back decisions, but not text: that is written again as it was. */
export function inverseOf(change: Change, { details, skills }: Character): Change[] {
  if (change.call === "writeDetails") {
    const former = change.values.details.map(({ key }) => ({
      key,
      values: details.find((each) => each.key === key)?.values ?? [],
    }));
    return [{ subject: change.subject, call: change.call, values: { details: former } }];
  }
  if (change.call !== "chooseSkills") return change.call === "rerollScores" ? [] : [UNDO_STEP];
  const values = { skills: skills.map(({ name, level }) => ({ name, level })) };
  return skills.length ? [{ subject: change.subject, call: change.call, values }] : [];
}

export function noteUndo(id: string, edit: Edit, { receipt }: Character) {
  const { undos = [], changedAt = 0 } = saved(id) ?? {};
  if (receipt === edit.before.receipt) return;
  const isSameTyping =
    isText(edit) && undos.at(-1)?.subject === edit.subject && edit.madeAt - changedAt < TYPING_RUN;
  const added = isSameTyping ? [] : edit.before.undos;
  update(id, { undos: [...undos, ...added].slice(-MAX_UNDOS), changedAt: edit.madeAt });
}

/** If the character has decisions from before this browser had it, the first undo is for those. */
export function undosOf(id: string) {
  const undos = saved(id)?.undos ?? [];
  return sheetOf(id)?.canUndo ? [UNDO_STEP, ...undos] : undos.filter(isText);
}

export function takeUndo(id: string) {
  const undos = undosOf(id);
  const next = undos.pop();
  update(id, { undos: undos.slice(sheetOf(id)?.canUndo ? 1 : 0) });
  return next;
}
