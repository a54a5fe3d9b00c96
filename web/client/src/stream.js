// From a seed to faces: the algorithm `rw1`.

import { hmac } from "./hashes.js";

/** Far above the 20,000 that a roll may draw on average. It stops one that would never end. */
const MAX_DRAWS = 300_000;

/** How many more dice may be drawn. The streams of one event share it. */
export const newBudget = () => ({ draws: MAX_DRAWS });

/** For each score or value of a character, which may draw 50 dice on average. */
export const DRAWS_PER_VALUE = 100;

/** An unlikely run of dice passed a limit that the formula keeps on average. The roll is void. */
export class Overrun extends RangeError {}

/**
 * Gives a function that draws the next face of a die with so many sides.
 * @param {string} seed
 * @param {string} label
 * @param {{draws: number}} [budget]
 */
export function openStream(seed, label, budget = newBudget()) {
  /** @type {number[]} */
  let unread = [];
  let blocks = 0;

  function nextByte() {
    if (!unread.length) unread = [...hmac(seed, `rw1:${label}:${blocks++}`)];
    return /** @type {number} */ (unread.shift());
  }

  return (/** @type {number} */ sides) => {
    if (--budget.draws < 0) throw new RangeError("it draws too many dice");
    const width = sides <= 256 ? 1 : 4;
    const span = 256 ** width;
    for (;;) {
      let value = 0;
      for (let index = 0; index < width; index++) value = 256 * value + nextByte();
      if (value < span - (span % sides)) return (value % sides) + 1;
    }
  };
}
