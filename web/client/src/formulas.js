// Rolls a formula without names, so that the verifier needs no total from the server.

import { applyToGroup, MODIFIERS, readModifiers, rollPool } from "./pools.js";
import { Overrun } from "./stream.js";
import { isLonger } from "./text.js";

/** @import { Die } from "./types.js" */
/** @typedef {[numerator: bigint, positiveDenominator: bigint]} Exact */
/** @typedef {(sides: number) => number} DrawFace */
/** @typedef {{drawFace: DrawFace, dice: Die[], count: number}} Rolling The dice so far. `count` leaves out re-rolls and explosions. */
/** @typedef {(rolling: Rolling) => Exact} Part Draws the part's dice, and gives its value. */

/** The service's 500, and the `if` that the verifier puts around an outcome's condition. */
const MAX_FORMULA_LENGTH = 510;
/** The service's 20, that `if`, and the parentheses around a roll's total in the condition. */
const MAX_LEVELS = 22;
const MAX_DICE = 1_000;
const MAX_TOTAL = 2 ** 31 - 1;

/** @type {Record<string, (left: Exact, right: Exact) => Exact>} */
const OPERATORS = {
  "+": ([a, b], [c, d]) => [a * d + c * b, b * d],
  "-": ([a, b], [c, d]) => [a * d - c * b, b * d],
  "*": ([a, b], [c, d]) => [a * c, b * d],
  x: (left, right) => OPERATORS["*"](left, right),
  "/": ([a, b], [c, d]) => {
    if (!c) throw new RangeError("it divides by zero");
    return c < 0n ? [-a * d, -b * c] : [a * d, b * c];
  },
};

/** @type {(value: number | boolean) => Exact} */
const exact = (value) => [BigInt(value), 1n];
/** @type {(value: Exact) => Exact} */
const negated = ([a, b]) => [-a, b];
/** @type {(value: Exact) => Exact} */
const floor = ([a, b]) => [a / b - (a % b < 0n ? 1n : 0n), 1n];
/** @type {(left: Exact, right: Exact) => boolean} */
const isLess = ([a, b], [c, d]) => a * d < c * b;
/** @type {(value: Exact) => boolean} */
const isTrue = ([a]) => a !== 0n;

/** @param {Exact} value */
function whole([numerator, denominator]) {
  if (numerator % denominator) throw new RangeError("it leaves a fraction");
  return Number(numerator / denominator);
}

/** @type {Record<string, (values: Exact[]) => Exact>} */
const FUNCTIONS = {
  floor: ([value]) => floor(value),
  ceil: ([value]) => negated(floor(negated(value))),
  round: ([value]) => floor(OPERATORS["+"](value, [1n, 2n])),
  abs: ([value]) => (value[0] < 0n ? negated(value) : value),
  min: (values) => values.reduce((least, value) => (isLess(value, least) ? value : least)),
  max: (values) => values.reduce((most, value) => (isLess(most, value) ? value : most)),
};

/** Each comparison as the outcomes that satisfy it. @type {Record<string, string>} */
const COMPARISONS = { "!=": "<>", "≠": "<>", "≤": "<=", "≥": ">=" };

/** @param {string} formula @param {DrawFace} drawFace */
export const rollFormula = (formula, drawFace) => parseFormula(formula)(drawFace);

/**
 * Gives a function that rolls it. Both throw a RangeError for what the service would refuse.
 * @param {string} formula
 */
export function parseFormula(formula) {
  // The service does not count all of these, since its own spelling adds some.
  if (
    isLonger(formula, 2 * MAX_FORMULA_LENGTH) ||
    isLonger(formula.replace(/[=()]/g, ""), MAX_FORMULA_LENGTH)
  )
    throw new RangeError("it is too long");
  const text = formula
    .toLowerCase()
    .replace(/[−–—\u2010\u2011]/g, "-")
    .replaceAll("×", "*")
    .replaceAll("÷", "/");
  let index = 0;
  let depth = 0;

  /** @param {RegExp} pattern */
  function take(pattern) {
    pattern.lastIndex = index;
    const match = pattern.exec(text);
    if (match) index = pattern.lastIndex;
    return match;
  }

  /** @param {RegExp} pattern */
  function expect(pattern) {
    const match = take(pattern);
    if (!match) throw new RangeError(`its notation at position ${index + 1} is unknown`);
    return match;
  }

  /** @param {RegExp} separator @param {() => Part} item */
  function list(separator, item) {
    const items = [item()];
    while (take(separator)) items.push(item());
    return items;
  }

  /** @param {RegExp} operator @param {() => Part} operand @returns {Part} */
  function chain(operator, operand) {
    const first = operand();
    /** @type {[string, Part][]} */
    const links = [];
    for (let match = take(operator); match; match = take(operator))
      links.push([match[1], operand()]);
    return (rolling) =>
      links.reduce((value, [sign, next]) => OPERATORS[sign](value, next(rolling)), first(rolling));
  }

  const sum = () => chain(/\s*([-+])/y, () => chain(/\s*([*/x])/y, signed));

  /** `some` and `every` stop as soon as the outcome is known, and so do the dice. */
  const condition = () => logic(/\s*or\b/y, "some", () => logic(/\s*and\b/y, "every", comparison));

  /** @param {RegExp} word @param {"some" | "every"} test @param {() => Part} operand @returns {Part} */
  function logic(word, test, operand) {
    const operands = list(word, operand);
    if (operands.length === 1) return operands[0];
    return (rolling) => exact(operands[test]((part) => isTrue(part(rolling))));
  }

  /** @returns {Part} */
  function comparison() {
    if (take(/\s*not\b/y)) {
      const operand = comparison();
      return (rolling) => exact(!isTrue(operand(rolling)));
    }
    const left = sum();
    const sign = take(/\s*([<>=!]=|[<>=≤≥≠])/y)?.[1];
    if (!sign) return left;
    const right = sum();
    return (rolling) => {
      const [one, other] = [left(rolling), right(rolling)];
      const outcome = isLess(one, other) ? "<" : isLess(other, one) ? ">" : "=";
      return exact((COMPARISONS[sign] ?? sign).includes(outcome));
    };
  }

  /** @returns {Part} */
  function signed() {
    const isNegative = expect(/[-+\s]*/y)[0].split("-").length % 2 === 0;
    const part = atom();
    take(/\s*\[[^[\]]*\]/y);
    return isNegative ? (rolling) => negated(part(rolling)) : part;
  }

  /** What follows an opening bracket. @param {RegExp} closing @param {number} [count] */
  function contents(closing, count) {
    if (++depth > MAX_LEVELS) throw new RangeError("it is nested too deeply");
    const parts = list(/\s*,/y, condition);
    if (parts.length !== (count ?? parts.length)) throw new RangeError("a comma is misplaced");
    expect(closing);
    depth--;
    return parts;
  }

  /** @returns {Part} */
  function atom() {
    if (take(/\{/y)) return group();
    const name = take(/(floor|ceil|round|abs|min|max|if)\s*\(/y)?.[1];
    if (name === "if") {
      const [test, then, otherwise] = contents(/\s*\)/y, 3);
      return (rolling) => (isTrue(test(rolling)) ? then : otherwise)(rolling);
    }
    if (name) {
      const parts = contents(/\s*\)/y, name.startsWith("m") ? undefined : 1);
      return (rolling) => FUNCTIONS[name](parts.map((part) => part(rolling)));
    }
    if (take(/d/y)) return pool(() => exact(1));
    const start = numberOrParentheses();
    return take(/d/y) ? pool(start) : start;
  }

  /** @returns {Part} */
  function numberOrParentheses() {
    if (take(/\(/y)) return contents(/\s*\)/y, 1)[0];
    const number = BigInt(expect(/\d+/y)[0]);
    return () => [number, 1n];
  }

  /** After the `d`. @param {Part} count @returns {Part} */
  function pool(count) {
    const sides = take(/f/y) ? null : take(/%/y) ? () => exact(100) : numberOrParentheses();
    const modifiers = readModifiers(expect(MODIFIERS)[0]);
    return (rolling) => {
      const number = whole(count(rolling));
      rolling.count += number;
      if (number < 0 || rolling.count > MAX_DICE)
        throw new RangeError(`it has ${number < 0 ? number : rolling.count} dice`);
      const rolled = rollPool(number, sides && whole(sides(rolling)), modifiers, rolling.drawFace);
      for (const die of rolled.dice) rolling.dice.push(die);
      return exact(rolled.total);
    };
  }

  /** @returns {Part} */
  function group() {
    const members = contents(/\s*\}/y);
    const [written] = expect(/(?:(?:[kd][hl]?|c[sf])(?:[<>=]+-?)?\d*)*/y);
    const modifiers = readModifiers(written);
    return (rolling) => {
      const rolled = members.map((member) => {
        const start = rolling.dice.length;
        return { total: whole(member(rolling)), dice: rolling.dice.slice(start) };
      });
      return exact(applyToGroup(rolled, modifiers));
    };
  }

  const root = sum();
  expect(/\s*(?:#|$)/y);
  return (/** @type {DrawFace} */ drawFace) => {
    /** @type {Die[]} */
    const dice = [];
    const total = whole(root({ drawFace, dice, count: 0 }));
    if (Math.abs(total) > MAX_TOTAL) throw new Overrun("its total is too large");
    return { formula, total, dice };
  };
}
