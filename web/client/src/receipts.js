// Reads a receipt: `r1` or `r2`, then base64url of MessagePack and a CRC-32.

import { decode } from "@msgpack/msgpack";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { RollwrightError } from "./errors.js";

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
 * @property {Step[]} steps
 */

/** Each step's fields. Format 1 has the first seven steps, by number, with their first fields. */
const STEP_FIELDS = {
  reroll: [],
  arrange: ["scores", "automatic"],
  bonus: ["position", "amount"],
  drop: ["position", "score"],
  recover: ["position"],
  details: ["details"],
  skills: ["skills"],
  fall: ["position", "amount"],
  choose: ["picks", "values"],
  seed: ["seed"],
};
const ORIGIN_FIELDS =
  "system revision attributes method options rules seed seat bought budget".split(" ");
const RULE_FIELDS = ["formula", "formulas", "rolls", "minTotal", "maxTotal", "swaps"];
const PICK_FIELDS = ["options", "adjusts", "bounds", "formula", "totals"];

const newer = () =>
  new RollwrightError(
    "NEWER_VERSION",
    "This receipt was made by a newer version of Rollwright. Upgrade to read it.",
  );

/**
 * Throws NEWER_VERSION, or another error if it is damaged.
 * @param {string} receipt
 * @returns {Receipt}
 */
export function readReceipt(receipt) {
  if (/^r[3-9][\w-]{20,}$/.test(receipt)) throw newer();
  if (!/^r[12][\w-]+$/.test(receipt)) throw new RangeError("not a receipt");
  const text = atob(receipt.slice(2).replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  const payload = bytes.slice(0, -4);
  const isFirst = receipt.startsWith("r1");
  const covered = isFirst ? payload : Uint8Array.from([...utf8ToBytes("r2"), ...payload]);
  if (crc32(covered) !== new DataView(bytes.buffer).getUint32(payload.length))
    throw new RangeError("damaged");
  return (isFirst ? fromFormat1 : fromFormat2)(/** @type {any} */ (decode(payload)));
}

/** @param {string[]} fields @param {any[]} values @returns {any} */
const keyed = (fields, values) =>
  Object.fromEntries(values.map((value, at) => [fields[at], value]));

/** @param {[any[], any[][]]} content @returns {Receipt} */
function fromFormat1([values, steps]) {
  const origin = keyed(ORIGIN_FIELDS, values);
  return {
    ...origin,
    rules: origin.rules && { formula: origin.rules },
    steps: steps.map(([tag, ...fields]) => {
      const [step, names] = Object.entries(STEP_FIELDS).slice(0, 7)[tag - 1];
      return { step, ...keyed(names, fields) };
    }),
  };
}

/** @param {any} content @returns {Receipt} */
function fromFormat2(content) {
  /** @param {object | null | undefined} value @param {string[]} fields */
  function allowOnly(value, fields) {
    if (Object.keys(value ?? {}).some((key) => !fields.includes(key))) throw newer();
  }
  const { origin, steps = [] } = content;
  allowOnly(content, ["origin", "steps"]);
  allowOnly(origin, ORIGIN_FIELDS);
  allowOnly(origin.rules, RULE_FIELDS);
  for (const step of steps) {
    const fields = Object.entries(STEP_FIELDS).find(([name]) => name === step.step)?.[1];
    allowOnly(step, fields ? ["step", "follows", ...fields] : []);
    for (const pick of Object.values(step.picks ?? {})) allowOnly(pick, PICK_FIELDS);
    for (const value of Object.values(step.values ?? {})) allowOnly(value, ["formula", "total"]);
  }
  return { options: [], ...origin, steps };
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
