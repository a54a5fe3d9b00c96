// Compares untrusted data with the shape that this version knows.

/**
 * A test; a set of known words; a list, as `[item]`; or an object's members, where `name?` may be
 * absent.
 * @typedef {((value: any) => boolean) | Set<string> | {[name: string]: Shape} | unknown[]} Shape
 */

export const isInteger = Number.isSafeInteger;
export const isString = (/** @type {unknown} */ value) => typeof value === "string";
export const isBoolean = (/** @type {unknown} */ value) => typeof value === "boolean";

/**
 * Each place where the value departs from the shape. What is unknown may be of a newer version.
 * @param {any} value
 * @param {Shape} shape
 * @param {string} path
 * @returns {Generator<{path: string, isUnknown: boolean}>}
 */
export function* mismatches(value, shape, path = "") {
  if (typeof shape === "function") {
    if (!shape(value)) yield { path, isUnknown: false };
  } else if (shape instanceof Set) {
    if (!shape.has(value)) yield { path, isUnknown: isString(value) };
  } else if (!value || typeof value !== "object" || Array.isArray(value) !== Array.isArray(shape)) {
    yield { path, isUnknown: false };
  } else if (Array.isArray(shape)) {
    for (const item of value) yield* mismatches(item, /** @type {Shape} */ (shape[0]), path);
  } else {
    const inner = (/** @type {string} */ name) => (path ? `${path}.${name}` : name);
    for (const [name, member] of Object.entries(value)) {
      if (member == null) continue;
      const known = [name, `${name}?`].find((key) => Object.hasOwn(shape, key));
      if (known && !name.endsWith("?")) yield* mismatches(member, shape[known], inner(name));
      else yield { path: inner(name), isUnknown: true };
    }
    for (const name in shape) {
      if (!name.endsWith("?") && value[name] == null) yield { path: inner(name), isUnknown: false };
    }
  }
}

/** Rooms and receipts both hold these. @type {Shape} */
export const SET_RULES = {
  formula: isString,
  "formulas?": [{ attribute: isString, formula: isString }],
  "rolls?": isInteger,
  "minTotal?": isInteger,
  "maxTotal?": isInteger,
  "swaps?": isInteger,
};
