/** @param {Uint8Array} bytes */
export const hex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** 128 random bits, for a request key, a seed or entropy. Plain HTTP has no `randomUUID`. */
export const randomKey = () => hex(crypto.getRandomValues(new Uint8Array(16)));
