// A room's events, each verified once, and held to the latest head that this device has seen.

import { eventHash } from "../verifier/chain.js";
import { FORK, Verifier } from "../verifier/verifier.js";

/** @import { RoomStorage } from "../storage.js" */
/** @import { Calls, RoomEvent } from "../types.js" */
/** @import { CheckedEvent } from "../verifier/state.js" */

const PAGE = 500;
/** A checkpoint is saved once it is this old, so that a reload still has recent events to show. */
const CHECKPOINT_EVERY = 500;

export class History {
  /** The event before those held: a checkpoint's, or none. */
  start = { number: 0, hash: "" };
  /** Those after a fault too. @type {RoomEvent[]} */
  events = [];
  /** Null until the first answer. @type {Verifier | null} */
  verifier = null;
  /** @type {Promise<unknown>} */
  #fetching = Promise.resolve();
  /** @type {string | undefined} */
  #checkpoint;

  /** @param {Calls} calls @param {string} id @param {RoomStorage} storage @param {boolean} resumes */
  constructor(calls, id, storage, resumes) {
    this.calls = calls;
    this.id = id;
    this.storage = storage;
    this.resumes = resumes;
    const checkpoint = resumes && storage.get("checkpoint");
    this.verifier = checkpoint ? Verifier.resume(checkpoint) : null;
    if (this.verifier) this.start = { number: this.verifier.cursor, hash: this.verifier.head };
  }

  /** The number of the last event. */
  get length() {
    return this.start.number + this.events.length;
  }

  /** @param {number} number */
  event(number) {
    return /** @type {CheckedEvent} */ (this.events[number - this.start.number - 1]);
  }

  /** @param {number} number @returns {string | undefined} */
  #hash(number) {
    return number === this.start.number ? this.start.hash : this.event(number)?.hash;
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
    const before = this.#hash(event.number - 1);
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
      const known = this.length;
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
      if (held.number > this.start.number && this.#hash(held.number) !== held.hash)
        verifier.stop(FORK);
      this.#holdHead(verifier);
      return verifier;
    }
  }

  /** @param {Verifier} verifier @param {RoomEvent} event @param {number} number @param {{number: number, hash?: string}} held */
  #take(verifier, event, number, held) {
    const seen = this.#hash(number) ?? (number === held.number ? held.hash : event.hash);
    if (seen !== event.hash) verifier.stop(FORK, "failed", number);
    if (number <= this.length) return;
    this.events.push(event);
    verifier.add(event);
    if (!this.resumes || verifier.fault || number % CHECKPOINT_EVERY) return;
    if (this.#checkpoint) this.storage.set("checkpoint", this.#checkpoint);
    this.#checkpoint = verifier.checkpoint();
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
