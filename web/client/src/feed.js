// A room's live feed: a WebSocket while one can be had, and polling while it cannot.

import { fromGraphQL, hasCode, isRetryable } from "./errors.js";
import { feedQuery, seatPaths } from "./fields.js";
import { backoff, pause } from "./retries.js";

/** @import { Calls, Room, RoomUpdate } from "./types.js" */

const REPLY_TIMEOUT = 5_000;
const PING_INTERVAL = 15_000;

/**
 * @typedef {"live" | "polling" | "offline"} FeedState
 *
 * @typedef {object} FeedOptions
 * @property {number} [after] The last cursor seen.
 * @property {AbortSignal} [signal] Ends the feed.
 * @property {(state: FeedState) => void} [onState] Called on each change.
 * @property {number} [pollInterval] In milliseconds; 2,000 by default.
 * @property {string | readonly string[]} [seatFields] Which fields of each seat to send, as in a call's `fields`.
 */

/**
 * Gives each update after the cursor, once and in order, until the signal aborts.
 * Rejects on a lasting failure, such as a room that has expired.
 * @param {URL} base
 * @param {Calls} calls
 * @param {string} room
 * @param {(update: RoomUpdate) => void} onUpdate
 * @param {FeedOptions} [options]
 */
export async function followRoom(base, calls, room, onUpdate, options = {}) {
  const { signal, pollInterval = 2_000, seatFields } = options;
  const fields = ["cursor", "event", ...seatPaths("seat", seatFields)];
  const query = feedQuery(fields);
  let after = options.after ?? 0;
  let failures = 0;
  let nextSocket = 0;
  /** @type {FeedState | undefined} */
  let state;

  /** @param {FeedState} next */
  function setState(next) {
    if (next === state || signal?.aborted) return;
    state = next;
    options.onState?.(next);
  }

  /** @param {RoomUpdate} update */
  function deliver(update) {
    if (update.cursor <= after || signal?.aborted) return;
    after = update.cursor;
    onUpdate(update);
  }

  /** A page of very long characters can pass a request's budget, and would then stall the feed. */
  async function poll() {
    try {
      return /** @type {RoomUpdate[]} */ (
        await calls.roomEvents({ room, after }, { signal, fields })
      );
    } catch (error) {
      if (!hasCode(error, "LIMIT_EXCEEDED")) throw error;
      const bare = await calls.roomEvents({ room, after }, { signal, fields: "cursor,event" });
      const { seats } = await readSeats(calls, room, seatFields, signal);
      return /** @type {RoomUpdate[]} */ (bare).map((update) => ({
        ...update,
        seat: seats[(update.event.seat ?? 0) - 1] ?? null,
      }));
    }
  }

  /** The server cuts an answer by its size, so only an empty one is the last. */
  async function catchUp() {
    let before;
    do {
      before = after;
      (await poll()).forEach(deliver);
    } while (after > before);
  }

  while (!signal?.aborted) {
    try {
      if (globalThis.WebSocket && Date.now() >= nextSocket) {
        const started = Date.now();
        await listen(
          base,
          { query, variables: { room, after } },
          deliver,
          () => setState("live"),
          signal,
        );
        failures = Date.now() - started > PING_INTERVAL ? 0 : failures + 1;
        nextSocket = Date.now() + backoff(failures);
      }
      await catchUp();
      setState("polling");
    } catch (error) {
      if (signal?.aborted) return;
      if (!isRetryable(error)) throw error;
      setState("offline");
    }
    await pause(pollInterval, signal);
  }
}

/**
 * A room's seats, and the cursor at which they stand.
 * @param {Calls} calls
 * @param {string} id
 * @param {FeedOptions["seatFields"]} seatFields
 * @param {AbortSignal} [signal]
 */
export async function readSeats(calls, id, seatFields, signal) {
  const fields = ["cursor", ...seatPaths("seats", seatFields)];
  return /** @type {Pick<Room, "cursor" | "seats">} */ (
    await calls.room({ id }, { signal, fields })
  );
}

/**
 * Speaks graphql-transport-ws until the socket closes or falls silent.
 * @param {URL} base
 * @param {{query: string, variables: object}} subscription
 * @param {(update: RoomUpdate) => void} deliver
 * @param {() => void} onLive
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
function listen(base, subscription, deliver, onLive, signal) {
  return new Promise((resolve, reject) => {
    const address = new URL("graphql", base).href.replace(/^http/, "ws");
    const socket = new WebSocket(address, "graphql-transport-ws");
    const send = (/** @type {object} */ message) => socket.send(JSON.stringify(message));
    let timer = setTimeout(end, REPLY_TIMEOUT);

    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      socket.onmessage = socket.onclose = null;
      socket.close();
      resolve();
    }

    // A phone that changes network leaves a socket that looks open and hears nothing.
    function probe() {
      send({ type: "ping" });
      timer = setTimeout(end, REPLY_TIMEOUT);
    }

    /** @param {{type: string, payload?: any}} message */
    function receive({ type, payload }) {
      const errors = type === "error" ? payload : payload?.errors;
      if (errors?.length) throw fromGraphQL(errors[0]);
      if (type === "next") deliver(payload.data.roomEvents);
      if (type === "ping") send({ type: "pong" });
      if (type === "complete") end();
      if (type !== "connection_ack") return;
      send({ type: "subscribe", id: "feed", payload: subscription });
      onLive();
    }

    signal?.addEventListener("abort", end);
    socket.onclose = end;
    socket.onopen = () => send({ type: "connection_init" });
    socket.onmessage = ({ data }) => {
      clearTimeout(timer);
      timer = setTimeout(probe, PING_INTERVAL);
      try {
        receive(JSON.parse(data));
      } catch (error) {
        if (!isRetryable(error)) reject(error);
        end();
      }
    };
  });
}
