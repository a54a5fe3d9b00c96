// Applies modifiers to dice of one kind, as in `4d6rr1kh3`, and to the members of a group.

/** @import { Die } from "./types.js" */
/** @typedef {Pick<Die, "value" | "status">} Item A die, or a member of a group. */
/**
 * @typedef {object} Modifier
 * @property {string} word
 * @property {number} number For an explosion with no target, NaN: it takes the die's top face.
 * @property {string} comparison
 * @property {number} cap
 */

// After a keep, a drop or a clamp, a comparison belongs to a condition.
const MODIFIER =
  /(r[ro]|c[sf]|df|!!)(?:(<=|>=|<|>|=)(-?\d+)|(\d+))?|(xo?|!)(\d+)?(?:(<=|>=|<|>|=)(-?\d+))?|([kd][hl]?|min|max)(\d+)?/g;
/** @type {Record<string, string>} */
const SPELLINGS = { k: "kh", d: "dl", "!": "x" };
/** The service allows ten, and counts `cs` and its `df` as one. */
const MAX_MODIFIERS = 11;
const MAX_SIDES = 1_000_000;

export const MODIFIERS = new RegExp(`(?:${MODIFIER.source})*`, "y");

/** @param {string} text @returns {Modifier[]} */
export function readModifiers(text) {
  const found = [...text.matchAll(MODIFIER)];
  if (found.length > MAX_MODIFIERS) throw new RangeError("a term has too many modifiers");
  return found.map((match) => {
    const [, targeted, sign, compared, plain, explosion, first, xSign, xCompared, other, amount] =
      match;
    const spelled = targeted ?? explosion ?? other;
    const word = SPELLINGS[spelled] ?? spelled;
    const written = compared ?? plain ?? xCompared ?? first ?? amount;
    if (written === undefined && /^(r|c|df|m)/.test(word))
      throw new RangeError(`${word} lacks its number`);
    return {
      word,
      number: Number(written ?? (other ? 1 : Number.NaN)),
      comparison: sign ?? xSign ?? "=",
      cap: first && xSign ? Number(first) : Infinity,
    };
  });
}

/** @param {Modifier} modifier @param {number} value */
const matches = ({ comparison, number }, value) =>
  comparison.includes(value < number ? "<" : value > number ? ">" : "=");

/**
 * @param {number} count
 * @param {number | null} size The sides, or null for Fate dice.
 * @param {Modifier[]} modifiers
 * @param {(sides: number) => number} drawFace
 */
export function rollPool(count, size, modifiers, drawFace) {
  const [sides, shift] = size === null ? [3, -2] : [size, 0];
  if (sides < 1 || sides > MAX_SIDES) throw new RangeError(`no die has ${sides} sides`);

  /** @type {Die[]} */
  const dice = [];
  const draw = () => {
    const face = drawFace(sides);
    dice.push({ sides, face, value: face + shift, status: "KEPT", exploded: false });
    return dice[dice.length - 1];
  };
  while (dice.length < count) draw();
  const fitted = modifiers.map((each) =>
    Number.isNaN(each.number) ? { ...each, number: sides + shift } : each,
  );
  const total = applyAll(dice, fitted, (modifier) =>
    (modifier.word === "!!" ? compound : addDice)(dice, modifier, draw),
  );
  return { dice, total };
}

/**
 * Gives the group's total, and marks the dice of the members that it drops.
 * @param {{total: number, dice: Die[]}[]} members
 * @param {Modifier[]} modifiers
 */
export function applyToGroup(members, modifiers) {
  /** @type {Item[]} */
  const items = members.map(({ total }) => ({ value: total, status: "KEPT" }));
  const total = applyAll(items, modifiers, () => {});
  for (const { dice } of members.filter((_, index) => items[index].status === "DROPPED"))
    for (const die of kept(dice)) die.status = "DROPPED";
  return total;
}

/** @template {Item} T @param {T[]} items */
const kept = (items) => items.filter((item) => item.status === "KEPT");

/** @param {Item[]} items @param {Modifier[]} modifiers @param {(modifier: Modifier) => void} addTo */
function applyAll(items, modifiers, addTo) {
  // `df` judges the values that `cs` or `cf` judged, and not their counts.
  /** @type {Map<Item, number>} */
  const counts = new Map();
  for (const modifier of modifiers) {
    const { word, number } = modifier;
    if (/^[kd][hl]/.test(word)) keep(kept(items), word, number);
    else if (/^[rx!]/.test(word)) addTo(modifier);
    else
      for (const item of kept(items)) {
        if (word === "min") item.value = Math.max(item.value, number);
        else if (word === "max") item.value = Math.min(item.value, number);
        else if (word !== "df") counts.set(item, Number(matches(modifier, item.value)));
        else if (matches(modifier, item.value)) counts.set(item, -1);
      }
  }
  for (const [item, count] of counts) item.value = count;
  return kept(items).reduce((sum, item) => sum + item.value, 0);
}

/** @param {Item[]} items @param {string} word @param {number} number */
function keep(items, word, number) {
  const sign = word === "kh" || word === "dl" ? -1 : 1;
  const staying = word[0] === "k" ? number : Math.max(0, items.length - number);
  // The sort is stable, so the earlier of two equals is kept.
  items.sort((one, other) => sign * (one.value - other.value));
  for (const item of items.slice(staying)) item.status = "DROPPED";
}

/** @param {Die[]} dice @param {Modifier} modifier @param {() => Die} draw */
function addDice(dice, modifier, draw) {
  const { word, cap } = modifier;
  const most = dice.length + cap;
  // Unless it acts once, the scan runs on into the dice that it adds.
  for (const die of word.endsWith("o") ? [...dice] : dice) {
    if (die.status !== "KEPT" || !matches(modifier, die.value) || dice.length >= most) continue;
    if (word[0] === "x") die.exploded = true;
    else die.status = "REROLLED";
    draw();
  }
}

/** @param {Die[]} dice @param {Modifier} modifier @param {() => Die} draw */
function compound(dice, modifier, draw) {
  for (const die of kept(dice)) {
    for (let last = die; matches(modifier, last.value); die.value += last.value) {
      last.exploded = true;
      last = draw();
      last.status = "COMPOUNDED";
    }
  }
}
