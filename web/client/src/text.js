// Text as the service reads it.

/** Trimmed and in NFC. `trim` has another idea of white space. @param {string} text */
export const cleanText = (text) =>
  (text.match(/\P{White_Space}(?:.*\P{White_Space})?/su)?.[0] ?? "").normalize("NFC");

/** In code points, as the service counts: `length` counts an emoji twice. @param {string} text @param {number} longest */
export const isLonger = (text, longest) => text.length > 2 * longest || [...text].length > longest;

/** Whether it could be a name, a label or a seed. @param {string} text @param {number} longest */
export const isClean = (text, longest) =>
  /^[^\p{Cc}\p{Cs}]+$/u.test(text) && !isLonger(text, longest);

/** A name less its case, spacing and invisible characters, so that Strauß is STRAUSS. @param {string} name */
export const nameKey = (name) =>
  name
    .normalize("NFKC")
    .replace(/[^ı]/gu, (letter) => letter.toLowerCase().toUpperCase())
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim();

/** A key or a name less its case, accents and punctuation. @param {string} name */
export const folded = (name) => nameKey(name.normalize("NFKD")).replace(/[^\p{L}\p{N}]/gu, "");
