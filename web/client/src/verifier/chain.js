// The hashes that bind a room's events, secrets and seeds.

import { hashOf, hexHmac } from "../hashes.js";

/** Compact JSON with sorted keys and no null members. @param {unknown} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.entries(value)
    .filter(([, member]) => member != null)
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`);
  return `{${members.join(",")}}`;
}

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => canonical(one ?? null) === canonical(other ?? null);

/** @param {object} event @param {string} head The hash of the event before it. */
export const eventHash = (event, head) =>
  hashOf(`rw1-event:${head}:${canonical({ ...event, hash: null })}`);

/** Of what is rolled, with its numbers filled in. @param {{formula?: unknown, check?: unknown, draws?: unknown}} terms */
export const termsDigest = ({ formula, check, draws }) =>
  hashOf(canonical({ formula, check, draws }));

/** @param {string} secret */
export const commitmentTo = (secret) => hashOf(`rw1-commit:${secret}`);

/** @param {string} roomSecret @param {number} seat @param {number} roll */
export const rollSecret = (roomSecret, seat, roll) =>
  hexHmac(roomSecret, `rw1-roll:${seat}:${roll}`);

/** @param {string} secret @param {number} seat @param {number} roll @param {string} entropy */
export const rollSeed = (secret, seat, roll, entropy) =>
  hexHmac(secret, `rw1-seat:${seat}:${roll}:${entropy}`);
