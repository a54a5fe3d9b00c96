// Verifies rooms against the latest head seen before, which is what exposes a rewrite.

import { verifyTranscript } from "./verifier.js";

/** @import { FeedOptions } from "./feed.js" */
/** @import { Calls, RoomEvent, RoomUpdate, Seat } from "./types.js" */
/** @import { Verdict } from "./verifier.js" */
/** @typedef {Pick<Storage, "getItem" | "setItem">} Heads */

/** A burst of events is verified once. */
const SETTLE = 30;

/**
 * Stands in where storage is refused, as in some frames, or absent, as in Node.js.
 * @type {Map<string, string>}
 */
const unsaved = new Map();

/** @param {Heads | undefined} heads @param {string} room */
function memoryOf(heads, room) {
  const key = `rollwright:head:${room.trim().toLowerCase()}`;
  function recall() {
    let text = unsaved.get(key);
    try {
      text ??= (heads ?? localStorage).getItem(key) ?? undefined;
    } catch {
      // Nothing was saved either.
    }
    const [number, hash] = text?.split(":") ?? [];
    return { number: Number(number ?? 0), hash };
  }
  /** @param {RoomEvent} event */
  function remember({ number, hash }) {
    // Another tab may have seen more.
    if (number <= recall().number) return;
    try {
      (heads ?? localStorage).setItem(key, `${number}:${hash}`);
    } catch {
      unsaved.set(key, `${number}:${hash}`);
    }
  }
  return { recall, remember };
}

/**
 * Call this before fetching, so that the head is never newer than the events.
 * @param {Heads | undefined} heads
 * @param {string} room
 */
function witness(heads, room) {
  const memory = memoryOf(heads, room);
  const head = memory.recall().hash;
  return (/** @type {RoomEvent[]} */ events, /** @type {number} */ format) => {
    const verdict = verifyTranscript({ format, events }, { head, room });
    if (!verdict.faults.length) memory.remember(events[events.length - 1]);
    return verdict;
  };
}

/**
 * Fetches a room's transcript and verifies it.
 * @param {Calls} calls
 * @param {Heads | undefined} heads
 * @param {string} room
 */
export async function verifyRoom(calls, heads, room) {
  const verify = witness(heads, room);
  const { events, format } = await calls.roomTranscript({ room });
  return verify(events, format);
}

/**
 * Reports a verdict on the whole room now and after each change, until the signal aborts.
 * @param {Calls} calls
 * @param {(room: string, onUpdate: (update: RoomUpdate) => void, options: FeedOptions) => Promise<void>} follow
 * @param {Heads | undefined} heads
 * @param {string} room
 * @param {(verdict: Verdict, room: {events: RoomEvent[], seats: Seat[]}) => void} onChange
 * @param {Omit<FeedOptions, "after">} [options]
 */
export async function watchRoom(calls, follow, heads, room, onChange, options = {}) {
  const verify = witness(heads, room);
  const start = await snapshot(calls, room, options.signal).catch((error) => {
    if (!options.signal?.aborted) throw error;
  });
  if (!start) return;
  const { format, events, seats } = start;
  const report = () => onChange(verify(events, format), { events: [...events], seats: [...seats] });
  report();
  let timer = 0;
  const onUpdate = (/** @type {RoomUpdate} */ { event, seat }) => {
    events.push(event);
    if (seat) seats[seat.number - 1] = seat;
    clearTimeout(timer);
    timer = setTimeout(report, SETTLE);
  };
  await follow(room, onUpdate, { ...options, after: events.length }).finally(() =>
    clearTimeout(timer),
  );
}

/**
 * Seats and events as of one moment. The transcript is fetched last, so it can be cut to fit.
 * @param {Calls} calls
 * @param {string} room
 * @param {AbortSignal} [signal]
 */
async function snapshot(calls, room, signal) {
  const { seats, cursor } = await calls.room({ id: room }, { signal });
  const { format, events } = await calls.roomTranscript({ room }, { signal });
  return { format, events: events.slice(0, cursor), seats };
}
