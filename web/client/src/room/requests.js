// Whether an event, and the answer that came with it, hold the roll that was asked for.

import { rollFormula } from "../formulas.js";
import { openStream } from "../stream.js";
import { cleanText, folded } from "../text.js";
import { same, termsDigest } from "../verifier/chain.js";

/** @import { CheckValueInput, RoomRoll } from "../types.js" */
/** @import { CheckedEvent, RollVerdict } from "../verifier/state.js" */
/**
 * @typedef {object} RollRequest As the player made it.
 * @property {string} [formula]
 * @property {string} [check]
 * @property {CheckValueInput[]} [inputs]
 * @property {string[]} [values]
 * @property {string} [label]
 * @property {number} [attempt] For a set of scores.
 * @property {string} [method]
 *
 * @typedef {object} RollCall As it is sent, every time.
 * @property {number} number The seat's roll that it is for.
 * @property {RollRequest} request
 * @property {string} [commitment]
 * @property {string} entropy
 * @property {string} [digest] Of the terms that were previewed before the entropy was sent.
 * @property {"pending" | "answered" | "settled"} state Settled once its commitment is seen spent.
 */

/** @param {CheckedEvent} event @param {RollCall} call */
export function matchesCall(event, { request, entropy, digest }) {
  if (event.entropy !== entropy) return false;
  if (request.attempt !== undefined)
    return event.attempt === request.attempt && event.method === (request.method ?? event.method);
  if (termsDigest(event) !== digest || !hasLabel(event, request)) return false;
  // The digest is of the server's own preview, so what can be is held to the player's words too.
  const { formula, check } = request;
  if (formula != null) return event.formula != null && rollsAlike(formula, event);
  if (check == null) return event.draws != null;
  const names = event.check ? [event.check.key, event.check.name] : [];
  return names.some((name) => folded(name).startsWith(folded(check)));
}

/** With no label, it is the formula's caption. @param {CheckedEvent} event @param {RollRequest} request */
function hasLabel(event, request) {
  const label = cleanText(request.label ?? "");
  return label
    ? event.label === label
    : folded(request.formula ?? "").includes(folded(event.label ?? ""));
}

/**
 * Only the server can fill in names. Where they are just added at the end, the dice before them are
 * still compared.
 * @param {string} typed
 * @param {CheckedEvent} event
 */
function rollsAlike(typed, { formula, seed }) {
  const roll = (/** @type {string} */ text) => rollFormula(text, openStream(seed, "dice/0"));
  const whole = typed.split(/#(?![^[]*\])/)[0].trim();
  const start = whole.replace(/[-+]\s*@[\w.]+(\s*[-+]\s*(@[\w.]+|\d+))*$/, "");
  try {
    const [asked, made] = [roll(start), roll(formula)];
    if (start !== whole) return same(asked.dice, made.dice.slice(0, asked.dice.length));
    return same([asked.total, asked.dice], [made.total, made.dice]);
  } catch (error) {
    // It has a name elsewhere, so it is taken as previewed.
    if (error instanceof RangeError) return true;
    throw error;
  }
}

/** The answer is what a plugin shows, so it must tell what the chain does. @param {RoomRoll} answer @param {RollVerdict} verdict */
export function matchesVerdict({ roll, check }, { kind, isVoid, results, success, outcome }) {
  if (isVoid || kind === "VALUES_ROLLED") return true;
  if (kind === "DICE_ROLLED")
    return same([roll?.total, roll?.dice], [results[0].total, results[0].dice]);
  const stages = check?.stages.map(({ total, roll, contributions }) => [
    total ?? 0,
    [roll, ...contributions.map((each) => each.roll)].flatMap((each) => each?.dice ?? []),
  ]);
  return same(
    [check?.success, check?.outcome, stages],
    [success, outcome, results.map(({ total, dice }) => [total, dice])],
  );
}
