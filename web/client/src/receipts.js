// Reads a receipt: `r1` or `r2`, then base64url of MessagePack and a CRC-32.

import { decode } from "@msgpack/msgpack";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { newerVersion, RollwrightError } from "./errors.js";
import { isBoolean, isInteger, isString, mismatches, SET_RULES } from "./shapes.js";

/**
 * @typedef {{step: string} & Record<string, any>} Step
 * @typedef {object} Receipt
 * @property {string} system
 * @property {string} revision
 * @property {string[]} attributes
 * @property {string} method
 * @property {string[]} options
 * @property {Partial<import("./types.js").SetRules> | null} [rules]
 * @property {string | null} [seed]
 * @property {[string, number, number] | null} [seat]
 * @property {number[] | null} [bought]
 * @property {number | null} [budget]
 * @property {boolean} [rollsInRoom]
 * @property {Step[]} steps
 */
/** @typedef {Record<string, import("./shapes.js").Shape>} Members */

/** @param {...(value: unknown) => boolean} tests */
const tuple =
  (...tests) =>
  (/** @type {unknown} */ value) =>
    Array.isArray(value) &&
    value.length === tests.length &&
    tests.every((test, at) => test(value[at]));

/** @typedef {(value: any) => boolean} Test */
/** @type {(least: number, most: number) => Test} */
const between = (least, most) => (value) => isInteger(value) && least <= value && value <= most;
/** @type {(test: Test, most: number, least?: number) => Test} */
const listOf =
  (test, most, least = 0) =>
  (value) =>
    Array.isArray(value) && between(least, most)(value.length) && value.every(test);
/** @type {(shape: import("./shapes.js").Shape, most: number) => Test} */
const byKey = (shape, most) => (value) =>
  !Array.isArray(value) &&
  typeof value === "object" &&
  listOf((key) => /^[a-z][a-z0-9_]{0,39}$/.test(key), most)(Object.keys(value)) &&
  Object.values(value).every((item) => fits(item, shape));
/** @type {(value: unknown, shape: import("./shapes.js").Shape) => boolean} */
const fits = (value, shape) => !!mismatches(value, shape).next().done;
/** A step takes a pick or a value away with null. @type {(shape: Members) => Test} */
const orNull = (shape) => (value) => value === null || fits(value, shape);

const isInt = between(-(2 ** 31), 2 ** 31 - 1);
const isScore = between(-100, 200);

/** In the order of format 1, whose fields go by position. @type {Members} */
const ORIGIN = {
  system: isString,
  revision: isString,
  attributes: [isString],
  method: isString,
  "options?": [isString],
  "rules?": SET_RULES,
  "seed?": isString,
  "seat?": tuple(isString, isInt, isInt),
  "bought?": [isInteger],
  "budget?": isInt,
  "rollsInRoom?": isBoolean,
};
/** Format 1 has the first seven steps, by number. @type {Record<string, Members>} */
const STEPS = {
  reroll: {},
  arrange: { scores: [isScore], "automatic?": isBoolean },
  bonus: { position: isInteger, amount: isInteger },
  drop: { position: isInteger, "score?": isScore },
  recover: { "position?": isInteger },
  details: { details: byKey(listOf(isString, 100), 64) },
  skills: { skills: listOf(tuple(isString, isInt), 100) },
  fall: { position: isInteger, amount: isInteger },
  choose: {
    "picks?": byKey(
      orNull({
        options: listOf((key) => isString(key) && /^[a-z0-9_]{1,40}$/.test(key), 20, 1),
        "adjusts?": byKey(between(-1_000_000, 1_000_000), 64),
        "bounds?": tuple(isScore, isScore),
        "formula?": isString,
        "totals?": listOf(isInt, 100),
      }),
      256,
    ),
    "values?": byKey(orNull({ formula: isString, total: isInt }), 256),
  },
  seed: { seed: isString, "dice?": byKey(isString, 256) },
};

const damaged = () =>
  new RollwrightError(
    "INVALID_INPUT",
    "The receipt is damaged. Copy it again, whole and unchanged.",
  );

/**
 * A character's origin and steps. Throws NEWER_VERSION, or INVALID_INPUT if it is damaged.
 * @param {string} text
 * @returns {Receipt}
 */
export function readReceipt(text) {
  // Mail and chat wrap long lines.
  const receipt = text.replace(/\s/g, "");
  if (/^r[3-9][\w-]{20,}$/.test(receipt)) throw newerVersion("receipt");
  const content = unpack(receipt);
  // The checksum holds, so what does not fit format 2 was written by a later release.
  if (!isKnown(content)) throw receipt.startsWith("r1") ? damaged() : newerVersion("receipt");
  const character = { options: [], ...content.origin, steps: content.steps ?? [] };
  const { system, revision, method, attributes, options } = character;
  const keys = [system, revision, method, ...attributes, ...options];
  if (!keys.every((key) => /^[a-z0-9][a-z0-9._-]{0,39}$/.test(key))) throw damaged();
  return character;
}

/** @param {string} receipt @returns {any} */
function unpack(receipt) {
  if (!/^r[12][\w-]+$/.test(receipt)) throw damaged();
  try {
    const base64 = receipt.slice(2).replaceAll("-", "+").replaceAll("_", "/");
    const binary = atob(base64);
    // The last character has spare bits, which the checksum does not cover.
    if (!btoa(binary).startsWith(base64)) throw damaged();
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const payload = bytes.subarray(0, -4);
    const isFirst = receipt.startsWith("r1");
    const covered = isFirst ? payload : concatBytes(utf8ToBytes("r2"), payload);
    if (crc32(covered) !== new DataView(bytes.buffer).getUint32(payload.length)) throw damaged();
    const content = /** @type {any} */ (decode(payload));
    return isFirst ? fromFormat1(content) : content;
  } catch {
    throw damaged();
  }
}

/** @param {[any[], any[][]]} content */
function fromFormat1([values, steps]) {
  /** @param {string[]} names @param {any[]} fields */
  const keyed = (names, fields) =>
    Object.fromEntries(fields.map((field, at) => [names[at].replace("?", ""), field]));
  const origin = keyed(Object.keys(ORIGIN).slice(0, 10), values);
  return {
    origin: { ...origin, rules: origin.rules && { formula: origin.rules } },
    steps: steps.map(([tag, ...fields]) => {
      const [step, members] = Object.entries(STEPS).slice(0, 7)[tag - 1];
      return { step, ...keyed(Object.keys(members), fields) };
    }),
  };
}

function isKnown(/** @type {unknown} */ content) {
  const isStep = (/** @type {Step} */ step) =>
    Object.hasOwn(STEPS, step?.step) &&
    fits(step, { step: isString, "follows?": isBoolean, ...STEPS[step.step] });
  return fits(content, { origin: ORIGIN, "steps?": [isStep] });
}

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}
