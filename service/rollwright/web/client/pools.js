// Rolls dice of one kind with their modifiers, as in `4d6rr1kh3`.

/** @import { Die } from "./types.js" */

const MODIFIER = /(k[hl]|d[hl]|r[ro]|xo?|min|max|cs)(?:(<=|>=|<|>|=)(-?\d+)|(\d+))?/g;
const MOST_SIDES = 1_000_000;

export const POOL = new RegExp(String.raw`(\d+)d(\d+|F)((?:${MODIFIER.source})*)`, "y");

/** @param {string[]} match Of `POOL`. @param {(sides: number) => number} drawFace */
export function rollPool([, count, kind, modifiers], drawFace) {
  const [sides, shift] = kind === "F" ? [3, -2] : [Number(kind), 0];
  if (sides < 1 || sides > MOST_SIDES) throw new RangeError(`no die has ${kind} sides`);
  /** @type {Die[]} */
  const dice = [];
  const draw = () => {
    const face = drawFace(sides);
    dice.push({ sides, face, value: face + shift, status: "KEPT", exploded: false });
  };
  while (dice.length < Number(count)) draw();
  for (const [, word, comparison = "=", compared, plain] of modifiers.matchAll(MODIFIER)) {
    const written = compared ?? plain;
    if (written === undefined && word[0] !== "x") throw new RangeError(`${word} lacks its number`);
    modify(dice, word, comparison, Number(written ?? sides + shift), draw);
  }
  return { dice, total: kept(dice).reduce((sum, die) => sum + die.value, 0) };
}

/** @param {Die[]} dice */
const kept = (dice) => dice.filter((die) => die.status === "KEPT");

/**
 * @param {Die[]} dice
 * @param {string} word
 * @param {string} comparison
 * @param {number} number
 * @param {() => void} draw
 */
function modify(dice, word, comparison, number, draw) {
  const matches = (/** @type {Die} */ { value }) =>
    comparison.includes(value < number ? "<" : value > number ? ">" : "=");
  if (word === "min") for (const die of kept(dice)) die.value = Math.max(die.value, number);
  else if (word === "max") for (const die of kept(dice)) die.value = Math.min(die.value, number);
  else if (word === "cs") for (const die of kept(dice)) die.value = Number(matches(die));
  else if ("kd".includes(word[0])) keep(kept(dice), word, number);
  else {
    // Unless it acts once, the scan runs on into the dice that it adds.
    for (const die of word.endsWith("o") ? [...dice] : dice) {
      if (die.status !== "KEPT" || !matches(die)) continue;
      if (word[0] === "x") die.exploded = true;
      else die.status = "REROLLED";
      draw();
    }
  }
}

/** @param {Die[]} dice @param {string} word @param {number} number */
function keep(dice, word, number) {
  const sign = word === "kh" || word === "dl" ? -1 : 1;
  const staying = word[0] === "k" ? number : Math.max(0, dice.length - number);
  // The sort is stable, so the earlier of two equal dice is kept.
  dice.sort((one, other) => sign * (one.value - other.value));
  for (const die of dice.slice(staying)) die.status = "DROPPED";
}
