// SHA-256 (FIPS 180-4) and HMAC (RFC 2104). A page on plain HTTP has no `crypto.subtle`.

const BLOCK = 64;

/** @type {number[]} */
const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) {
  if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
}
const fractionBits = (/** @type {number} */ root) => (root % 1) * 2 ** 32;
const INITIAL = Uint32Array.from(PRIMES.slice(0, 8), (prime) => fractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = Uint32Array.from(PRIMES, (prime) => fractionBits(Math.cbrt(prime)));

/** @param {number} word @param {number} bits */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / BLOCK) * BLOCK);
  const view = new DataView(padded.buffer);
  padded.set(message);
  padded[message.length] = 0x80;
  view.setBigUint64(padded.length - 8, BigInt(8 * message.length));
  const state = INITIAL.slice();
  for (let start = 0; start < padded.length; start += BLOCK) compress(state, view, start);
  state.forEach((word, index) => view.setUint32(4 * index, word));
  return padded.slice(0, 32);
}

/** @param {Uint32Array} state @param {DataView} message @param {number} start */
function compress(state, message, start) {
  const words = new Uint32Array(64);
  let [a, b, c, d, e, f, g, h] = state;
  for (let round = 0; round < 64; round++) {
    if (round < 16) {
      words[round] = message.getUint32(start + 4 * round);
    } else {
      const far = words[round - 15];
      const near = words[round - 2];
      const farMix = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
      const nearMix = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
      words[round] = words[round - 16] + farMix + words[round - 7] + nearMix;
    }
    const choice = (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g));
    const majority = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    const sum = h + choice + ROUND_CONSTANTS[round] + words[round];
    [h, g, f, e, d, c, b, a] = [g, f, e, (d + sum) | 0, c, b, a, (sum + majority) | 0];
  }
  [a, b, c, d, e, f, g, h].forEach((word, index) => (state[index] += word));
}

/** @param {string} key @param {string} message */
export function hmac(key, message) {
  const bytes = utf8(key);
  const block = new Uint8Array(BLOCK);
  block.set(bytes.length > BLOCK ? sha256(bytes) : bytes);
  /** @param {number} pad @param {Uint8Array} rest */
  const keyed = (pad, rest) =>
    sha256(Uint8Array.from([...block.map((byte) => byte ^ pad), ...rest]));
  return keyed(0x5c, keyed(0x36, utf8(message)));
}
