import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

/** 128 random bits, for a request key, a seed or entropy. Plain HTTP has no `randomUUID`. */
export const randomKey = () => bytesToHex(randomBytes(16));
