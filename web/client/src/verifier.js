// Checks a room's transcript. It makes no call, and takes the server's word for nothing.

import { chainFaults, same } from "./chain.js";
import { RollwrightError } from "./errors.js";
import { hashOf } from "./hashes.js";
import { Fault, makeAgain } from "./moves.js";

/** @import { RoomEvent, RoomRules, Transcript } from "./types.js" */
/** @import { RoomState, SeatState } from "./moves.js" */
/**
 * @typedef {"waiting" | "built" | "consistent" | "verified" | "failed"} SeatStatus
 * @typedef {Pick<SeatState, "number" | "name" | "attempts" | "scores"> & {status: SeatStatus}} SeatVerdict
 *
 * @typedef {object} Verdict
 * @property {"consistent" | "verified" | "failed" | "newer"} status
 * @property {string[]} faults
 * @property {string | null} head The last event's hash.
 * @property {SeatVerdict[]} seats
 */

const FORMAT = 1;
const MOST_EVENTS = 1_000;

/**
 * @param {Transcript} transcript
 * @param {{head?: string | null, room?: string}} [known] A head seen earlier, and the room's id.
 * @returns {Verdict}
 */
export function verifyTranscript(transcript, known = {}) {
  try {
    return verify(transcript, known);
  } catch (error) {
    if (error instanceof RollwrightError) return { ...refused(error.message), status: "newer" };
    // A transcript is a stranger's JSON, so any member may have the wrong type.
    if (!(error instanceof TypeError)) throw error;
    return refused("This is not a room's transcript.");
  }
}

/** A name less its case, spacing and invisible characters. @param {string} name */
const asSeen = (name) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim();

/** @param {string} fault @returns {Verdict} */
const refused = (fault) => ({ status: "failed", faults: [fault], head: null, seats: [] });

/**
 * @param {Transcript} transcript
 * @param {{head?: string | null, room?: string}} known
 * @returns {Verdict}
 */
function verify({ format, events }, { head, room: id }) {
  if (format !== FORMAT) return refused(`This client reads transcripts of format ${FORMAT} only.`);
  if (events.length > MOST_EVENTS) return refused(`A room has at most ${MOST_EVENTS} events.`);
  const { number, hash, rules } = events[0] ?? {};
  if (!rules || !same(events[0], { number, hash, rules, kind: "OPENED" }))
    return refused("The transcript does not start with a room's rules.");
  const room = opened(
    rules,
    events.find((event) => event.kind === "REVEALED"),
  );
  const faults = [...chainFaults(events)];
  if (id && id.trim().toLowerCase() !== rules.room)
    faults.push("This is the transcript of another room.");
  if (new Set(rules.methods.map((method) => method.key)).size < rules.methods.length) {
    faults.push("The room's rules give one method twice.");
  }
  if (new Set(rules.seats.map(asSeen)).size < rules.seats.length) {
    faults.push("Two seats have one name, which would give a player two rolls.");
  }
  if (room.secret !== null && hashOf(`rw1-commit:${room.secret}`) !== rules.commitment) {
    faults.push("The secret does not match the commitment.");
  }
  if (head && !events.some((event) => event.hash === head.trim().toLowerCase())) {
    faults.push("No event has the head seen earlier: the transcript was rewritten or cut short.");
  }
  faults.push(...moveFaults(room, events.slice(1)));

  const roomStatus = faults.length ? "failed" : room.isRevealed ? "verified" : "consistent";
  return {
    status: roomStatus,
    faults,
    head: events[events.length - 1].hash,
    seats: room.seats.map(({ number, name, rolled, attempts, scores }) => {
      const unrolled = scores.length ? "built" : "waiting";
      const status = rolled.length || faults.length ? roomStatus : unrolled;
      return { number, name, status, attempts, scores };
    }),
  };
}

/** @param {RoomRules} rules @param {RoomEvent} [reveal] @returns {RoomState} */
function opened(rules, reveal) {
  const seats = rules.seats.map((name, index) => ({
    number: index + 1,
    name,
    rolled: [],
    attempts: [],
    scores: [],
    rerollAllowed: false,
    receipts: [],
  }));
  return {
    rules,
    seats,
    secret: reveal ? (reveal.secret ?? "") : null,
    isClosed: false,
    isRevealed: false,
  };
}

/**
 * Stops at the first, since later moves rest on it.
 * @param {RoomState} room
 * @param {RoomEvent[]} events
 */
function moveFaults(room, events) {
  for (const event of events) {
    try {
      makeAgain(room, event);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      return [
        `Event ${event.number}${event.seat ? ` (seat ${event.seat})` : ""}: ${error.message}.`,
      ];
    }
  }
  return [];
}
