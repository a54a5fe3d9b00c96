// Turns a roll into the data that Foundry VTT's `Roll.fromData` takes.

/** @import { Die, Roll, Term } from "./types.js" */

/** Our `ro` is Foundry's `r`, and `d(66)` is `d66`. A label stays as it is. @param {string} text */
const respelled = (text) =>
  text.replace(/\[[^\]]*\]|ro(?=[\d<>=])|d\((\d+)\)/g, (found, sides) =>
    found === "ro" ? "r" : sides ? `d${sides}` : found,
  );

/** @param {Term} term */
const isDice = ({ kind }) => kind === "DICE" || kind === "FATE_DICE";

/** Whether Foundry lacks the term's notation, or would read it otherwise. @param {Term} term */
function isForeign({ kind, function: name, modifiers }) {
  const text = modifiers.join(" ");
  return (
    name === "if" ||
    // It has no compounding and no negative target, and reads `kh0` as `kh1`.
    /!!|-|[kd][hl]0/.test(text) ||
    // After a clamp, its modifiers still judge the face.
    /m(?:in|ax).* (?:[rxcm]|df)/.test(text) ||
    (kind === "FATE_DICE" && /[xcm]|df/.test(text))
  );
}

/**
 * Parentheses, functions and groups become their values, and so do dice that Foundry cannot say.
 * Their dice go in `dice`, to be shown all the same. Foundry parses `formula`, so that too has a
 * value in place of each term that it could not read.
 * @param {Pick<Roll, "total" | "terms"> & Partial<Pick<Roll, "caption">>} roll
 */
export function toFoundryRoll({ total, terms, caption }) {
  const isWhole = (/** @type {Term} */ term) => !term.depth && !isForeign(term);
  return {
    class: "Roll",
    formula: formulaOf(terms),
    total,
    evaluated: true,
    options: caption ? { flavor: caption } : {},
    dice: terms.filter((term) => term.dice.length && !isWhole(term)).map(toDice),
    terms: terms
      .filter((term) => !term.depth)
      .map((term) => (isDice(term) && isWhole(term) ? toDice(term) : toOther(term))),
  };
}

/** @param {Term[]} terms */
function formulaOf(terms) {
  const starts = terms.flatMap((term, index) => (term.depth ? [] : [index]));
  const parts = starts.map((start, place) => {
    const { kind, text, total, label } = terms[start];
    if (kind === "OPERATOR") {
      const isSign = !place || terms[starts[place - 1]].kind === "OPERATOR";
      return isSign ? text : ` ${text} `;
    }
    if (!terms.slice(start, starts[place + 1]).some(isForeign)) return respelled(text);
    return (Number(total) < 0 ? `(${total})` : total) + (label ? `[${label}]` : "");
  });
  return parts.join("");
}

/** @param {Term} term */
const common = ({ label }) => ({ options: label ? { flavor: label } : {}, evaluated: true });

/** @param {Term} term */
function toOther(term) {
  return term.kind === "OPERATOR"
    ? { class: "OperatorTerm", ...common(term), operator: term.operator }
    : { class: "NumericTerm", ...common(term), number: term.total };
}

/** @param {Term} term */
function toDice(term) {
  return {
    class: term.kind === "FATE_DICE" ? "FateDie" : "Die",
    ...common(term),
    number: term.number,
    faces: term.sides,
    modifiers: isForeign(term) ? [] : term.modifiers.map(respelled),
    results: term.dice.map((die) => toResult(die, term)),
  };
}

/** @param {Die} die @param {Term} term */
function toResult({ face, value, status, exploded }, { kind, modifiers }) {
  const result = kind === "FATE_DICE" ? face - 2 : face;
  const has = (/** @type {string} */ word) =>
    status === "KEPT" && modifiers.some((modifier) => modifier.startsWith(word));
  const isDeducted = has("df") && value === -1;
  return {
    result,
    active: status === "KEPT",
    ...(status === "DROPPED" && { discarded: true }),
    ...(status === "REROLLED" && { rerolled: true }),
    ...(exploded && { exploded }),
    ...(has("cs") && !isDeducted && { success: value === 1 }),
    ...((has("cf") || isDeducted) && { failure: value !== 0 }),
    ...((has("cs") || has("cf") || value !== result) && { count: value }),
  };
}
