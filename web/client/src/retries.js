import { isRetryable } from "./errors.js";

const FIRST_WAIT = 250;
const MAX_WAIT = 30_000;

/**
 * Grows with each failure, with jitter so that clients do not come back together.
 * @param {number} failures
 */
export const backoff = (failures) =>
  Math.min(MAX_WAIT, FIRST_WAIT * 2 ** failures) * (0.5 + Math.random() / 2);

/**
 * Ends early if the signal aborts.
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(end, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", end);
    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    }
  });
}

/**
 * @template T
 * @param {() => Promise<T>} attempt
 * @param {number} retries
 * @param {AbortSignal} [signal]
 */
export async function retrying(attempt, retries, signal) {
  for (let failures = 0; ; failures++) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!isRetryable(error) || failures >= retries || 1000 * error.retryAfter > MAX_WAIT)
        throw error;
      await pause(1000 * error.retryAfter + backoff(failures), signal);
    }
  }
}
