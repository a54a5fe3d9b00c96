// Rolls a formula in its canonical spelling, so that the verifier needs no total from the server.

import { POOL, rollPool } from "./pools.js";

/** @import { Die } from "./types.js" */
/** @typedef {[numerator: bigint, positiveDenominator: bigint]} Exact */

const LONGEST_FORMULA = 2_000;

/** @type {Record<string, (left: Exact, right: Exact) => Exact>} */
const OPERATORS = {
  "+": ([a, b], [c, d]) => [a * d + c * b, b * d],
  "-": ([a, b], [c, d]) => [a * d - c * b, b * d],
  "*": ([a, b], [c, d]) => [a * c, b * d],
  "/": ([a, b], [c, d]) => (c < 0n ? [-a * d, -b * c] : [a * d, b * c]),
};

/** @type {(value: Exact) => Exact} */
const negated = ([a, b]) => [-a, b];
/** @type {(value: Exact) => Exact} */
const floor = ([a, b]) => [a / b - (a % b < 0n ? 1n : 0n), 1n];
/** @type {(left: Exact, right: Exact) => boolean} */
const isLess = ([a, b], [c, d]) => a * d < c * b;

/** @type {Record<string, (values: Exact[]) => Exact>} */
const FUNCTIONS = {
  "": ([value]) => value,
  floor: ([value]) => floor(value),
  ceil: ([value]) => negated(floor(negated(value))),
  min: (values) => values.reduce((least, value) => (isLess(value, least) ? value : least)),
  max: (values) => values.reduce((most, value) => (isLess(most, value) ? value : most)),
};

/**
 * Throws a RangeError for a formula that it cannot work out in full.
 * @param {string} formula
 * @param {(sides: number) => number} drawFace
 */
export function rollFormula(formula, drawFace) {
  if (formula.length > LONGEST_FORMULA) throw new RangeError("it is too long");
  /** @type {Die[]} */
  const dice = [];
  let index = 0;

  /** @param {RegExp} pattern */
  function take(pattern) {
    pattern.lastIndex = index;
    const match = pattern.exec(formula);
    if (match) index = pattern.lastIndex;
    return match;
  }

  /** @param {RegExp} pattern */
  function expect(pattern) {
    const match = take(pattern);
    if (!match) throw new RangeError(`its notation at position ${index + 1} is unknown`);
    return match;
  }

  /** @param {RegExp} operator @param {() => Exact} operand */
  function chain(operator, operand) {
    let value = operand();
    for (let match; (match = take(operator));) value = OPERATORS[match[1]](value, operand());
    return value;
  }

  const sum = () => chain(/ ([-+]) /y, () => chain(/ ([*/]) /y, signed));

  function signed() {
    const value = take(/-/y) ? negated(atom()) : atom();
    take(/\[[^[\]]*\]/y);
    return value;
  }

  /** @returns {Exact} */
  function atom() {
    const pool = take(POOL);
    if (pool) {
      const rolled = rollPool(pool, drawFace);
      dice.push(...rolled.dice);
      return [BigInt(rolled.total), 1n];
    }
    const number = take(/\d+/y);
    if (number) return [BigInt(number[0]), 1n];
    const [, name] = expect(/(floor|ceil|min|max|)\(/y);
    const values = [sum()];
    while (name.startsWith("m") && take(/, /y)) values.push(sum());
    expect(/\)/y);
    return FUNCTIONS[name](values);
  }

  const [numerator, denominator] = sum();
  expect(/$/y);
  if (numerator % denominator) throw new RangeError("its total is not a whole number");
  return { formula, total: Number(numerator / denominator), dice };
}
