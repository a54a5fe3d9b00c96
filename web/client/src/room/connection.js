// One device's link to one room: its keys, its seat, and its verdict on the room's history.

import { hasCode, RollwrightError } from "../errors.js";
import { RoomStorage } from "../storage.js";
import { rollWithoutResults } from "../verifier/rolls.js";
import { cleanId } from "../verifier/verifier.js";
import { History } from "./history.js";
import { Outbox } from "./outbox.js";

/** @import { Verdict, Verifier } from "../verifier/verifier.js" */
/**
 * @typedef {Record<"ticket" | "hostKey" | "invite", string | null>} RoomKeys
 * @typedef {Partial<RoomKeys> & {resume?: boolean}} RoomOptions Keys to use in place of those stored, and whether to go on from a checkpoint.
 * @typedef {{number: number, ticket: string, session: string | null, outbox: Outbox}} OwnSeat
 */

const KEY_NAMES = { ticket: "a seat's ticket", hostKey: "the host's key", invite: "an invite" };

/** It is wrong or replaced, or its seat is retired. @param {unknown} error */
const isRefusedTicket = (error) => hasCode(error, "FORBIDDEN", "CONFLICT");

/** @param {import("../types.js").JoinedSeat} joined */
export function withLiveTicket(joined) {
  const { number, isRetired, replacedTickets } = joined.seat;
  if (!isRetired && !replacedTickets) return joined;
  const why = isRetired ? "is retired. Choose another name" : "has a new ticket. Use that";
  throw new RollwrightError("CONFLICT", `That name belongs to seat ${number}, which ${why}.`);
}

export class Connection {
  /** Called when anything that a view shows may have changed. @type {Set<() => void>} */
  listeners = new Set();
  /** As the server last told it. @type {OwnSeat | null} */
  seat = null;
  /** @type {string | null} */
  refusedTicket = null;
  #givenKeys;

  /** @param {Omit<import("./client.js").Service, "follow">} service @param {string} id @param {RoomOptions} options */
  constructor({ calls, storage, heads }, id, { resume = false, ...keys }) {
    this.calls = calls;
    this.id = cleanId(id);
    this.storage = new RoomStorage(storage, this.id);
    this.history = new History(calls, this.id, new RoomStorage(heads, this.id), resume);
    this.#givenKeys = { ...keys };
  }

  /** @param {keyof RoomKeys} name */
  key(name) {
    return this.#givenKeys[name] ?? this.storage.get(name);
  }

  /** @param {keyof RoomKeys} name */
  requireKey(name) {
    const key = this.key(name);
    if (!key)
      throw new RollwrightError(
        "FORBIDDEN",
        `This needs ${KEY_NAMES[name]}, and this device has none.`,
      );
    return key;
  }

  /** @param {keyof RoomKeys} name @param {string} key */
  saveKey(name, key) {
    this.storage.set(name, key);
    // Another tab may take another seat, and this one goes on with its own.
    this.#givenKeys[name] = name === "ticket" ? key : null;
  }

  /** @param {string} ticket @param {{number: number, session: string | null}} seat */
  setSeat(ticket, { number, session }) {
    this.seat = { number, session, ticket, outbox: new Outbox(this.storage, number) };
    this.refusedTicket = null;
    this.changed();
    return this.seat;
  }

  /**
   * Keeps the seat that a call gave. A repeated call gives the seat's first ticket, and if that no
   * longer works it must not displace one that does.
   * @param {import("../types.js").JoinedSeat} joined
   */
  async takeSeat(joined) {
    if (joined.seat.replacedTickets) {
      await this.findSeat();
      if (this.seat?.number === joined.seat.number && !joined.seat.isRetired) return joined.seat;
    }
    const { seat, ticket } = withLiveTicket(joined);
    this.saveKey("ticket", ticket);
    this.setSeat(ticket, seat);
    return seat;
  }

  /** Asks the server once for each ticket. @param {AbortSignal} [signal] @returns {Promise<OwnSeat>} */
  async ownSeat(signal) {
    const ticket = this.requireKey("ticket");
    if (this.seat?.ticket === ticket) return this.seat;
    return this.askSeat(ticket, signal);
  }

  /** @param {string} ticket @param {AbortSignal} [signal] */
  async askSeat(ticket, signal) {
    try {
      const { number = 0, session = null } = await this.calls.ownSeat(
        { room: this.id, ticket },
        { signal, fields: "number,session" },
      );
      return this.setSeat(ticket, { number, session });
    } catch (error) {
      if (isRefusedTicket(error)) {
        this.seat = null;
        this.refusedTicket = ticket;
        // So that a new ticket, stored by another tab, is taken up.
        if (this.storage.get("ticket")) this.#givenKeys.ticket = null;
        this.changed();
      }
      throw error;
    }
  }

  /** Finds this device's seat, if it has one. @param {AbortSignal} [signal] */
  async findSeat(signal) {
    const ticket = this.key("ticket");
    if (!ticket || ticket === this.refusedTicket) return;
    await this.ownSeat(signal).catch((error) => {
      if (!isRefusedTicket(error)) throw error;
    });
  }

  /** @param {AbortSignal} [signal] */
  async sync(signal) {
    const before = this.history.length;
    const verifier = await this.history.sync(signal);
    if (this.history.length > before || verifier.fault) this.changed();
    return verifier;
  }

  async acceptHistory() {
    const { storage, resumes } = this.history;
    storage.set("head", "");
    storage.set("checkpoint", "");
    this.seat?.outbox.clear();
    const history = new History(this.calls, this.id, storage, resumes);
    await history.sync();
    this.history = history;
    this.changed();
  }

  changed() {
    for (const listener of this.listeners) listener();
  }

  /** The verifier's verdict, with what only this device knows. Call it after a sync. @returns {Verdict} */
  verdict() {
    const { history } = this;
    const verifier = /** @type {Verifier} */ (history.verifier);
    const verdict = verifier.verdict();
    const state = this.seat && verifier.room?.seats[this.seat.number - 1];
    if (this.seat && state) {
      const { outbox } = this.seat;
      outbox.settle(state, (number) => {
        const roll = verdict.rolls.findLast(
          (each) => each.seat === state.number && each.number === number,
        );
        return roll && history.event(roll.event);
      });
      verdict.rolls = outbox.mark(verdict.rolls, history);
    }
    const altered = this.seat?.outbox.firstAltered();
    if (altered) {
      verdict.faults.unshift(
        `Event ${altered} (seat ${this.seat?.number}): it is not the roll that this device asked for.`,
      );
      Object.assign(verdict, { status: "failed", failedAt: altered });
    }
    for (let number = verifier.cursor + 1; number <= history.length; number++) {
      const event = history.event(number);
      if (/ROLLED$/.test(event.kind))
        verdict.rolls.push({
          ...rollWithoutResults(event, verifier.fault?.status ?? "failed"),
          event: number,
        });
    }
    return verdict;
  }

  /** Throws unless all is well, since a roll in a room with a fault proves nothing. */
  requireSoundVerdict() {
    const verdict = this.verdict();
    if (!verdict.faults.length) return verdict;
    const code = verdict.status === "newer" ? "NEWER_VERSION" : "VERIFICATION_FAILED";
    throw new RollwrightError(code, verdict.faults[0], { details: { failedAt: verdict.failedAt } });
  }
}
