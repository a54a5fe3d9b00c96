// Reads a receipt: `r1`, then base64url of MessagePack `[origin, steps]` and a CRC-32.

/** Throws if it is damaged. @param {string} receipt */
export function readReceipt(receipt) {
  if (!/^r1[\w-]+$/.test(receipt)) throw new RangeError("not a receipt");
  const text = atob(receipt.slice(2).replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  const payload = bytes.slice(0, -4);
  if (crc32(payload) !== new DataView(bytes.buffer).getUint32(payload.length))
    throw new RangeError("damaged");
  const [origin, steps] = unpack(payload);
  const [system, revision, attributes, method, options, formula, seed, seat, bought] = origin;
  return { system, revision, attributes, method, options, formula, seed, seat, bought, steps };
}

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}

/**
 * The part of MessagePack that receipts use. A map comes back as a flat list.
 * @param {Uint8Array} bytes
 */
function unpack(bytes) {
  let index = 0;

  /** @param {number} count */
  function take(count) {
    if (index + count > bytes.length) throw new RangeError("cut short");
    return bytes.subarray(index, (index += count));
  }
  const unsigned = (/** @type {number} */ width) =>
    take(width).reduce((sum, byte) => 256 * sum + byte, 0);
  const signed = (/** @type {number} */ width) =>
    Number(BigInt.asIntN(8 * width, BigInt(unsigned(width))));
  const text = (/** @type {number} */ length) => new TextDecoder().decode(take(length));
  const list = (/** @type {number} */ length) => Array.from({ length }, value);

  /** @returns {any} */
  function value() {
    const tag = unsigned(1);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return list(2 * (tag - 0x80));
    if (tag < 0xa0) return list(tag - 0x90);
    if (tag < 0xc0) return text(tag - 0xa0);
    if (tag >= 0xe0) return tag - 0x100;
    if (tag === 0xc0) return null;
    if (tag >= 0xcc && tag <= 0xce) return unsigned(2 ** (tag - 0xcc));
    if (tag >= 0xd0 && tag <= 0xd2) return signed(2 ** (tag - 0xd0));
    if (tag === 0xd9 || tag === 0xda) return text(unsigned(tag - 0xd8));
    if (tag === 0xdc) return list(unsigned(2));
    if (tag === 0xde) return list(2 * unsigned(2));
    throw new RangeError("unknown type");
  }

  return value();
}
