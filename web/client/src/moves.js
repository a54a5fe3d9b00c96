// Makes each of a room's moves again, from the rules and the secret alone.

import { same } from "./chain.js";
import { RollwrightError } from "./errors.js";
import { hexHmac } from "./hashes.js";
import { readReceipt } from "./receipts.js";
import { forgedDice, rollSet } from "./sets.js";

/** @import { RoomEvent, RoomMethod, RoomRules } from "./types.js" */
/**
 * @typedef {object} SeatState
 * @property {number} number
 * @property {string} name
 * @property {RoomEvent[]} rolled
 * @property {ReturnType<typeof rollSet>[]} attempts Each set, as rolled again here.
 * @property {number[]} scores In the order of the room's attributes, as rolled or handed in.
 * @property {boolean} rerollAllowed
 * @property {string[]} receipts Those handed in.
 *
 * @typedef {object} RoomState
 * @property {RoomRules} rules
 * @property {string | null} secret Known from the start, if the transcript reveals it.
 * @property {boolean} isClosed
 * @property {boolean} isRevealed
 * @property {SeatState[]} seats
 */

const MOST_SUBMISSIONS = 5;
const CREATION_STEPS = ["arrange", "details", "skills", "choose", "seed"];

export class Fault extends Error {}

/** @param {unknown} condition @param {string} otherwise @returns {asserts condition} */
function insist(condition, otherwise) {
  if (!condition) throw new Fault(otherwise);
}

/** Throws a Fault if the event cannot be right. @param {RoomState} room @param {RoomEvent} event */
export function makeAgain(room, event) {
  const { number, kind, hash } = event;
  insist(
    same(event, { number, kind, hash, ...move(room, event) }),
    "it holds something that cannot be right",
  );
}

/** Gives the fields that the event must have. @param {RoomState} room @param {RoomEvent} event */
function move(room, event) {
  if (event.kind === "CLOSED") {
    insist(!room.isClosed, "the room closes a second time");
    room.isClosed = true;
    return {};
  }
  if (event.kind === "REVEALED") {
    insist(room.isClosed && !room.isRevealed, "the secret is published once, after the closing");
    room.isRevealed = true;
    return { secret: room.secret };
  }
  const seat = room.seats.find((each) => each.number === event.seat);
  insist(seat, "it concerns no seat of this room");
  if (event.kind === "SUBMITTED") return submit(room.rules, seat, event.receipt ?? "");
  insist(!room.isClosed, "it comes after the closing");
  if (event.kind === "ROLLED") return roll(room, seat, event);
  insist(event.kind === "REROLL_ALLOWED", "it is no move that a room has");
  insist(
    room.rules.hasReroll && seat.rolled.length && !seat.rerollAllowed,
    "this re-roll cannot be granted",
  );
  seat.rerollAllowed = true;
  return { seat: seat.number };
}

/** @param {RoomState} room @param {SeatState} seat @param {RoomEvent} event */
function roll({ rules, secret }, seat, event) {
  const attempt = seat.rolled.length;
  insist(
    attempt === 0 || (attempt === 1 && seat.rerollAllowed),
    "the seat rolls again without a grant",
  );
  insist(attempt || !seat.receipts.length, "the seat rolls after handing in a build");
  const { method, entropy } = seat.rolled[0] ?? event;
  const dice = setRulesOf(rules.methods.find((each) => each.key === method));
  insist(dice, "its method is no roll that the room allows");
  const { seed } = event;
  insist(
    typeof seed === "string" && typeof entropy === "string",
    "it lacks its seed or its entropy",
  );
  insist(
    secret === null || seed === hexHmac(secret, `rw1-seat:${seat.number}:${attempt}:${entropy}`),
    "its seed does not follow from the secret, the seat and the entropy",
  );
  seat.rolled.push(event);
  const fields = {
    seat: seat.number,
    attempt,
    method,
    entropy,
    seed,
    faces: event.faces,
    scores: event.scores,
  };
  const rolls = rolling(() => rollSet(dice, rules.attributes, seed, "scores/0"));
  seat.attempts.push(rolls);
  seat.scores = rolls.map((each) => each.total);
  insist(
    same(
      event.faces,
      rolls.map((each) => each.dice.map((die) => die.face)),
    ),
    "its dice do not follow from its seed",
  );
  insist(same(event.scores, seat.scores), "its scores do not follow from its dice");
  return fields;
}

/** @param {RoomMethod} [method] */
function setRulesOf(method) {
  if (!method?.formula) return null;
  const rules = method.setRules ?? { formula: method.formula };
  return rules.formula === method.formula ? rules : null;
}

/** @template T @param {() => T} roll */
function rolling(roll) {
  try {
    return roll();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Fault(`its formula cannot be rolled, as ${error.message}`);
  }
}

/** @param {RoomRules} rules @param {SeatState} seat @param {string} receipt */
function submit(rules, seat, receipt) {
  insist(receipt !== seat.receipts.at(-1), "the seat hands in the same character twice");
  insist(
    seat.receipts.push(receipt) <= MOST_SUBMISSIONS + seat.rolled.slice(1).length,
    "the seat hands in too many characters",
  );
  let character;
  try {
    character = readReceipt(receipt);
  } catch (error) {
    if (error instanceof RollwrightError) throw error;
    throw new Fault("its receipt is damaged");
  }
  const { steps, bought, budget, ...origin } = character;
  const method = rules.methods.find((each) => each.key === origin.method);
  const latest = seat.rolled.at(-1);
  if (latest) {
    const { system, revision, attributes, options } = rules;
    const claim = [rules.room, seat.number, latest.attempt];
    const rolled = {
      system,
      revision,
      attributes,
      options,
      method: latest.method,
      seed: latest.seed,
      seat: claim,
    };
    insist(
      !bought && budget == null && same(origin, { ...rolled, rules: setRulesOf(method) }),
      "its character does not come from the seat's latest roll",
    );
  } else {
    const isSameGame = origin.system === rules.system && same(origin.attributes, rules.attributes);
    const hasRoomsOptions = origin.options.every((/** @type {string} */ key) =>
      rules.options.includes(key),
    );
    const isBuild = bought?.length === rules.attributes.length && method && !method.formula;
    insist(
      isBuild && isSameGame && hasRoomsOptions,
      "its character is no build that the room allows",
    );
    insist(isAllowedBuild(method, bought), "its scores are not ones that the room's method gives");
  }
  seat.scores = arranged(latest?.scores ?? bought ?? [], steps);
  const forged = rolling(() => forgedDice(character));
  insist(!forged.length, `its character's ${forged.join(", ")} does not follow from its seed`);
  return { seat: seat.number, receipt };
}

/** @param {number[]} totals @param {import("./receipts.js").Step[]} steps */
function arranged(totals, steps) {
  let scores = totals;
  for (const step of steps) {
    insist(
      CREATION_STEPS.includes(step.step),
      "its character has a re-roll, bonus or drop of its own",
    );
    if (step.step === "arrange") scores = step.scores;
  }
  insist(
    isRearranged(scores, totals),
    "its character's scores are not the ones that it started with",
  );
  return scores;
}

/** @param {number[]} one @param {number[]} other */
const isRearranged = (one, other) => same([...one].sort(), [...other].sort());

/** @param {RoomMethod} method @param {number[]} bought */
function isAllowedBuild({ kind, scores, costs, budget }, bought) {
  if (kind !== "POINT_BUY") return isRearranged(bought, scores ?? []);
  const prices = bought.map(
    (score) => costs?.find((cost) => cost.score === score)?.points ?? Infinity,
  );
  return prices.reduce((sum, price) => sum + price, 0) <= (budget ?? 0);
}
