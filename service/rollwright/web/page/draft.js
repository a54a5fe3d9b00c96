// A character being worked on. Its receipt is all its state, so a session is only borrowed.

import { client } from "./service.js";

export class Draft extends EventTarget {
  #edit;
  #latest = Promise.resolve();

  /** `started` is the answer of the call that made the character, if it was made just now. */
  constructor(character, started) {
    super();
    this.character = character;
    if (started) this.#adopt(started);
  }

  /** Calls the listener now, and after each step. */
  watch(listener) {
    this.addEventListener("change", () => listener(this.character));
    listener(this.character);
  }

  /** Steps run one after another, so that two forms never open two sessions. */
  step(field, values) {
    const run = () => this.#step(field, values);
    return (this.#latest = this.#latest.then(run, run));
  }

  async #step(field, values) {
    const isFresh = !this.#edit;
    if (isFresh) this.#adopt(await client.restoreSession({ receipt: this.character.receipt }));
    try {
      this.character = (await client[field]({ ...this.#edit, ...values })).character;
    } catch (error) {
      if (isFresh || error.code !== "NOT_FOUND") throw error;
      this.#edit = undefined;
      return this.#step(field, values);
    }
    this.dispatchEvent(new Event("change"));
  }

  #adopt({ session, editKey }) {
    this.#edit = { session: session.id, editKey };
  }
}
