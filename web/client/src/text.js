// Text as the service reads it.

/** Trimmed and in NFC. `trim` has another idea of white space. @param {string} text */
export const cleanText = (text) =>
  (text.match(/\P{White_Space}(?:.*\P{White_Space})?/su)?.[0] ?? "").normalize("NFC");
