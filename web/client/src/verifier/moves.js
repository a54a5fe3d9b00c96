// What each kind of event needs of the room, and what it does to it.

import { newerVersion } from "../errors.js";
import { isClean, nameKey } from "../text.js";
import { commitmentTo, rollSecret, rollSeed } from "./chain.js";
import { NEWEST_FORMAT } from "./events.js";
import { checkRolled, diceRolled, scoresRolled, valuesRolled } from "./rolls.js";
import { ensure, ensureOpen, extendTrail, newRoom, newSeat, seatOf } from "./state.js";
import { submitted } from "./submissions.js";

/** @import { CheckedEvent, RoomState, SeatState } from "./state.js" */

const MAX_SEATS = 200;
const MAX_ATTRIBUTES = 20;
const MAX_NAME_LENGTH = 200;

/** @param {number} format @param {CheckedEvent} event */
export function opened(format, event) {
  ensure(event.kind === "OPENED", "the transcript does not start with a room's rules");
  const { rules, commitments } = event;
  const { attributes, methods, seats } = rules;
  const isFormat1 = format === 1;
  if (Number(rules.format) > NEWEST_FORMAT) throw newerVersion("room");
  ensure(
    (rules.format ?? null) === (isFormat1 ? null : format),
    "its format is not the transcript's",
  );
  ensure(
    attributes.length &&
      attributes.length <= MAX_ATTRIBUTES &&
      new Set(attributes).size === attributes.length,
    "no game has its attributes",
  );
  ensure(
    new Set(methods.map(({ key }) => key)).size === methods.length,
    "it gives one method twice",
  );
  for (const { formula, setRules, inOrder, swaps } of methods) {
    ensure(!setRules || setRules.formula === formula, "it gives one method two formulas");
    ensure(
      isFormat1 ? (inOrder ?? swaps) == null : inOrder != null && (swaps ?? 1) >= 1,
      "a method's rule for arranging is missing or out of place",
    );
  }
  ensure(
    isFormat1 ? seats.length : commitments.length === seats.length,
    "its seats do not match its commitments",
  );
  const room = newRoom(format, rules);
  for (const [index, name] of seats.entries()) addSeat(room, name, commitments?.[index], event);
  return room;
}

/**
 * Each throws a Fault if the event cannot be right.
 * @type {Record<CheckedEvent["kind"], (room: RoomState, event: CheckedEvent) => void>}
 */
export const MOVES = {
  OPENED: () => ensure(false, "the room opens a second time"),
  ROLLED: scoresRolled,
  DICE_ROLLED: diceRolled,
  CHECK_ROLLED: checkRolled,
  VALUES_ROLLED: valuesRolled,
  SUBMITTED: submitted,
  SEAT_ADDED: seatAdded,
  JOINED(room, event) {
    ensure(room.isDoorOpen, "the door is closed");
    seatAdded(room, event);
  },
  SEAT_RENAMED(room, event) {
    const seat = seatOf(room, event);
    ensure(event.name !== seat.names.at(-1), "the seat has that name already");
    giveName(room, seat, event.name);
  },
  SEAT_RETIRED(room, event) {
    seatOf(room, event).isRetired = true;
  },
  TICKET_REPLACED(room, event) {
    seatOf(room, event).replacedTickets++;
  },
  INVITE_REPLACED() {},
  DOOR_OPENED(room) {
    ensureOpen(room);
    ensure(!room.isDoorOpen, "the door is open already");
    room.isDoorOpen = true;
  },
  DOOR_CLOSED(room) {
    ensure(room.isDoorOpen, "the door is closed already");
    room.isDoorOpen = false;
  },
  REROLL_ALLOWED(room, event) {
    const seat = seatOf(room, event);
    ensureOpen(room);
    ensure(
      (room.format > 1 || room.rules.hasReroll) && seat.sets.length && !seat.rerollAllowed,
      "this re-roll cannot be granted",
    );
    seat.rerollAllowed = true;
  },
  CHANGES_ALLOWED(room, event) {
    const seat = seatOf(room, event);
    ensure(!seat.changesAllowed || seat.fixed.size, "the seat may change its character already");
    seat.changesAllowed = true;
    seat.fixed.clear();
  },
  CHANGED(room, event) {
    const seat = seatOf(room, event);
    const { kind, attribute, amount } = event.change;
    ensure(seat.character, "the seat has no character to change");
    ensure(
      attribute == null || room.rules.attributes.includes(attribute),
      "the game has no such attribute",
    );
    ensure((amount ?? 1) >= 1, "its amount is less than 1");
    ensure(kind !== "UNDO" || seat.changes, "there is no change to undo");
    seat.changes += kind === "UNDO" ? -1 : 1;
  },
  CLOSED(room) {
    ensure(!room.isClosed, "the room closes a second time");
    room.isClosed = true;
    room.isDoorOpen = false;
  },
  REVEALED: revealed,
};

/** @param {RoomState} room @param {CheckedEvent} event */
function seatAdded(room, event) {
  ensureOpen(room);
  ensure(event.seat === room.seats.length + 1, "its seat is not the room's next");
  addSeat(room, event.name, event.nextCommitment, event);
}

/** @param {RoomState} room @param {string} name @param {string | undefined} commitment @param {CheckedEvent} event */
function addSeat(room, name, commitment, event) {
  ensure(room.seats.length < MAX_SEATS, "the room has too many seats");
  const seat = newSeat(room.seats.length + 1, commitment, event.number);
  giveName(room, seat, name);
  room.seats.push(seat);
}

/** @param {RoomState} room @param {SeatState} seat @param {string} name */
function giveName(room, seat, name) {
  const key = isClean(name, MAX_NAME_LENGTH) && nameKey(name);
  ensure(key, "a seat has no name that can be shown");
  ensure(
    (room.owners.get(key) ?? seat.number) === seat.number,
    "two seats have one name, which would give a player two rolls",
  );
  room.owners.set(key, seat.number);
  seat.names.push(name);
}

/** The room's secret explains every roll's, which proves those that were only consistent. @param {RoomState} room @param {CheckedEvent} event */
function revealed(room, { secret }) {
  ensure(room.isClosed && !room.isRevealed, "the secret is published once, after the closing");
  ensure(
    commitmentTo(secret) === room.rules.commitment,
    "the secret does not match the commitment",
  );
  for (const { number, trail, rollCount, sets } of room.seats) {
    const commitments = Array.from({ length: rollCount + 1 }, (_, roll) =>
      commitmentTo(rollSecret(secret, number, roll)),
    );
    const follows =
      room.format > 1
        ? commitments.reduce(extendTrail, "") === trail
        : sets.every((set) => set.seed === rollSeed(secret, number, set.attempt, set.entropy));
    ensure(follows, `the rolls of seat ${number} do not follow from the secret`);
  }
  room.isRevealed = true;
  for (const seat of room.seats) seat.awaitsReveal = false;
  room.rolls = room.rolls.map((roll) =>
    roll.status === "verified" ? roll : { ...roll, status: "verified" },
  );
}
