// Rollwright's JavaScript client. It needs no build step, and works from any origin.

import { createCalls } from "./calls.js";
import { followRoom } from "./feed.js";
import { verifyRoom, watchRoom } from "./witness.js";

export { RollwrightError } from "./errors.js";
export { toFoundryRoll } from "./foundry.js";
export { randomKey } from "./random.js";
export { readReceipt } from "./receipts.js";
export { backoff, pause } from "./retries.js";
export { roll } from "./roller.js";
export { verifyTranscript } from "./verifier.js";

/**
 * @typedef {object} ClientOptions
 * @property {string | URL} [url] The service's address; by default where this module came from.
 * @property {Record<string, string>} [headers] Sent with each HTTP call, as for a gateway.
 * @property {number} [retries] Further tries after a retryable failure; 4 by default.
 * @property {number} [timeout] Milliseconds that one try may take; 15,000 by default.
 * @property {import("./witness.js").Heads} [heads] Where rooms' heads are remembered.
 */

/** @param {ClientOptions} [options] */
export function createClient({ url, headers = {}, retries = 4, timeout = 15_000, heads } = {}) {
  // Not `new URL(".", import.meta.url)`, which bundlers take for an asset.
  const base = new URL(
    url ?? import.meta.url.replace(/[^/]*([?#].*)?$/, ""),
    globalThis.location?.href,
  );
  if (!/^https?:$/.test(base.protocol))
    throw new TypeError('Give createClient the service\'s address, as `url: "https://…"`.');
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  const calls = createCalls({ base, headers, retries, timeout });
  const follow = followRoom.bind(null, base, calls);
  return {
    ...calls,
    followRoom: follow,
    verifyRoom: verifyRoom.bind(null, calls, heads),
    watchRoom: watchRoom.bind(null, calls, follow, heads),
  };
}
