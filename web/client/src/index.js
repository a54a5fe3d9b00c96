// Rollwright's JavaScript client, for browsers and Node.js.

import { createCalls } from "./calls.js";
import { followRoom } from "./feed.js";
import { RoomClient } from "./room/client.js";

export { hasCode, RollwrightError } from "./errors.js";
export { toFoundryRoll } from "./foundry.js";
export { randomKey } from "./random.js";
export { readReceipt } from "./receipts.js";
export { backoff, pause } from "./retries.js";
export { roll } from "./roller.js";
export { verifyTranscript } from "./verifier/verifier.js";

/** @import { RoomOptions } from "./room/connection.js" */
/** @import { RoomView, WatchOptions } from "./room/watch.js" */
/** @import { KeyValueStorage } from "./storage.js" */
/** @import { Calls } from "./types.js" */
/** @import { Verdict } from "./verifier/verifier.js" */
/**
 * @typedef {object} ClientOptions
 * @property {string | URL} [url] The service's address; by default where this module came from.
 * @property {Record<string, string>} [headers] Sent with each HTTP call, as for a gateway.
 * @property {number} [retries] Further tries after a retryable failure; 4 by default.
 * @property {number} [timeout] Milliseconds that one try may take; 15,000 by default.
 * @property {KeyValueStorage} [storage] Keeps rooms' keys and unanswered rolls, which are secret.
 * @property {KeyValueStorage} [heads] Keeps rooms' heads, which are not; by default `storage`.
 *
 * @typedef {ReturnType<typeof createClient>} Client
 */

/** @param {ClientOptions} [options] */
export function createClient({
  url,
  headers = {},
  retries = 4,
  timeout = 15_000,
  storage,
  heads = storage,
} = {}) {
  // Not `new URL(".", import.meta.url)`, which bundlers take for an asset.
  const base = new URL(
    url ?? import.meta.url.replace(/[^/]*([?#].*)?$/, ""),
    globalThis.location?.href,
  );
  if (!/^https?:$/.test(base.protocol))
    throw new TypeError('Give createClient the service\'s address, as `url: "https://…"`.');
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  const calls = createCalls({ base, headers, retries, timeout });
  const service = { calls, follow: followRoom.bind(null, base, calls), storage, heads };
  /** @param {string} id @param {RoomOptions} [options] */
  const connectRoom = (id, options) => new RoomClient(service, id, options);
  return {
    ...calls,
    followRoom: service.follow,
    connectRoom,
    /** @param {Parameters<Calls["openRoom"]>[0]} rules */
    createRoom: (rules) => RoomClient.create(service, rules),
    /** @param {string} id */
    verifyRoom: (id) => connectRoom(id).refresh(),
    /** @param {string} id @param {(verdict: Verdict, view: RoomView) => void} onChange @param {WatchOptions} [options] */
    watchRoom: (id, onChange, options) =>
      connectRoom(id).watch((view) => onChange(view.verdict, view), options),
  };
}
