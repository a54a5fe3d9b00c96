// Labelled controls, and forms that show a refusal beside the input that caused it.

import { RollwrightError } from "../client.js";
import { announce, fill, html } from "./dom.js";

const { button, div, input, label, option, span } = html;

export const field = (name, control, hint) =>
  label({ class: "field" }, span(name), control, hint && html.small(hint));

export const textInput = (attributes = {}) =>
  input({ type: "text", autocomplete: "off", ...attributes });
export const codeInput = (attributes) =>
  textInput({ autocapitalize: "none", spellcheck: "false", ...attributes });
export const numberInput = (attributes) => input({ type: "number", step: 1, ...attributes });

/** `choices` are `[value, text]`. */
export function select(choices, chosen, attributes = {}) {
  return html.select(
    attributes,
    choices.map(([value, text]) => option({ value, selected: value === chosen }, text)),
  );
}

export const named = (items) => items.map(({ key, name }) => [key, name]);

export const tick = (name, control, hint) =>
  label({ class: "tick" }, control, span(name, hint && html.small(hint)));

/** Checkboxes for items with a key and a name. */
export function ticks(items, chosenKeys = []) {
  const boxes = items.map(({ key }) =>
    input({ type: "checkbox", value: key, checked: chosenKeys.includes(key) }),
  );
  return {
    elements: items.map((item, index) => tick(item.name, boxes[index], item.description)),
    keys: () => boxes.filter((box) => box.checked).map((box) => box.value),
  };
}

let lists = 0;

/** The list to put beside the control. `ideas` is asked afresh on each focus. */
export function suggest(control, ideas) {
  const list = html.datalist({ id: `ideas-${++lists}` });
  control.setAttribute("list", list.id);
  control.addEventListener("focus", () =>
    fill(
      list,
      ideas().map((value) => option({ value })),
    ),
  );
  return list;
}

export function refusal(error) {
  if (!(error instanceof RollwrightError)) throw error;
  return (error.details.violations ?? [error.message]).map((text) => html.p(text));
}

const valuesOf = (element) => JSON.stringify([...element.elements].map(({ value }) => value));
const savedForms = new WeakMap();

/** A form whose values are part of a character, and count only once saved. */
export function savingForm(verb, save, content) {
  async function submit() {
    const values = valuesOf(element);
    await save();
    savedForms.set(element, { verb, values });
  }
  const element = form(verb, submit, content, { isQuiet: true });
  savedForms.set(element, { verb, values: valuesOf(element) });
  return element;
}

/** The buttons still to be pressed, of the saving forms in a container. */
export const unsavedIn = (container) =>
  [...container.querySelectorAll("form")].flatMap((element) => {
    const saved = savedForms.get(element);
    return saved && saved.values !== valuesOf(element) ? [saved.verb] : [];
  });

/** Ignores a second submission while the first is under way, without taking the focus away. */
export function form(verb, submit, content = [], { isQuiet = false, name } = {}) {
  const problem = div({ class: "problem", role: "alert" });
  const element = html.form(
    { class: "stack", onsubmit },
    content,
    problem,
    button({ class: isQuiet ? "quiet" : "primary", "aria-label": name }, verb),
  );
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(problem);
    try {
      await submit();
    } catch (error) {
      fill(problem, refusal(error));
    } finally {
      element.ariaBusy = null;
    }
  }
  return element;
}

export const action = (text, onclick, name) =>
  button({ type: "button", class: "quiet", onclick, "aria-label": name }, text);

export function copyButton(text, content, name) {
  async function copy({ currentTarget }) {
    const isCopied = await navigator.clipboard?.writeText(content()).then(
      () => true,
      () => false,
    );
    announce(isCopied || copyBySelecting(content()) ? "Copied." : "The browser refused to copy.");
    currentTarget.focus();
  }
  return action(text, copy, name);
}

/** Plain HTTP has no clipboard API. */
function copyBySelecting(text) {
  const area = html.textarea({ class: "unseen", readonly: true }, text);
  document.body.append(area);
  area.select();
  const isCopied = document.execCommand("copy");
  area.remove();
  return isCopied;
}
