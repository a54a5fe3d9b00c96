// From a library, since a page on plain HTTP has no `crypto.subtle`.

import { hmac as keyedHash } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** SHA-256, in hex. @param {string} text */
export const hashOf = (text) => bytesToHex(sha256(utf8ToBytes(text)));

/** HMAC-SHA256. @param {string} key @param {string} message */
export const hmac = (key, message) => keyedHash(sha256, utf8ToBytes(key), utf8ToBytes(message));

/** @param {string} key @param {string} message */
export const hexHmac = (key, message) => bytesToHex(hmac(key, message));
