// Follows a room, and reports a verified view of it after each change.

import { isRetryable } from "../errors.js";
import { readSeats } from "../feed.js";
import { backoff, pause } from "../retries.js";

/** @import { FeedOptions, FeedState } from "../feed.js" */
/** @import { RoomEvent, RoomRules, RoomUpdate, Seat } from "../types.js" */
/** @import { RollVerdict } from "../verifier/state.js" */
/** @import { Verdict } from "../verifier/verifier.js" */
/** @import { Connection } from "./connection.js" */
/** @import { RollRequest } from "./requests.js" */
/** @import { RollSender } from "./sender.js" */
/**
 * @typedef {object} RoomView
 * @property {Verdict} verdict
 * @property {RollVerdict[]} rolls The verdict's, oldest first.
 * @property {RoomEvent[]} events
 * @property {number} firstEvent The number of `events[0]`: 1, unless a checkpoint was resumed.
 * @property {number} format
 * @property {RoomRules | null} rules Null if the room's first event is at fault.
 * @property {boolean} isDoorOpen
 * @property {boolean} isClosed
 * @property {boolean} isRevealed
 * @property {Seat[]} seats The server's own account, with sheets, or as `seatFields` chooses. It is not verified.
 * @property {number | null} seat This device's.
 * @property {boolean} isTicketRefused
 * @property {RollRequest | null} pending A roll that was sent and is not yet answered.
 *
 * @typedef {Omit<FeedOptions, "after">} WatchOptions
 * @typedef {(room: string, onUpdate: (update: RoomUpdate) => void, options: FeedOptions) => Promise<void>} Follow
 */

/** A burst of events is reported once. */
const DEBOUNCE = 15;
const RESEND_INTERVAL = 2_000;

/**
 * @param {Connection} connection
 * @param {RollSender} sender
 * @param {Follow} follow
 * @param {(view: RoomView) => void} onChange
 * @param {WatchOptions} options
 */
export async function watch(connection, sender, follow, onChange, options) {
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, options.signal ?? []].flat());
  /** @type {Seat[]} */
  let seats = [];
  /** @type {FeedState | undefined} */
  let state;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {FeedState} next */
  function onState(next) {
    if (next !== state) options.onState?.(next);
    state = next;
  }

  /** @template T @param {() => Promise<T>} work */
  async function untilAnswered(work) {
    for (let failures = 0; ; failures++) {
      try {
        return await work();
      } catch (error) {
        if (!isRetryable(error)) throw error;
        if (!state) onState("offline");
        await pause(backoff(failures), signal);
        signal.throwIfAborted();
      }
    }
  }

  /** What nobody awaits ends the watch if it fails. @param {() => Promise<unknown>} work */
  const inBackground = (work) => untilAnswered(work).catch((error) => ending.abort(error));

  function schedule() {
    timer ??= setTimeout(() => {
      timer = undefined;
      if (!signal.aborted) inBackground(async () => onChange(viewOf(connection, seats)));
    }, DEBOUNCE);
  }

  /** @param {RoomUpdate} update */
  function onUpdate({ event, seat }) {
    if (seat) seats = Object.assign([...seats], { [seat.number - 1]: seat });
    if (!connection.history.offer(event)) inBackground(() => connection.sync(signal));
    if (event.kind === "TICKET_REPLACED" && event.seat === connection.seat?.number) {
      connection.seat = null;
      inBackground(() => connection.findSeat(signal));
    }
    schedule();
  }

  /** Another tab may have joined, or have closed before its roll was answered. */
  async function resendPending() {
    while (!signal.aborted) {
      await connection.findSeat(signal);
      if (connection.seat?.outbox.pending().length) await sender.resend(connection.seat);
      await pause(RESEND_INTERVAL, signal);
    }
  }

  try {
    const [room] = await untilAnswered(() =>
      Promise.all([
        readSeats(connection.calls, connection.id, options.seatFields, signal),
        connection.sync(signal),
        connection.findSeat(signal),
      ]),
    );
    seats = room.seats;
    if (room.cursor > connection.history.length) await untilAnswered(() => connection.sync(signal));
    connection.listeners.add(schedule);
    onChange(viewOf(connection, seats));
    inBackground(resendPending);
    await follow(connection.id, onUpdate, { ...options, signal, onState, after: room.cursor });
    signal.throwIfAborted();
  } catch (error) {
    if (!options.signal?.aborted) throw error;
  } finally {
    ending.abort();
    connection.listeners.delete(schedule);
    clearTimeout(timer);
  }
}

/** @param {Connection} connection @param {Seat[]} seats @returns {RoomView} */
function viewOf(connection, seats) {
  const verdict = connection.verdict();
  const { events, start, verifier } = connection.history;
  const {
    rules = null,
    isDoorOpen = false,
    isClosed = false,
    isRevealed = false,
  } = verifier?.room ?? {};
  return {
    verdict,
    rolls: verdict.rolls,
    events: [...events],
    firstEvent: start.number + 1,
    format: verifier?.format ?? 0,
    rules,
    isDoorOpen,
    isClosed,
    isRevealed,
    seats,
    seat: connection.seat?.number ?? null,
    isTicketRefused: connection.refusedTicket !== null,
    pending: connection.seat?.outbox.pending()[0]?.request ?? null,
  };
}
