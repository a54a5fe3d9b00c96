// Checks each roll: its secret against the commitment, its seed, and every die.

import { rollFormula } from "../formulas.js";
import { hashOf } from "../hashes.js";
import { newBudget, Overrun, openStream } from "../stream.js";
import { commitmentTo, rollSeed, same } from "./chain.js";
import { rollCheck } from "./checks.js";
import { rollSet, setRulesOf } from "./sets.js";
import { drawKey, ensure, ensureOpen, extendTrail, seatOf } from "./state.js";

/** @import { CheckedEvent, RollResult, RoomState, SeatState } from "./state.js" */
/** @typedef {{results: RollResult[], success?: boolean, outcome?: string}} Outcome */

/** @param {RoomState} room @param {CheckedEvent} event */
export function scoresRolled(room, event) {
  const seat = seatOf(room, event);
  const [first] = seat.sets;
  ensure(event.attempt === seat.sets.length, "its attempt is not the seat's next");
  if (first) {
    ensure(event.attempt === 1 && seat.rerollAllowed, "the seat rolls again without a grant");
    ensure(event.method === first.method, "the re-roll is by another method");
    ensure(room.format > 1 || event.entropy === first.entropy, "the re-roll has other entropy");
  } else {
    ensure(!seat.receipt && !seat.draws.size, "the seat rolls after making a built character");
  }
  const rules = setRulesOf(room.rules.methods.find((each) => each.key === event.method));
  ensure(rules, "its method is no roll that the room allows");
  const results = checkRoll(room, seat, event, () => ({
    results: rollSet(rules, room.rules.attributes, event.seed),
  }));
  if (!results) return;
  seat.sets.push(event);
  seat.attempts.push(results);
  seat.character = { scores: event.scores, picks: {}, skills: [] };
  seat.receipt = null;
  seat.changes = 0;
  seat.hasChecked = seat.changesAllowed = false;
  seat.fixed.clear();
}

/** @param {RoomState} room @param {CheckedEvent} event */
export function diceRolled(room, event) {
  checkRoll(room, seatOf(room, event), event, () => ({
    results: [{ name: null, ...rollFormula(event.formula, openStream(event.seed, "dice/0")) }],
  }));
}

/** @param {RoomState} room @param {CheckedEvent} event */
export function checkRolled(room, event) {
  const seat = seatOf(room, event);
  ensure(seat.character, "the seat has no character to make a check");
  if (checkRoll(room, seat, event, () => rollCheck(event.check, event.seed)))
    seat.hasChecked = true;
}

/** @param {RoomState} room @param {CheckedEvent} event */
export function valuesRolled(room, event) {
  const seat = seatOf(room, event);
  const { draws, seed } = event;
  ensure(
    draws.length && new Set(draws.map(({ key }) => key)).size === draws.length,
    "it draws nothing, or one value twice",
  );
  for (const { key, formula } of draws)
    ensure(
      !seat.fixed.has(key) && !seat.draws.has(drawKey(key, formula)),
      `the seat has already rolled its ${key}`,
    );
  const budget = newBudget();
  const results = checkRoll(room, seat, event, () => ({
    results: draws.map(({ key, kind, formula }) => ({
      name: key,
      ...rollFormula(formula, openStream(seed, `${kind.toLowerCase()}/${key}`, budget)),
    })),
  }));
  if (!results) return;
  for (const { key, formula } of draws) {
    seat.draws.set(drawKey(key, formula), seed);
    seat.fixed.set(key, formula);
  }
}

/**
 * What all rolls share. Gives the results, or null for a void roll.
 * @param {RoomState} room
 * @param {SeatState} seat
 * @param {CheckedEvent} event
 * @param {() => Outcome} roll
 */
function checkRoll(room, seat, event, roll) {
  ensureOpen(room);
  if (room.format > 1) checkSecret(seat, event);
  const secret = event.secret ?? room.secret;
  ensure(
    secret === undefined ||
      event.seed === rollSeed(secret, seat.number, seat.rollCount, event.entropy),
    "its seed does not follow from the secret, the seat and the entropy",
  );
  const rolled = unlessOverrun(roll);
  ensure(
    !rolled === !!event.isVoid,
    rolled ? "it is called void, but its dice can be rolled" : "its formula cannot be rolled",
  );
  const faces = rolled?.results.map(({ dice }) => dice.map((die) => die.face));
  const totals = rolled?.results.map(({ total }) => total);
  ensure(same(event.faces, faces), "its dice do not follow from its seed");
  ensure(same(event.scores ?? event.totals, totals), "its totals do not follow from its dice");
  ensure(
    same(
      [event.success ?? null, event.outcome ?? null],
      [rolled?.success ?? null, rolled?.outcome ?? null],
    ),
    "its outcome does not follow from its dice",
  );

  // A server that knew the entropy when it chose the commitment could have chosen the dice.
  // The short hash keeps checkpoints small. A collision would only defer the proof to the reveal.
  const entropy = hashOf(event.entropy).slice(0, 12);
  const firstSeen = room.entropies.get(entropy) ?? event.number;
  const isProved = room.format > 1 && event.entropy !== "" && firstSeen > seat.committedAt;
  room.entropies.set(entropy, firstSeen);
  room.rolls.push({
    ...rollWithoutResults(event, isProved ? "verified" : "consistent"),
    ...rolled,
    isVoid: !rolled,
  });
  seat.awaitsReveal ||= !isProved;
  seat.rollCount++;
  seat.commitment = event.nextCommitment ?? undefined;
  seat.trail = extendTrail(seat.trail, seat.commitment);
  seat.committedAt = event.number;
  return rolled?.results ?? null;
}

/** @param {SeatState} seat @param {CheckedEvent} event */
function checkSecret(seat, { roll, secret }) {
  ensure(roll === seat.rollCount, "it is not the seat's next roll");
  ensure(
    commitmentTo(secret) === seat.commitment,
    "its secret does not match the seat's commitment",
  );
}

/** @param {() => Outcome} roll */
function unlessOverrun(roll) {
  try {
    return roll();
  } catch (error) {
    if (error instanceof Overrun) return null;
    throw error;
  }
}

/**
 * A roll's verdict, with nothing that has to be proved.
 * @param {CheckedEvent} event
 * @param {import("./state.js").Status} status
 * @returns {import("./state.js").RollVerdict}
 */
export const rollWithoutResults = (event, status) => ({
  event: event.number,
  seat: event.seat,
  number: event.roll ?? event.attempt,
  kind: event.kind,
  status,
  label: typeof event.label === "string" ? event.label : null,
  results: [],
  success: null,
  outcome: null,
  isVoid: false,
  sender: null,
});
