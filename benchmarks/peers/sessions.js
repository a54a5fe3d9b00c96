// Sessions in Redis, stored as Rollwright stores them.
import { hash, randomFillSync } from "node:crypto";
import { Redis } from "ioredis";
import { pack, unpack } from "msgpackr";
import { Character } from "./characters.js";
import { refusal } from "./games.js";
import { store } from "./options.js";

const PREFIX = "rollwright:1:session:";
const TTL_SECONDS = 30 * 86400;
const KEY_BYTES = 16;
const NOTHING = Buffer.alloc(0);

const redis = new Redis(store, { enableAutoPipelining: true });
redis.defineCommand("createLog", {
  numberOfKeys: 1,
  lua: `if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
    redis.call('RPUSH', KEYS[1], ARGV[1])
    redis.call('EXPIRE', KEYS[1], ARGV[2])
    return 1`,
});

// Random bytes are drawn in bulk, as crypto.randomUUID does.
const pool = Buffer.alloc(256 * KEY_BYTES);
let used = pool.length;

export function randomKey() {
  if (used === pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  used += KEY_BYTES;
  return pool.toString("hex", used - KEY_BYTES, used);
}

function session(id, version, expires, character) {
  return { id, version, expiresAt: new Date(1000 * expires).toISOString(), character };
}

export async function startSession(character) {
  const id = randomKey();
  const editKey = randomKey();
  const expires = Math.floor(Date.now() / 1000) + TTL_SECONDS;
  const keyHash = Buffer.from(hash("sha256", editKey).slice(0, 2 * KEY_BYTES), "hex");
  const opened = pack([1, expires, character.origin, [], keyHash, NOTHING, NOTHING]);
  const entry = Buffer.concat([Buffer.from(id, "hex"), opened]);
  if (!(await redis.createLog(PREFIX + id, entry, TTL_SECONDS))) {
    throw refusal("CONFLICT", "The session exists.");
  }
  return { editKey, session: session(id, 1, expires, character) };
}

export async function readSession(id) {
  const entries = /^[0-9a-f]{32}$/.test(id) ? await redis.lrangeBuffer(PREFIX + id, 0, -1) : [];
  if (!entries.length) throw refusal("NOT_FOUND", "There is no such session.");
  const [, expires, origin] = unpack(entries[0].subarray(KEY_BYTES));
  return session(id, entries.length, expires, new Character(origin));
}
