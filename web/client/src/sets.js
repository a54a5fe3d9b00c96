// Rolls a set of scores by its rules, and the values that a character draws from its seed.

import { rollFormula } from "./formulas.js";
import { openStream } from "./stream.js";

/** @import { SetRules } from "./types.js" */

const MOST_SETS = 3_000;
const MOST_ROLLS = 40;

/**
 * The kept rolls, in the order rolled. Throws a RangeError for rules that no server follows.
 * @param {Partial<SetRules> & {formula: string}} rules
 * @param {string[]} attributes
 * @param {string} seed
 * @param {string} label
 */
export function rollSet({ formula, formulas, rolls, minTotal, maxTotal }, attributes, seed, label) {
  const count = rolls ?? attributes.length;
  if (count < attributes.length || count > MOST_ROLLS || (rolls && formulas?.length))
    throw new RangeError("no set has that many rolls");
  const dice = Array.from(
    { length: count },
    (_, at) => formulas?.find((each) => each.attribute === attributes[at])?.formula ?? formula,
  );
  const drawFace = openStream(seed, label);
  for (let set = 0; set < MOST_SETS; set++) {
    const rolled = dice.map((each) => rollFormula(each, drawFace));
    // The sort is stable, so of equal totals the later is dropped.
    const dropped = [...rolled]
      .sort((one, other) => other.total - one.total)
      .slice(attributes.length);
    const kept = rolled.filter((each) => !dropped.includes(each));
    const total = kept.reduce((sum, each) => sum + each.total, 0);
    if (total >= (minTotal ?? total) && total <= (maxTotal ?? total)) return kept;
  }
  throw new RangeError("no set meets its rules");
}

/**
 * The keys of a character's rolled values and choices whose totals its seed does not give.
 * @param {import("./receipts.js").Receipt} receipt
 */
export function forgedDice({ seed, steps }) {
  const own = seed ?? steps.find(({ step }) => step === "seed")?.seed ?? "";
  /** @param {string} field @returns {[string, any][]} */
  const latest = (field) => Object.entries(Object.assign({}, ...steps.map((step) => step[field])));
  /** @param {string} label @param {string} formula @param {number[]} totals */
  function follows(label, formula, totals) {
    const drawFace = openStream(own, label);
    return totals.every((total) => rollFormula(formula, drawFace).total === total);
  }
  return [
    ...latest("values").filter(
      ([key, it]) => it && !follows(`value/${key}`, it.formula, [it.total]),
    ),
    ...latest("picks").filter(
      ([key, it]) => it?.formula && !follows(`choice/${key}`, it.formula, it.totals),
    ),
  ].map(([key]) => key);
}
