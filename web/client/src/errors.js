const RETRYABLE_CODES = ["NETWORK", "STORE_UNAVAILABLE", "OVERLOADED"];
const RETRYABLE_STATUSES = [429, 502, 503, 504];

/** A refusal by the service, or a failure to reach it. */
export class RollwrightError extends Error {
  /**
   * @param {string} code The service's code; `NETWORK` for no answer, `HTTP` for a proxy's.
   * @param {string} message
   * @param {{status?: number, details?: Record<string, unknown>, retryAfter?: number}} [more]
   */
  constructor(code, message, { status = 0, details = {}, retryAfter = 0 } = {}) {
    super(message);
    this.name = "RollwrightError";
    this.code = code;
    this.status = status;
    this.details = details;
    /** The seconds that the server asked callers to wait. */
    this.retryAfter = retryAfter;
    /** Whether the same call may succeed later. */
    this.isPassing = RETRYABLE_CODES.includes(code) || RETRYABLE_STATUSES.includes(status);
  }
}

/** @param {unknown} error @returns {error is RollwrightError} */
export const isRetryable = (error) => error instanceof RollwrightError && error.isPassing;

/**
 * @param {{message: string, extensions?: Record<string, any>}} error As GraphQL reports it.
 * @param {{status?: number, retryAfter?: number}} [http]
 */
export function fromGraphQL({ message, extensions = {} }, http) {
  return new RollwrightError(extensions.code ?? "INTERNAL", message, {
    ...http,
    details: extensions,
  });
}

/** @param {string} what */
export const newerVersion = (what) =>
  new RollwrightError(
    "NEWER_VERSION",
    `This ${what} was made by a newer version of Rollwright. Upgrade the client to read it.`,
  );

/** Whether it is a RollwrightError with one of these codes. @param {unknown} error @param {string[]} codes */
export const hasCode = (error, ...codes) =>
  error instanceof RollwrightError && codes.includes(error.code);
