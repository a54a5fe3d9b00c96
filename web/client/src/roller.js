// Seeded dice with no network: the same faces as the service's `rollDice`.

import { RollwrightError } from "./errors.js";
import { rollFormula } from "./formulas.js";
import { randomKey } from "./random.js";
import { openStream } from "./stream.js";
import { cleanText, isClean } from "./text.js";

/** @typedef {{formula: string, seed: string, total: number, dice: import("./types.js").Die[]}} LocalRoll */

// Stored formulas may hold these, but typed ones often mean something else by them.
const AMBIGUOUS =
  /d[\d%]+x(?:\d*d[\d%]|\d+(?![\d<>=a-z!]))|d666?(?!\d)|^\s*\d+\s*#\s*\d*d|\{[^,{}]*\}[kdc]/i;
const DROP = /(\d*)d\d+d(\d+)/gi;

/**
 * Rolls a formula that has no names.
 * @param {string} formula
 * @param {{seed?: string | number, label?: string}} [options] By default a random seed, and `dice/0`.
 * @returns {LocalRoll}
 */
export function roll(formula, { seed: given, label = "dice/0" } = {}) {
  const seed = readSeed(given ?? randomKey());
  try {
    refuseAmbiguity(formula);
    return { ...rollFormula(formula, openStream(seed, label)), seed };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new RollwrightError("INVALID_FORMULA", `The formula cannot be rolled: ${error.message}.`);
  }
}

/** @param {unknown} formula */
function refuseAmbiguity(formula) {
  if (typeof formula !== "string") throw new RangeError("it is not text");
  const text = formula.replace(/\[[^\]]*\]|(?<!^\s*\d+\s*)#.*/g, "");
  const dropsAll = [...text.matchAll(DROP)].find(
    ([, count, drop]) => Number(drop) >= Number(count),
  );
  const found = AMBIGUOUS.exec(text) ?? dropsAll;
  if (found)
    throw new RangeError(
      `"${found[0]}" can be read in two ways. Multiply with *, explode with x=, drop with dl, and write d(66)`,
    );
}

/** @param {string | number} given */
function readSeed(given) {
  const seed = cleanText(String(given));
  if ((typeof given === "string" || Number.isSafeInteger(given)) && isClean(seed, 256)) return seed;
  const message = "A seed is a whole number, or 1 to 256 characters with no control character.";
  throw new RollwrightError("INVALID_INPUT", message);
}
