// The hash chain of a room's events.

import { hashOf } from "./hashes.js";

/** @import { RoomEvent } from "./types.js" */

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
export const same = (one, other) => canonical(one) === canonical(other);

/** @param {RoomEvent[]} events */
export function* chainFaults(events) {
  let head = "";
  for (const [index, event] of events.entries()) {
    if (event.number !== index + 1) {
      yield `Event ${event.number} stands at place ${index + 1}: one was removed, added or moved.`;
      return;
    }
    if (event.hash !== hashOf(`rw1-event:${head}:${canonical({ ...event, hash: null })}`)) {
      yield `Event ${event.number} does not match its hash: it was altered.`;
    }
    head = event.hash;
  }
}
