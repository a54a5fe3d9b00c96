// Sends a seat's rolls, one at a time, and each until it is answered.

import { hasCode, isRetryable, RollwrightError } from "../errors.js";
import { canonical, same, termsDigest } from "../verifier/chain.js";
import { rollWithoutResults } from "../verifier/rolls.js";
import { matchesCall, matchesVerdict } from "./requests.js";

/** @import { RoomRoll } from "../types.js" */
/** @import { RollVerdict, SeatState } from "../verifier/state.js" */
/** @import { Connection, OwnSeat } from "./connection.js" */
/** @import { RollCall, RollRequest } from "./requests.js" */
/** @typedef {RollVerdict & {answer?: RoomRoll}} AnsweredRoll */

export class RollSender {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Map<string, Promise<AnsweredRoll | null>>} */
  #underWay = new Map();

  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /**
   * The same request while one is under way or unanswered, as from a double click, is that roll.
   * Gives null if values were asked for and none is due.
   * @param {RollRequest} request
   */
  roll(request) {
    const key = canonical(request);
    const rolling =
      this.#underWay.get(key) ??
      this.#enqueue(() => this.#roll(request)).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, rolling);
    return rolling;
  }

  /** Sends again what is unanswered. @param {OwnSeat} seat */
  resend(seat) {
    return this.#enqueue(async () => {
      for (const call of seat.outbox.pending()) await this.#flush(seat, call);
    });
  }

  /** @template T @param {() => Promise<T>} work */
  #enqueue(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Nobody waits for this call, so a refusal only ends it. @param {OwnSeat} seat @param {RollCall} call */
  async #flush(seat, call) {
    await this.#send(seat, call).catch((error) => {
      if (isRetryable(error) || !(error instanceof RollwrightError)) throw error;
    });
  }

  /** @param {RollRequest} request @returns {Promise<AnsweredRoll | null>} */
  async #roll(request) {
    const { connection } = this;
    const seat = await connection.ownSeat();
    for (const call of seat.outbox.pending()) {
      if (same(call.request, request)) return this.#send(seat, call);
      await this.#flush(seat, call);
    }
    for (;;) {
      const [terms, verifier] = await Promise.all([
        this.#preview(seat, request),
        connection.sync(),
      ]);
      const { rolls } = connection.requireSoundVerdict();
      const state = /** @type {SeatState} */ (verifier.room?.seats[seat.number - 1]);
      const made = request.attempt !== undefined && state.sets[request.attempt];
      if (made) {
        // Its event may lie before a checkpoint.
        const earlier = rollWithoutResults(made, state.awaitsReveal ? "consistent" : "verified");
        return (
          rolls.find((roll) => roll.event === made.number) ?? {
            ...earlier,
            results: state.attempts[made.attempt],
          }
        );
      }
      if (request.values && !terms?.draws?.length) return null;
      const number = state.rollCount;
      /** @type {RollCall} */
      const call = {
        number,
        request,
        commitment: state.commitment,
        entropy: seat.outbox.entropy(number, state.commitment),
        digest: terms && termsDigest(terms),
        state: "pending",
      };
      seat.outbox.save(call);
      connection.changed();
      try {
        return await this.#send(seat, call);
      } catch (error) {
        if (!hasCode(error, "CONFLICT")) throw error;
        await connection.sync();
        // If another tab spent the commitment, this roll takes the next. If another device did, the
        // player hears of it: that is also how a server would throw away a roll that it had seen.
        if (this.#rollOf(seat, number)?.sender !== "this-device") throw error;
      }
    }
  }

  /** @param {OwnSeat} seat @param {RollRequest} request */
  #preview(seat, { attempt, formula, check, inputs, values }) {
    const { calls, id } = this.connection;
    if (attempt !== undefined) return undefined;
    return calls.previewRoll({ room: id, seat: seat.number, formula, check, inputs, values });
  }

  /** @param {OwnSeat} seat @param {number} number */
  #rollOf(seat, number) {
    const { rolls } = this.connection.requireSoundVerdict();
    return rolls.findLast((roll) => roll.seat === seat.number && roll.number === number);
  }

  /** @param {OwnSeat} seat @param {RollCall} call @returns {Promise<AnsweredRoll>} */
  async #send(seat, call) {
    const { connection } = this;
    let answer;
    try {
      answer = await this.#post(seat, call);
      if (!answer || !connection.history.offer(answer.event)) await connection.sync();
    } catch (error) {
      if (!isRetryable(error)) this.#answered(seat, call);
      throw error;
    }
    this.#answered(seat, call);
    const roll = this.#rollOf(seat, call.number);
    if (!roll)
      throw new RollwrightError(
        "VERIFICATION_FAILED",
        "The server answered with a roll that the room does not have.",
      );
    const event = connection.history.event(roll.event);
    // In format 1, a seat that another device has just rolled is an honest answer.
    if (
      call.commitment &&
      !(matchesCall(event, call) && (!answer || matchesVerdict(answer, roll)))
    ) {
      seat.outbox.markAltered(roll.event);
      connection.requireSoundVerdict();
    }
    return { ...roll, answer };
  }

  /** @param {OwnSeat} seat @param {RollCall} call */
  #answered(seat, call) {
    seat.outbox.save({ ...call, state: "answered" });
    this.connection.changed();
  }

  /** @param {OwnSeat} seat @param {RollCall} call */
  async #post({ ticket }, { request: { attempt, method, ...input }, commitment, entropy, digest }) {
    const { calls, id } = this.connection;
    const shared = { room: id, ticket, commitment, entropy };
    if (attempt === undefined)
      return calls.rollInRoom({ ...shared, ...input, commitment: commitment ?? "", digest });
    const options = { fields: "number" };
    if (attempt === 0) await calls.rollSeat({ ...shared, method }, options);
    else await calls.rerollSeat(commitment ? shared : { room: id, ticket }, options);
    return undefined;
  }
}
