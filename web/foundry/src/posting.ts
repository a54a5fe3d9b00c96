// Posts this seat's rolls to the chat, whether they came from a command or from the page.

import { type Die, type RollVerdict, type Term, toFoundryRoll } from "@rollwright/client";
import { isPlayRoll, outcomeOf, titleOf } from "../../page/src/room/rollWords";
import type { Table } from "./table";
import { asHtml, refusal } from "./text";
import { documentId, service, storage } from "./world";

type Result = RollVerdict["results"][number];

function term(kind: Term["kind"], text: string, more: Partial<Term>): Term {
  const nothing = { operator: null, function: null, number: null, sides: null, label: null };
  return { kind, text, depth: 0, modifiers: [], total: null, dice: [], ...nothing, ...more };
}

const sumOf = (dice: Die[]) =>
  dice.reduce((sum, { status, value }) => sum + (status === "KEPT" ? value : 0), 0);

/** A stage of a check has no one formula, so it becomes its dice and what the check adds to them. */
function stageRoll({ name, total, dice }: Result) {
  const terms = [...Map.groupBy(dice, ({ sides }) => sides)].flatMap(([sides, some]) => [
    term("DICE", `${some.length}d${sides}`, { number: some.length, sides, dice: some }),
    term("OPERATOR", "+", { operator: "+" }),
  ]);
  const added = total - sumOf(dice);
  if (added < 0 && terms.pop()) terms.push(term("OPERATOR", "-", { operator: "-" }));
  const number = terms.length ? Math.abs(added) : added;
  if (number || !terms.pop()) terms.push(term("NUMBER", String(number), { total: number }));
  return { total, terms, caption: name };
}

/** The verifier's dice have no terms. The same seed gives the same dice with them. */
async function withTerms(formula: string, seed: string | null) {
  const { roll } = await service().rollDice({ formula, seed }, { fields: "roll.total,roll.terms" });
  return roll as { total: number; terms: Term[] };
}

export function flavorOf({ view }: Table, roll: RollVerdict) {
  const event = view.events[roll.event - 1];
  return asHtml([titleOf(roll, event), outcomeOf(roll, event)].filter(Boolean).join(" · "));
}

export async function rollsOf({ view }: Table, roll: RollVerdict) {
  const { formula, seed } = view.events[roll.event - 1];
  const rolls = formula ? [await withTerms(formula, seed)] : roll.results.map(stageRoll);
  return rolls.map((each) => Roll.fromJSON(JSON.stringify(toFoundryRoll(each))));
}

/** Everyone can read the room's log, so no roll is private. Version 14 renames the option. */
const PUBLIC = { rollMode: "publicroll", messageMode: "public" } as const;

export async function postRolls(table: Table) {
  const { room, view, eventsBefore } = table;
  const mark = `rollwright:posted:${room.id}`;
  const isDue = ({ event }: RollVerdict) =>
    event > Number(storage.getItem(mark)) && !game.messages.has(documentId(room.id, event));
  // Of earlier rolls, only one that a reload cut off is still news.
  const isNews = (roll: RollVerdict) => roll.event > eventsBefore || roll.sender === "this-device";
  const own = view.rolls.filter((roll) => roll.seat === view.seat && isPlayRoll(roll));

  for (const roll of own.filter(isNews).filter(isDue)) {
    const rolls = await rollsOf(table, roll);
    if (!isDue(roll)) continue;
    const _id = documentId(room.id, roll.event);
    const flags = { rollwright: { room: room.id, event: roll.event } };
    await ChatMessage.create(
      { _id, speaker: ChatMessage.getSpeaker(), flavor: flavorOf(table, roll), rolls, flags },
      { keepId: true, ...PUBLIC },
    ).catch((error) => {
      // Another tab or device of this user may have been first.
      if (game.messages.has(_id)) return;
      throw refusal(`Your roll is in the room, and will be posted later. Foundry says: ${error}`);
    });
    storage.setItem(mark, String(roll.event));
  }
}
