// Foundry's documents and their collections, with its default permissions.

import { Roll } from "./foundry-dice.js";

export const getProperty = (object, path) => path.split(".").reduce((at, key) => at?.[key], object);

/** Takes dotted paths and nested objects, as `Document#update` does. */
function merge(target, changes) {
  for (const [path, value] of Object.entries(changes)) {
    const [key, ...rest] = path.split(".");
    const nested = rest.length ? { [rest.join(".")]: value } : value;
    target[key] = nested?.constructor === Object ? merge(target[key] ?? {}, nested) : nested;
  }
  return target;
}

class Collection extends Map {
  get contents() {
    return [...this.values()];
  }
  find = (test) => this.contents.find(test);
  filter = (test) => this.contents.filter(test);
  some = (test) => this.contents.some(test);
}

export function documents(send, currentUser, actorTypes) {
  const collections = {};
  const collection = (path) => {
    collections[path] ??= new Collection();
    return collections[path];
  };

  async function write(path, action, data) {
    const isOwn = path === "ChatMessage" || (path === "User" && data._id === currentUser().id);
    if (!isOwn && !currentUser().isGM) throw new Error(`A player may not ${action} in ${path}.`);
    const result = await send({ path, action, data });
    if (result instanceof Error) throw result;
    return result;
  }

  function create(path, data, { keepId } = {}) {
    const _id = keepId
      ? data._id
      : Math.random().toString(16).slice(2).padEnd(16, "0").slice(0, 16);
    if (!/^[a-z\d]{16}$/i.test(_id)) throw new Error(`${_id} is no document id.`);
    return write(path, "create", { ...data, _id });
  }

  class Document {
    flags = {};
    static async create(data, options) {
      // biome-ignore lint/complexity/noThisInStatic: it is the subclass
      return create(this.name, data, options);
    }
    get _source() {
      return this;
    }
    get id() {
      return this._id;
    }
    update = (data) => write(this.path, "update", { ...data, _id: this.id });
    delete = () => write(this.path, "delete", { _id: this.id });
    getFlag = (scope, key) => this.flags[scope]?.[key];
    setFlag = (scope, key, value) => this.update({ [`flags.${scope}.${key}`]: value });
  }

  class Actor extends Document {
    static TYPES = ["base", ...actorTypes];
    static async create(data, options) {
      if (!actorTypes.includes(data.type)) throw new Error(`${data.type} is no actor type.`);
      return create("Actor", data, options);
    }
    get items() {
      return collection(`Actor.${this.id}.Item`);
    }
    createEmbeddedDocuments = (name, list, options) =>
      Promise.all(list.map((data) => create(`Actor.${this.id}.${name}`, data, options)));
  }

  class User extends Document {
    get isSelf() {
      return this === currentUser();
    }
  }

  class ChatMessage extends Document {
    isContentVisible = true;
    static getSpeaker = () => ({ alias: currentUser().name });
    // As for a user whose chat is set to private rolls.
    static create = async (data, { rollMode = "gmroll", ...options } = {}) =>
      create("ChatMessage", { ...data, author: currentUser().id, rollMode }, options);
  }

  class Item extends Document {}
  class JournalEntry extends Document {}
  const classes = { Actor, ChatMessage, Item, JournalEntry, User };

  function apply({ path, action, data }) {
    const all = collection(path);
    if (action === "delete") return all.delete(data._id);
    if (action === "create" && all.has(data._id)) return new Error(`${data._id} already exists.`);
    if (action === "create") all.set(data._id, new classes[path.split(".").at(-1)]());
    const rolls = data.rolls?.map((roll) => Roll.fromJSON(JSON.stringify(roll)));
    return merge(all.get(data._id), { ...data, path, ...(rolls && { rolls }) });
  }

  return { classes, collection, apply };
}
