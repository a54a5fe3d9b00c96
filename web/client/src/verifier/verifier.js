// Checks a room's events one at a time. It makes no call, and takes the server's word for nothing.

import { newerVersion, RollwrightError } from "../errors.js";
import { isInteger, isString, mismatches } from "../shapes.js";
import { commitmentTo, eventHash } from "./chain.js";
import { checkShape, NEWEST_FORMAT } from "./events.js";
import { MOVES, opened } from "./moves.js";
import { ensure, Fault } from "./state.js";

/** @import { RoomEvent, Transcript } from "../types.js" */
/** @import { CheckedEvent, RollResult, RollVerdict, RoomState, SeatState, Status } from "./state.js" */
/**
 * @typedef {object} SeatVerdict
 * @property {number} number
 * @property {string} name
 * @property {Status | "built" | "waiting"} status
 * @property {RollResult[][]} attempts Each set of scores, as rolled again here.
 * @property {number[]} scores As assigned, in the order of the room's attributes.
 * @property {string[]} formerNames
 * @property {boolean} isRetired
 * @property {number} replacedTickets
 *
 * @typedef {object} Verdict
 * @property {Status} status
 * @property {string[]} faults
 * @property {number | null} failedAt The event at which checking stopped, if one is at fault.
 * @property {string | null} head The hash of the last event that passed.
 * @property {RollVerdict[]} rolls
 * @property {SeatVerdict[]} seats
 */

/** Raise it when RoomState changes. */
const CHECKPOINT_VERSION = 1;

export const FORK =
  "No event has the head seen earlier: the transcript was rewritten or cut short.";

/** A room's id or a hash, as people paste it. @param {string} text */
export const cleanId = (text) => text.trim().toLowerCase();

/** Stops at the first fault, since later events rest on it. */
export class Verifier {
  /** Null until the room has opened. @type {RoomState | null} */
  room = null;
  head = "";
  /** The number of events that have passed. */
  cursor = 0;
  /** @type {{status: "failed" | "newer", message: string, event: number | null} | null} */
  fault = null;

  /** @param {unknown} format @param {string} [id] The room that is expected. */
  constructor(format, id) {
    this.format = isInteger(format) ? Number(format) : 0;
    this.id = id && cleanId(id);
    if (this.format < 1) this.stop("This is not a room's transcript.");
    else if (this.format > NEWEST_FORMAT) this.stop(newerVersion("room").message, "newer");
  }

  /** All that later events depend on, as text. */
  checkpoint() {
    const { format, head, cursor } = this;
    const saved = {
      version: CHECKPOINT_VERSION,
      format,
      head,
      cursor,
      room: { ...this.room, rolls: [] },
    };
    return JSON.stringify(saved, (_, value) => (value instanceof Map ? [...value] : value));
  }

  /** Null if another version wrote it. @param {string} checkpoint */
  static resume(checkpoint) {
    const { version, format, head, cursor, room } = JSON.parse(checkpoint);
    if (version !== CHECKPOINT_VERSION) return null;
    Object.assign(room, { owners: new Map(room.owners), entropies: new Map(room.entropies) });
    for (const seat of room.seats)
      Object.assign(seat, { draws: new Map(seat.draws), fixed: new Map(seat.fixed) });
    return /** @type {Verifier} */ (Object.assign(new Verifier(format), { head, cursor, room }));
  }

  /** Checks the next event. @param {RoomEvent} event */
  add(event) {
    if (this.fault) return;
    const number = this.cursor + 1;
    try {
      this.#check(/** @type {CheckedEvent} */ (event), number);
      this.head = event.hash;
      this.cursor = number;
    } catch (error) {
      const where = `Event ${number}${isInteger(event?.seat) ? ` (seat ${event.seat})` : ""}`;
      if (error instanceof RollwrightError)
        this.stop(`${where}: ${error.message}`, "newer", number);
      else if (error instanceof Fault) this.stop(`${where}: ${error.message}.`, "failed", number);
      else if (error instanceof RangeError)
        this.stop(`${where}: its formula cannot be rolled, as ${error.message}.`, "failed", number);
      else throw error;
    }
  }

  /** @param {CheckedEvent} event @param {number} number */
  #check(event, number) {
    ensure(
      event?.number === number,
      "another stands in its place, so one was removed, added or moved",
    );
    ensure(
      event.hash === eventHash(event, this.head),
      "it does not match its hash, so it was altered",
    );
    checkShape(event, this.format);
    if (this.room) return MOVES[event.kind](this.room, event);
    const room = opened(this.format, event);
    ensure(!this.id || this.id === room.rules.room, "this is the transcript of another room");
    this.room = room;
  }

  /** @param {string} message @param {"failed" | "newer"} status @param {number | null} event */
  stop(message, status = "failed", event = null) {
    this.fault ??= { status, message, event };
  }

  /** @returns {Verdict} */
  verdict() {
    const { room, fault } = this;
    const seats = room?.seats ?? [];
    const awaitsReveal =
      this.format === 1 ? !room?.isRevealed : seats.some((seat) => seat.awaitsReveal);
    return {
      status: fault?.status ?? (awaitsReveal ? "consistent" : "verified"),
      faults: fault ? [fault.message] : [],
      failedAt: fault?.event ?? null,
      head: this.head || null,
      rolls: [...(room?.rolls ?? [])],
      seats: seats.map((seat) => ({
        number: seat.number,
        name: seat.names[seat.names.length - 1],
        status: fault?.status ?? seatStatus(seat),
        attempts: [...seat.attempts],
        scores: seat.character?.scores ?? [],
        formerNames: seat.names.slice(0, -1),
        isRetired: seat.isRetired,
        replacedTickets: seat.replacedTickets,
      })),
    };
  }
}

/** @param {SeatState} seat */
function seatStatus({ character, sets, awaitsReveal }) {
  if (!character) return "waiting";
  if (!sets.length) return "built";
  return awaitsReveal ? "consistent" : "verified";
}

/**
 * @param {Transcript} transcript
 * @param {{head?: string | null, room?: string}} [known] A head seen earlier, and the room's id.
 * @returns {Verdict}
 */
export function verifyTranscript(transcript, { head, room } = {}) {
  const verifier = new Verifier(transcript?.format, room);
  const found = [
    ...mismatches(transcript, {
      format: isInteger,
      events: (events) => Array.isArray(events) && events.length > 0,
    }),
  ];
  if (found.some((each) => !each.isUnknown)) verifier.stop("This is not a room's transcript.");
  if (found.length) verifier.stop(newerVersion("transcript").message, "newer");
  if (verifier.fault) return verifier.verdict();
  const [first, ...rest] = transcript.events;
  verifier.add(first);
  // Knowing the secret ahead puts a fault of format 1 at its roll, and not at the reveal.
  if (verifier.room?.format === 1) {
    const secrets = rest.map((event) => event?.secret).filter(isString);
    verifier.room.secret = secrets.find((each) => commitmentTo(each) === first.rules?.commitment);
  }
  for (const event of rest) verifier.add(event);
  if (head && !verifier.fault && !transcript.events.some(({ hash }) => hash === cleanId(head)))
    verifier.stop(FORK);
  return verifier.verdict();
}
