// What a room's events have made of it so far.

import { hashOf } from "../hashes.js";

/** @import { Die, RoomEvent, RoomRules } from "../types.js" */
/**
 * An event whose shape has been checked, so that the members of its kind are there.
 * @typedef {{[Name in keyof RoomEvent]: NonNullable<RoomEvent[Name]>}} CheckedEvent
 *
 * @typedef {"verified" | "consistent" | "failed" | "newer"} Status
 *
 * @typedef {object} RollResult
 * @property {string | null} name An attribute's key, a stage's name or a drawn value's key.
 * @property {string} formula
 * @property {number} total
 * @property {Die[]} dice
 *
 * @typedef {object} RollVerdict
 * @property {number} event The number of its event.
 * @property {number} seat
 * @property {number} number Its place among the seat's rolls, from 0.
 * @property {RoomEvent["kind"]} kind
 * @property {Status} status
 * @property {string | null} label
 * @property {RollResult[]} results As rolled again here.
 * @property {boolean | null} success
 * @property {string | null} outcome
 * @property {boolean} isVoid
 * @property {"this-device" | "elsewhere" | null} sender Known only for a room client's own seat.
 *
 * @typedef {object} SeatState
 * @property {number} number
 * @property {string[]} names Each that it has had; the last is current.
 * @property {boolean} isRetired
 * @property {number} replacedTickets
 * @property {string} [commitment] To its next roll. Format 1 has none.
 * @property {number} committedAt The event that gave it.
 * @property {string} trail A running hash of all its commitments, for the reveal.
 * @property {number} rollCount
 * @property {boolean} awaitsReveal Whether one of its rolls is only consistent.
 * @property {CheckedEvent[]} sets The events that rolled its scores.
 * @property {RollResult[][]} attempts Those sets, as rolled again here.
 * @property {boolean} rerollAllowed
 * @property {Character | null} character
 * @property {string | null} receipt What it has handed in.
 * @property {number} submissions
 * @property {Map<string, string>} draws The seed of each key and formula that it has drawn.
 * @property {Map<string, string>} fixed The formula that each drawn key is held to.
 * @property {boolean} hasChecked
 * @property {boolean} changesAllowed
 * @property {number} changes Changes in play that still stand.
 *
 * @typedef {object} Character What a seat may not change after its first check.
 * @property {number[]} scores
 * @property {Record<string, string[]>} picks
 * @property {unknown[]} skills
 *
 * @typedef {object} RoomState
 * @property {number} format
 * @property {RoomRules} rules
 * @property {SeatState[]} seats
 * @property {RollVerdict[]} rolls
 * @property {Map<string, number>} owners The seat of each name ever used.
 * @property {Map<string, number>} entropies The event that first showed each, by a short hash.
 * @property {boolean} isDoorOpen
 * @property {boolean} isClosed
 * @property {boolean} isRevealed
 * @property {string} [secret] For format 1, if a later event is known to reveal it.
 */

/** An event that cannot be right. Its message goes on from "Event 7: ". */
export class Fault extends Error {}

/** @param {unknown} condition @param {string} otherwise @returns {asserts condition} */
export function ensure(condition, otherwise) {
  if (!condition) throw new Fault(otherwise);
}

/** @param {number} format @param {RoomRules} rules @returns {RoomState} */
export const newRoom = (format, rules) => ({
  format,
  rules,
  seats: [],
  rolls: [],
  owners: new Map(),
  entropies: new Map(),
  isDoorOpen: !rules.seats.length,
  isClosed: false,
  isRevealed: false,
});

/** @param {number} number @param {string | undefined} commitment @param {number} event @returns {SeatState} */
export const newSeat = (number, commitment, event) => ({
  number,
  names: [],
  isRetired: false,
  replacedTickets: 0,
  commitment,
  trail: extendTrail("", commitment),
  committedAt: event,
  rollCount: 0,
  awaitsReveal: false,
  sets: [],
  attempts: [],
  rerollAllowed: false,
  character: null,
  receipt: null,
  submissions: 0,
  draws: new Map(),
  fixed: new Map(),
  hasChecked: false,
  changesAllowed: false,
  changes: 0,
});

/** @param {RoomState} room @param {CheckedEvent} event */
export function seatOf(room, event) {
  const seat = room.seats[event.seat - 1];
  ensure(seat, "it concerns no seat of this room");
  ensure(!seat.isRetired, "the seat has been retired");
  return seat;
}

/** @param {RoomState} room */
export const ensureOpen = (room) => ensure(!room.isClosed, "it comes after the closing");

/** @param {string} trail @param {string} [commitment] */
export const extendTrail = (trail, commitment) => hashOf(`${trail}:${commitment}`);

/** The key of `SeatState.draws`. @param {string} key @param {string} formula */
export const drawKey = (key, formula) => JSON.stringify([key, formula]);
