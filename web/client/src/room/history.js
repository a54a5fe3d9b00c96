// A room's events, each verified once, and held to the latest head that this device has seen.

import { eventHash } from "../verifier/chain.js";
import { FORK, Verifier } from "../verifier/verifier.js";

/** @import { RoomStorage } from "../storage.js" */
/** @import { Calls, RoomEvent } from "../types.js" */

const PAGE = 500;

export class History {
  /** Those after a fault too. @type {RoomEvent[]} */
  events = [];
  /** Null until the first answer. @type {Verifier | null} */
  verifier = null;
  /** @type {Promise<unknown>} */
  #fetching = Promise.resolve();

  /** @param {Calls} calls @param {string} id @param {RoomStorage} storage */
  constructor(calls, id, storage) {
    this.calls = calls;
    this.id = id;
    this.storage = storage;
  }

  /** Fetches and verifies what is new. @param {AbortSignal} [signal] */
  sync(signal) {
    const fetched = this.#fetching.then(() => this.#fetch(signal));
    this.#fetching = fetched.catch(() => {});
    return fetched;
  }

  /**
   * Takes an event from the feed or an answer, if it links to those held. If not, only the
   * transcript can tell why: the feed leaves out members that this client does not know.
   * @param {RoomEvent} event
   */
  offer(event) {
    const { verifier } = this;
    const before = event.number === 1 ? "" : this.events[event.number - 2]?.hash;
    if (!verifier || before === undefined || event.hash !== eventHash(event, before)) return false;
    this.#take(verifier, event, event.number, this.#heldHead());
    this.#holdHead(verifier);
    return true;
  }

  /** @param {AbortSignal} [signal] */
  async #fetch(signal) {
    // Read before fetching, so that the head is never newer than the events.
    const held = this.#heldHead();
    for (;;) {
      const known = this.events.length;
      // From the last event held, which shows that it is still there.
      const after = Math.max(0, known - 1);
      const { format, events } = await this.calls.roomTranscript(
        { room: this.id, after, first: PAGE },
        { signal },
      );
      this.verifier ??= new Verifier(format, this.id);
      const { verifier } = this;
      for (const [index, event] of events.entries())
        this.#take(verifier, event, after + index + 1, held);
      if (events.length === PAGE) continue;
      if (after + events.length < Math.max(1, known, held.number)) verifier.stop(FORK);
      if (held.hash && this.events[held.number - 1]?.hash !== held.hash) verifier.stop(FORK);
      this.#holdHead(verifier);
      return verifier;
    }
  }

  /** @param {Verifier} verifier @param {RoomEvent} event @param {number} number @param {{number: number, hash?: string}} held */
  #take(verifier, event, number, held) {
    const seen = this.events[number - 1]?.hash ?? (number === held.number ? held.hash : event.hash);
    if (seen !== event.hash) verifier.stop(FORK, "failed", number);
    if (number <= this.events.length) return;
    this.events.push(event);
    verifier.add(event);
  }

  #heldHead() {
    const [number = 0, hash] = this.storage.get("head")?.split(":") ?? [];
    return { number: Number(number), hash };
  }

  /** Another tab may have seen more. @param {Verifier} verifier */
  #holdHead({ cursor, head }) {
    if (cursor > this.#heldHead().number) this.storage.set("head", `${cursor}:${head}`);
  }
}
