// A room as a player or a host uses it. It needs no knowledge of commitments or entropy.

import { hasCode, RollwrightError } from "../errors.js";
import { Connection } from "./connection.js";
import { hostActions } from "./host.js";
import { deviceValue } from "./outbox.js";
import { RollSender } from "./sender.js";
import { watch } from "./watch.js";

/** @import { KeyValueStorage } from "../storage.js" */
/** @import { Calls, CheckValueInput, RoomRoll, ScoreInput, Session } from "../types.js" */
/** @import { RollVerdict } from "../verifier/state.js" */
/** @import { RoomKeys, RoomOptions } from "./connection.js" */
/** @import { Follow, RoomView, WatchOptions } from "./watch.js" */
/**
 * @typedef {{calls: Calls, follow: Follow, storage?: KeyValueStorage, heads?: KeyValueStorage}} Service
 * @typedef {RollVerdict & {answer: RoomRoll}} OwnRoll
 * @typedef {"arrangeScores" | "choose" | "undoStep" | "writeDetails" | "chooseSkills" | "raiseScore" | "lowerScore" | "dropRank" | "recoverScores"} SeatEdit
 */

export class RoomClient {
  /** For a room that this client created: the tickets of its named seats. @type {string[]} */
  tickets = [];
  #connection;
  #sender;
  #follow;

  /** @param {Service} service @param {string} id @param {RoomOptions} [options] */
  constructor({ follow, ...service }, id, options = {}) {
    this.#connection = new Connection(service, id, options);
    this.#sender = new RollSender(this.#connection);
    this.#follow = follow;
    this.id = this.#connection.id;
    this.host = hostActions(this.#connection);
  }

  /** Opens a room, and keeps its host key and invite. @param {Service} service @param {Parameters<Calls["openRoom"]>[0]} rules */
  static async create(service, rules) {
    const { room, hostKey, invite, tickets } = await service.calls.openRoom(rules);
    const client = new RoomClient(service, room.id);
    client.#connection.saveKey("hostKey", hostKey);
    client.#connection.saveKey("invite", invite);
    client.tickets = tickets;
    return client;
  }

  /** @returns {RoomKeys} */
  get keys() {
    const connection = this.#connection;
    return {
      ticket: connection.key("ticket"),
      hostKey: connection.key("hostKey"),
      invite: connection.key("invite"),
    };
  }

  /** The same name again gives the same seat, so that a lost reply loses no ticket. @param {{name: string, invite?: string}} values */
  async join({ name, invite = this.#connection.requireKey("invite") }) {
    const connection = this.#connection;
    const requestKey = deviceValue(connection.storage, "join", invite, name);
    const values = { room: this.id, invite, name, requestKey };
    return connection.takeSeat(await connection.calls.joinRoom(values));
  }

  /** Keeps a ticket from another device, if the server takes it. @param {string} ticket */
  async useTicket(ticket) {
    const seat = await this.#connection.calls.ownSeat({ room: this.id, ticket });
    this.#connection.saveKey("ticket", ticket);
    this.#connection.setSeat(ticket, seat);
    return seat;
  }

  /** Keeps a host key from another device, if the server takes it. @param {string} hostKey */
  async useHostKey(hostKey) {
    const room = await this.#connection.calls.hostedRoom({ room: this.id, hostKey });
    this.#connection.saveKey("hostKey", hostKey);
    return room;
  }

  /** Reports now and after each change, until the signal aborts. @param {(view: RoomView) => void} onChange @param {WatchOptions} [options] */
  watch(onChange, options = {}) {
    return watch(this.#connection, this.#sender, this.#follow, onChange, options);
  }

  /** Fetches and verifies what is new. */
  async refresh() {
    await Promise.all([this.#connection.sync(), this.#connection.findSeat()]);
    return this.#connection.verdict();
  }

  /** Forgets what this device had seen, and verifies the room as the server now tells it. */
  async acceptHistory() {
    await this.#connection.findSeat();
    await this.#connection.acceptHistory();
    return this.#connection.verdict();
  }

  /** @param {string} formula @param {{label?: string}} [options] */
  rollDice(formula, { label } = {}) {
    return /** @type {Promise<OwnRoll>} */ (this.#sender.roll({ formula, label }));
  }

  /** @param {string} check @param {{inputs?: CheckValueInput[], label?: string}} [options] */
  rollCheck(check, { inputs, label } = {}) {
    return /** @type {Promise<OwnRoll>} */ (this.#sender.roll({ check, inputs, label }));
  }

  /** Gives the seat's first set, if it has one. @param {{method?: string}} [options] `method` is a key. */
  async rollScores({ method } = {}) {
    const methods = await this.#methods();
    // Left to the server, the method would be chosen after it had seen the entropy.
    const keys = methods?.filter((each) => each.formula).map((each) => each.key) ?? [];
    if (methods && method && !keys.includes(method))
      throw new RollwrightError(
        "INVALID_INPUT",
        `This room has no roll method with the key ${JSON.stringify(method)}.`,
        { details: { candidates: keys } },
      );
    return /** @type {Promise<RollVerdict>} */ (
      this.#sender.roll({ attempt: 0, method: method ?? keys[0] })
    );
  }

  rerollScores() {
    return /** @type {Promise<RollVerdict>} */ (this.#sender.roll({ attempt: 1 }));
  }

  /** The seat's unfinished character; null before its scores are rolled or bought. */
  async session() {
    return this.#session().catch((error) => {
      if (hasCode(error, "NOT_FOUND")) return null;
      throw error;
    });
  }

  /**
   * Any session edit that rolls no dice.
   * @template {SeatEdit} Name
   * @param {Name} name
   * @param {Omit<Parameters<Calls[Name]>[0], "session" | "editKey">} [values]
   * @returns {Promise<Session>}
   */
  async edit(name, values) {
    const call = /** @type {(values: object) => Promise<Session>} */ (this.#connection.calls[name]);
    return call({ ...values, ...(await this.#editKeys()) });
  }

  /** Buys or corrects the scores. @param {{scores: ScoreInput[], method?: string, requestKey?: string}} values */
  async buildScores(values) {
    return this.#connection.calls.buildSeat({ ...values, ...this.#seatKeys() });
  }

  /** Rolls these values and choices or, with no keys, all that are due. @param {string[]} [keys] */
  async rollValues(keys = []) {
    while ((await this.#sender.roll({ values: keys })) && !keys.length);
    return this.#session();
  }

  /** Makes every open choice, with each die a verified roll of the room. */
  async completeCharacter() {
    for (;;) {
      const session = await this.#connection.calls.completeCharacter({
        ...(await this.#editKeys()),
        leaveDice: true,
      });
      if (!(await this.#sender.roll({ values: [] }))) return session;
    }
  }

  /** Hands in the seat's session, or else a receipt. @param {{receipt?: string, requestKey?: string}} [values] */
  async submit(values) {
    return this.#connection.calls.submitSeat({ ...values, ...this.#seatKeys() });
  }

  /** Rolls the scores if the seat has none, completes the character, and hands it in. @param {{method?: string}} [options] */
  async makeCharacter(options) {
    const canBuild = (await this.#methods())?.some((each) => !each.formula);
    if (!canBuild || !(await this.session())) await this.rollScores(options);
    await this.completeCharacter();
    return this.submit();
  }

  async #methods() {
    const { room } = this.#connection.history.verifier ?? (await this.#connection.sync());
    return room?.rules.methods;
  }

  #seatKeys() {
    return { room: this.id, ticket: this.#connection.requireKey("ticket") };
  }

  async #editKeys() {
    const { session, ticket } = await this.#connection.ownSeat();
    if (!session)
      throw new RollwrightError(
        "CONFLICT",
        "A room of format 1 keeps no unfinished characters. Hand in a receipt.",
      );
    return { session, editKey: ticket };
  }

  async #session() {
    return this.#connection.calls.session({ id: (await this.#editKeys()).session });
  }
}
