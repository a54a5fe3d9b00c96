// A mock of Foundry VTT 13, written from the declarations of fvtt-types. It loads the module from
// modules/rollwright, as its manifest says. The query names the user and the game system.

import { Roll, terms } from "./foundry-dice.js";
import { documents, getProperty } from "./foundry-documents.js";
import { followLog } from "./log.js";

const query = new URLSearchParams(location.search);
const system = query.get("system");
const manifest = await (await fetch("modules/rollwright/module.json")).json();
const element = (tag, values) => Object.assign(document.createElement(tag), values);

const hooks = new Map();
const on = (name, listener) => hooks.set(name, [...(hooks.get(name) ?? []), listener]);
const call = (name, ...values) =>
  (hooks.get(name) ?? []).every((each) => each(...values) !== false);

const currentUser = () => collection("User").get(query.get("user"));
const types = system === "dnd5e" ? ["npc", "character"] : ["hero", "monster"];
const { classes, collection, apply } = documents((message) => send(message), currentUser, types);
const users = collection("User");
Object.defineProperty(users, "activeGM", {
  get: () => users.find((user) => user.isGM && user.active),
});

const [registered, stored] = [new Map(), new Map()];
const settings = {
  register: (module, key, config) => registered.set(`${module}.${key}`, config),
  get: (module, key) =>
    stored.get(`${module}.${key}`) ?? registered.get(`${module}.${key}`).default,
  async set(module, key, value) {
    if (!currentUser().isGM) throw new Error("A player may not change a world's setting.");
    await send({ setting: `${module}.${key}`, value });
  },
};

const replies = new Map();
classes.User.prototype.query = function (name, data) {
  const id = Math.random();
  send({ to: this.id, name, data, id });
  return new Promise((resolve) => replies.set(id, resolve));
};

async function answer({ to, name, data, id }) {
  if (to === currentUser().id) send({ replyTo: id, value: await CONFIG.queries[name](data) });
}

function showMessage(message) {
  const rolls = message.rolls?.map(({ formula, total }) => `${formula} → ${total}`) ?? [];
  const html = element("li", {
    innerHTML: `<p class="flavor-text">${message.flavor ?? ""}</p><div>${message.content ?? ""}</div>`,
  });
  html.append(...rolls.map((textContent) => element("p", { className: "dice-roll", textContent })));
  call("renderChatMessageHTML", message, html, {});
  document.querySelector("#chat").append(html);
}

let isReady = false;
const send = await followLog((message) => {
  if (message.setting) {
    const isChanged = stored.get(message.setting) !== message.value;
    stored.set(message.setting, message.value);
    if (isReady && isChanged) registered.get(message.setting).onChange?.(message.value);
  } else if (message.path) {
    const result = apply(message);
    if (isReady && result instanceof classes.ChatMessage) showMessage(result);
    return result;
  } else if (isReady) {
    message.to ? answer(message) : replies.get(message.replyTo)?.(message.value);
  }
});

class ApplicationV2 {
  content = element("section", { className: "window-content" });
  get rendered() {
    return Boolean(this.element?.isConnected);
  }
  async render({ force }) {
    if (!force && !this.rendered) return;
    this.element ??= element("div", { id: this.constructor.DEFAULT_OPTIONS.id });
    this._replaceHTML(await this._renderHTML({}, {}), this.content, {});
    this.element.append(this.content);
    document.body.append(this.element);
  }
  close = async () => this.element?.remove();
  maximize = async () => undefined;
  bringToFront = () => undefined;
}

/** Resolves with what the pressed button gives, or with null if the dialog is dismissed. */
function dialog(content, buttons) {
  const shown = element("dialog", { open: true, innerHTML: `<form>${content}</form>` });
  document.body.append(shown);
  return new Promise((resolve) => {
    for (const [textContent, result] of Object.entries({ ...buttons, Close: () => null })) {
      const onclick = () => {
        resolve(result(shown.firstChild));
        shown.remove();
      };
      shown.append(element("button", { textContent, onclick }));
    }
  });
}

const DialogV2 = {
  confirm: ({ content }) => dialog(content, { Yes: () => true, No: () => false }),
  input: ({ content, ok }) =>
    dialog(content, { [ok.label]: (form) => Object.fromEntries(new FormData(form)) }),
};

const fullKeys = (text) =>
  Object.fromEntries(
    text.split(/\s+/).map((pair) => [pair.slice(0, 3), { fullKey: pair.split(":").at(-1) }]),
  );
const DND5E = {
  abilities: fullKeys("strength dexterity constitution intelligence wisdom charisma"),
  skills: fullKeys(`acrobatics animalHandling arcana athletics deception history insight
    itm:intimidation investigation medicine nature prc:perception prf:performance persuasion
    religion slt:sleightOfHand stealth survival`),
};

const CONFIG = { queries: {}, ...(system === "dnd5e" && { DND5E }) };
const escapeHTML = (text) => text.replace(/[&<>"']/g, (found) => `&#${found.charCodeAt(0)};`);
const notify = (innerHTML) =>
  document.querySelector("#notifications").append(element("li", { innerHTML }));

Object.assign(globalThis, classes, {
  Roll,
  CONFIG,
  Hooks: { on, once: on },
  CONST: { BASE_DOCUMENT_TYPE: "base", DOCUMENT_OWNERSHIP_LEVELS: { OWNER: 3 } },
  ui: { notifications: { notify } },
  foundry: {
    applications: { api: { ApplicationV2, DialogV2 } },
    dice: { terms },
    utils: { escapeHTML, getProperty },
  },
  game: {
    user: currentUser(),
    users,
    settings,
    system: { id: system },
    modules: new Map([[manifest.id, manifest]]),
    actors: collection("Actor"),
    journal: collection("JournalEntry"),
    messages: collection("ChatMessage"),
  },
});

const folder = `./modules/${manifest.id}/`;
for (const name of manifest.styles)
  document.head.append(element("link", { rel: "stylesheet", href: folder + name }));
for (const name of manifest.esmodules) await import(folder + name);
call("init");
call("renderActorDirectory", {}, document.querySelector("#actors"));
collection("ChatMessage").contents.forEach(showMessage);
isReady = true;
call("ready");

const chat = document.querySelector("input");
chat.disabled = false;
chat.form.onsubmit = (event) => {
  event.preventDefault();
  if (call("chatMessage", {}, chat.value, {})) classes.ChatMessage.create({ content: chat.value });
  chat.value = "";
};
