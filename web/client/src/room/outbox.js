// What this device has asked of one seat. It lasts across a reload, and tabs share it.

import { hexHmac } from "../hashes.js";
import { randomKey } from "../random.js";
import { commitmentTo, same } from "../verifier/chain.js";
import { matchesCall } from "./requests.js";

/** @import { RoomStorage } from "../storage.js" */
/** @import { CheckedEvent, RollVerdict, SeatState } from "../verifier/state.js" */
/** @import { RollCall } from "./requests.js" */
/**
 * @typedef {object} Saved
 * @property {RollCall[]} calls The latest. Settled ones stay, for a tab that is still behind.
 * @property {number[]} unsent Rolls that have this device's entropy, and that it did not ask for.
 * @property {number[]} altered Events that the server gave as the answer to another request.
 * @property {number} [since] The seat's first roll after this device got it.
 */

const MAX_CALLS = 20;

/**
 * Text that only this device can work out, and that is the same in each tab and after a reload.
 * @param {RoomStorage} storage
 * @param {unknown[]} purpose
 */
export function deviceValue(storage, ...purpose) {
  let key = storage.get("device");
  if (!key) {
    key = randomKey();
    storage.set("device", key);
  }
  return hexHmac(key, JSON.stringify(purpose)).slice(0, 32);
}

export class Outbox {
  /** Rolls as last marked, so that one which has not changed keeps its identity. @type {WeakMap<RollVerdict, {hasEntropy: boolean, roll: RollVerdict}>} */
  #marked = new WeakMap();

  /** @param {RoomStorage} storage @param {number} seat */
  constructor(storage, seat) {
    this.storage = storage;
    this.seat = seat;
  }

  /**
   * New for each commitment, and the same until that is spent: a server that refuses a roll which it
   * dislikes gains nothing. A room of format 1 has one entropy for a seat.
   * @param {number} number
   * @param {string} [commitment]
   */
  entropy(number, commitment) {
    return deviceValue(this.storage, "entropy", this.seat, commitment ? [number, commitment] : []);
  }

  pending() {
    return this.#read().calls.filter((call) => call.state === "pending");
  }

  /** Saves a call before it is sent, and again when it is answered. @param {RollCall} call */
  save(call) {
    this.#update((saved) => {
      const others = saved.calls.filter((each) => !same({ ...each, state: call.state }, call));
      saved.calls = [...others, call].slice(-MAX_CALLS);
    });
  }

  /** @param {number} event */
  markAltered(event) {
    this.#update((saved) => saved.altered.push(event));
  }

  firstAltered() {
    return this.#read().altered.at(0);
  }

  /** After the room's history was replaced, when the rolls' numbers mean nothing. */
  clear() {
    this.storage.set(`rolls-${this.seat}`, "");
  }

  /**
   * Ends the calls whose commitment is spent, noting where it was spent on something else.
   * @param {SeatState} seat
   * @param {(number: number) => CheckedEvent | undefined} eventOf
   */
  settle(seat, eventOf) {
    this.#update((saved) => {
      saved.since ??= seat.rollCount;
      for (const call of saved.calls) {
        const { number, state } = call;
        if (state === "settled" || number >= seat.rollCount) continue;
        call.state = "settled";
        const event = eventOf(number);
        if (!event) continue;
        saved.unsent = saved.unsent.filter((each) => each !== number);
        if (!saved.calls.some((each) => each.number === number && matchesCall(event, each)))
          saved.unsent.push(number);
      }
    });
  }

  /**
   * Says who sent each of the seat's rolls.
   * @param {RollVerdict[]} rolls
   * @param {import("./history.js").History} history
   */
  mark(rolls, history) {
    const { since = 0, unsent, altered } = this.#read();
    return rolls.map((roll) => {
      if (roll.seat !== this.seat) return roll;
      const { number } = roll;
      const last = this.#marked.get(roll) ?? {
        roll,
        hasEntropy: this.#gaveEntropy(history.event(roll.event)),
      };
      const isOwn = last.hasEntropy && !unsent.includes(number) && !altered.includes(roll.event);
      const sender = isOwn ? "this-device" : number >= since ? "elsewhere" : null;
      const status = altered.includes(roll.event) ? "failed" : roll.status;
      if (last.roll.sender !== sender || last.roll.status !== status)
        last.roll = { ...roll, sender, status };
      this.#marked.set(roll, last);
      return last.roll;
    });
  }

  /** @param {CheckedEvent} event */
  #gaveEntropy({ roll, secret, entropy }) {
    return entropy === this.entropy(roll, secret && commitmentTo(secret));
  }

  /** @returns {Saved} */
  #read() {
    const text = this.storage.get(`rolls-${this.seat}`);
    return text ? JSON.parse(text) : { calls: [], unsent: [], altered: [] };
  }

  /** Writes only a change, so that a tab that merely watches cannot undo another's. @param {(saved: Saved) => unknown} change */
  #update(change) {
    const saved = this.#read();
    const before = JSON.stringify(saved);
    change(saved);
    if (JSON.stringify(saved) !== before)
      this.storage.set(`rolls-${this.seat}`, JSON.stringify(saved));
  }
}
