// Holds each chat roll against the room's chain, as this browser has verified it.

import { type RollVerdict, RollwrightError } from "@rollwright/client";
import { describeRoll, isPlayRoll, outcomeOf } from "../../page/src/room/rollWords";
import { flavorOf, rollsOf } from "./posting";
import { currentTable, type Table } from "./table";
import { documentId, sharedRoom } from "./world";

type Finding = [status: "verified" | "failed" | "unchecked", text: string];

const sorted = (dice: unknown[][]) => dice.map(String).sort();

const postedDice = (roll: Roll) =>
  roll.dice.flatMap((term) => {
    const shift = term instanceof foundry.dice.terms.FateDie ? 2 : 0;
    return term.results.map(({ result, active }) => [term.faces, result + shift, active]);
  });

function hasDiceOf(rolls: Roll[], { results }: RollVerdict) {
  const posted = rolls.map((roll) => [roll.total, sorted(postedDice(roll))]);
  const proved = results.map(({ total, dice }) => [
    total,
    sorted(dice.map(({ sides, face, status }) => [sides, face, status === "KEPT"])),
  ]);
  return JSON.stringify(posted) === JSON.stringify(proved);
}

/** Foundry may respell HTML and formulas when it stores them, so both sides are read alike. */
function wording(flavor: string, rolls: Pick<Roll, "toJSON">[]) {
  const { body } = new DOMParser().parseFromString(flavor, "text/html");
  const stored = rolls.map((roll) => Roll.fromJSON(JSON.stringify(roll)));
  const texts = stored.map((roll) => [
    roll.formula,
    roll.toJSON().formula,
    (roll.options as { flavor?: string }).flavor,
  ]);
  return JSON.stringify([body.innerHTML.trim(), texts]);
}

async function isUnchanged(message: ChatMessage.Implementation, table: Table, roll: RollVerdict) {
  const { content, flavor, rolls } = message;
  // Foundry shows a message's content in place of its rolls.
  if (!hasDiceOf(rolls, roll) || (content && content !== String(rolls[0].total))) return false;
  return (
    wording(flavor ?? "", rolls) === wording(flavorOf(table, roll), await rollsOf(table, roll))
  );
}

async function check(
  message: ChatMessage.Implementation,
  id: string,
  event: number,
): Promise<Finding> {
  // Anyone can open a room of their own, and roll there until they like the dice.
  if (id !== sharedRoom()?.id) return ["unchecked", "Not checked: it is not of this world's room."];
  const table = await currentTable();
  // The message may come before the room's own news of the roll.
  const verdict =
    event > table.view.events.length ? await table.room.refresh() : table.view.verdict;
  const roll = verdict.rolls.find((each) => each.event === event);
  if (roll?.status === "newer") return ["unchecked", "Not checked: the module needs an update."];
  if (!roll || roll.status === "failed" || !isPlayRoll(roll))
    return ["failed", "Not verified: the room proves no such roll."];
  if (message.id !== documentId(id, event)) return ["failed", "Not verified: this is a copy."];
  while (event > table.view.events.length) await table.nextView.promise;
  const outcome = outcomeOf(roll, table.view.events[event - 1]);
  const account = `Roll ${roll.number + 1} of ${describeRoll(verdict, roll)}${outcome ? ` · ${outcome}` : ""}`;
  if (!(await isUnchanged(message, table, roll)))
    return ["failed", `Not verified. The room has: ${account}`];
  if (roll.status !== "verified") return ["unchecked", `Proved only at the reveal. ${account}`];
  return ["verified", `✓ Verified. ${account}`];
}

/** The badge gives the room's own account, since a message's author can write all the rest. */
export async function addBadge(message: ChatMessage.Implementation, html: HTMLElement) {
  for (const forged of html.querySelectorAll(".rollwright-badge")) forged.remove();
  const { room, event } = message.flags.rollwright ?? {};
  if (!room || !event || !message.isContentVisible) return;
  const badge = document.createElement("p");
  const show = ([status, text]: Finding) => {
    badge.className = `rollwright-badge ${status}`;
    badge.textContent = text;
  };
  show(["unchecked", "Checking…"]);
  html.append(badge);
  try {
    show(await check(message, room, event));
  } catch (error) {
    if (!(error instanceof RollwrightError)) throw error;
    show(["unchecked", `Not checked. ${error.message}`]);
  }
}
