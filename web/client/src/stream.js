// From a seed to faces: the algorithm `rw1`.

import { hmac } from "./hashes.js";

/** Far above the 10,000 that a formula may draw on average. It stops one that would never end. */
const MAX_DRAWS = 300_000;

/** An unlikely run of dice passed a limit that the formula keeps on average. The roll is void. */
export class Overrun extends RangeError {}

/**
 * Gives a function that draws the next face of a die with so many sides.
 * @param {string} seed
 * @param {string} label
 */
export function openStream(seed, label) {
  /** @type {number[]} */
  let unread = [];
  let blocks = 0;
  let draws = 0;

  function nextByte() {
    if (!unread.length) unread = [...hmac(seed, `rw1:${label}:${blocks++}`)];
    return /** @type {number} */ (unread.shift());
  }

  return (/** @type {number} */ sides) => {
    if (++draws > MAX_DRAWS) throw new RangeError("it draws too many dice");
    const width = sides <= 256 ? 1 : 4;
    const span = 256 ** width;
    for (;;) {
      let value = 0;
      for (let index = 0; index < width; index++) value = 256 * value + nextByte();
      if (value < span - (span % sides)) return (value % sides) + 1;
    }
  };
}
