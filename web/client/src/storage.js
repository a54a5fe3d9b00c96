// What a device keeps of a room. Tabs share it, so it is read afresh each time.

/** @typedef {{getItem(key: string): string | null | undefined, setItem(key: string, value: string): void}} KeyValueStorage */

/**
 * Stands in where storage is refused, as in some frames, or absent, as in Node.js.
 * @type {Map<string, string>}
 */
const unsaved = new Map();

export class RoomStorage {
  /** @param {KeyValueStorage | undefined} storage By default `localStorage`. @param {string} room */
  constructor(storage, room) {
    this.storage = storage;
    this.room = room;
  }

  /** @param {string} name */
  get(name) {
    const key = this.#key(name);
    try {
      return (unsaved.get(key) ?? (this.storage ?? localStorage).getItem(key)) || null;
    } catch {
      return null;
    }
  }

  /** @param {string} name @param {string} value Empty to forget it. */
  set(name, value) {
    const key = this.#key(name);
    try {
      (this.storage ?? localStorage).setItem(key, value);
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value);
    }
  }

  /** @param {string} name */
  #key(name) {
    return `rollwright:${name}:${this.room}`;
  }
}
