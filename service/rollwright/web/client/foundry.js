// Turns a roll into the data that Foundry VTT's `Roll.fromData` takes.

/** @import { Die, Roll, Term } from "./types.js" */

/** Our `ro` is Foundry's `r`. A label's text stays as it is. @param {string} text */
const respelled = (text) =>
  text.replace(/\[[^\]]*\]|ro(?=[\d<>=])/g, (found) => (found === "ro" ? "r" : found));

/** @param {Term} term */
const isDice = ({ kind }) => kind === "DICE" || kind === "FATE_DICE";

/**
 * Parentheses and functions become their values. Their dice go in `dice`, to be shown all the same.
 * @param {Pick<Roll, "formula" | "total" | "terms">} roll
 */
export function toFoundryRoll({ formula, total, terms }) {
  return {
    class: "Roll",
    formula: respelled(formula),
    total,
    evaluated: true,
    options: {},
    dice: terms.filter((term) => term.depth > 0 && isDice(term)).map(toTerm),
    terms: terms.filter((term) => term.depth === 0).map(toTerm),
  };
}

/** @param {Term} term */
function toTerm(term) {
  const common = { options: term.label ? { flavor: term.label } : {}, evaluated: true };
  if (term.kind === "OPERATOR")
    return { class: "OperatorTerm", ...common, operator: term.operator };
  if (!isDice(term)) return { class: "NumericTerm", ...common, number: term.total };
  return {
    class: term.kind === "FATE_DICE" ? "FateDie" : "Die",
    ...common,
    number: term.number,
    faces: term.sides,
    modifiers: term.modifiers.map(respelled),
    results: term.dice.map((die) => toResult(die, term)),
  };
}

/** @param {Die} die @param {Term} term */
function toResult({ face, value, status, exploded }, { kind, modifiers }) {
  const result = kind === "FATE_DICE" ? face - 2 : face;
  const isCounted = status === "KEPT" && modifiers.some((modifier) => modifier.startsWith("cs"));
  return {
    result,
    active: status === "KEPT",
    ...(status === "DROPPED" && { discarded: true }),
    ...(status === "REROLLED" && { rerolled: true }),
    ...(exploded && { exploded }),
    ...(isCounted && { success: value === 1 }),
    ...((isCounted || value !== result) && { count: value }),
  };
}
