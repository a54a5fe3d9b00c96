// Rolls a set of scores by its rules.

import { parseFormula } from "../formulas.js";
import { DRAWS_PER_VALUE, newBudget, Overrun, openStream } from "../stream.js";

/** @import { RoomMethod, SetRules } from "../types.js" */

const MAX_SETS = 3_000;
const MAX_ROLLS = 40;

/**
 * The kept rolls, in the order rolled. Throws a RangeError for rules that no server follows.
 * @param {Partial<SetRules> & {formula: string}} rules
 * @param {string[]} attributes
 * @param {string} seed
 */
export function rollSet({ formula, formulas, rolls, minTotal, maxTotal }, attributes, seed) {
  const count = rolls ?? attributes.length;
  if (count < attributes.length || count > MAX_ROLLS || (rolls && formulas?.length))
    throw new RangeError("no set has that many rolls");
  const dice = Array.from(
    { length: count },
    (_, at) => formulas?.find((each) => each.attribute === attributes[at])?.formula ?? formula,
  ).map(parseFormula);
  const budget = newBudget();
  const drawFace = openStream(seed, "scores/0", budget);
  for (let set = 0; set < MAX_SETS; set++) {
    budget.draws += count * DRAWS_PER_VALUE;
    const rolled = dice.map((roll) => roll(drawFace));
    // The sort is stable, so of equal totals the later is dropped.
    const dropped = [...rolled]
      .sort((one, other) => other.total - one.total)
      .slice(attributes.length);
    const kept = rolled.filter((each) => !dropped.includes(each));
    const total = kept.reduce((sum, each) => sum + each.total, 0);
    if (total >= (minTotal ?? total) && total <= (maxTotal ?? total))
      return kept.map((each, at) => ({ name: attributes[at], ...each }));
  }
  throw new Overrun("no set meets its rules");
}

/** Null for a method that is not rolled. @param {RoomMethod} [method] */
export const setRulesOf = (method) =>
  method?.formula ? (method.setRules ?? { formula: method.formula }) : null;

/** @param {number[]} one @param {number[]} other */
export const isRearranged = (one, other) => String([...one].sort()) === String([...other].sort());

/**
 * The fewest swaps that turn one order of the same scores into another.
 * @param {number[]} from
 * @param {number[]} to
 */
export function fewestSwaps(from, to) {
  /** @type {Map<string, number>} */
  const known = new Map();

  /** Equal scores give several ways. @param {number[][]} places What each has and needs. @returns {number} */
  function fewest(places) {
    const wrong = places.filter(([has, needs]) => has !== needs).sort();
    if (!wrong.length) return 0;
    const [[has, needs], ...rest] = wrong;
    const key = String(wrong);
    const sources = rest.filter(([other]) => other === needs);
    // A swap that puts both places right is never worse than another.
    const mutual = sources.find(([, wanted]) => wanted === has);
    const after = (/** @type {number[]} */ source) =>
      fewest(rest.map((place) => (place === source ? [has, place[1]] : place)));
    const count = known.get(key) ?? 1 + Math.min(...(mutual ? [mutual] : sources).map(after));
    known.set(key, count);
    return count;
  }

  return fewest(from.map((score, at) => [score, to[at]]));
}
