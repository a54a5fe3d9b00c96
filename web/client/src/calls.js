// One method for each of the API's fields. Every one is safe to retry.

import { fromGraphQL, RollwrightError } from "./errors.js";
import { randomKey } from "./random.js";
import { retrying } from "./retries.js";
import { ROUTES } from "./routes.js";

/** @import { CallOptions, Calls, FieldOptions } from "./types.js" */
/**
 * @typedef {{base: URL, headers: Record<string, string>, retries: number, timeout: number}} Connection
 */

/** @param {Connection} connection */
export function createCalls(connection) {
  const methods = Object.entries(ROUTES).map(([field, route]) => [
    field,
    call.bind(null, connection, route),
  ]);
  return {
    .../** @type {Calls} */ (Object.fromEntries(methods)),
    graphql: graphql.bind(null, connection),
  };
}

/**
 * @param {Connection} connection
 * @param {typeof ROUTES[string]} route
 * @param {Record<string, any>} [given]
 * @param {CallOptions & Partial<FieldOptions>} [options]
 */
async function call(connection, { method, path, drawn }, given = {}, { signal, fields } = {}) {
  const values = { ...given };
  if (drawn) values[drawn] ??= randomKey();
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => {
    const text = String(values[name] ?? "");
    // A URL would swallow these, and the call would reach another route.
    if (/^\.{0,2}$/.test(text))
      throw new RollwrightError("INVALID_INPUT", `Give a value for ${name}.`);
    delete values[name];
    return encodeURIComponent(text);
  });
  const url = new URL(filled, connection.base);
  if (fields?.length) url.searchParams.set("fields", [fields].flat().join(","));
  if (method === "GET") {
    for (const [name, value] of Object.entries(values)) {
      for (const item of [value ?? []].flat()) url.searchParams.append(name, item);
    }
  }
  return retrying(
    () => send(connection, url, method === "GET" ? null : values, signal),
    connection.retries,
    signal,
  );
}

/**
 * Runs any operation, and gives its `data`. A mutation is tried once, as it may lack a request key.
 * @param {Connection} connection
 * @param {string} query
 * @param {Record<string, unknown>} [variables]
 * @param {CallOptions} [options]
 * @returns {Promise<any>}
 */
function graphql(connection, query, variables = {}, { signal } = {}) {
  const attempt = async () => {
    const answer = await send(
      connection,
      new URL("graphql", connection.base),
      { query, variables },
      signal,
    );
    return answer.data;
  };
  return retrying(attempt, /\bmutation\b/.test(query) ? 0 : connection.retries, signal);
}

/** @param {Connection} connection @param {URL} url @param {object | null} body @param {AbortSignal} [signal] */
async function send({ headers, timeout }, url, body, signal) {
  const request = {
    method: body ? "POST" : "GET",
    headers: body ? { "content-type": "application/json", ...headers } : headers,
    body: body && JSON.stringify(body),
    signal: signal
      ? AbortSignal.any([signal, AbortSignal.timeout(timeout)])
      : AbortSignal.timeout(timeout),
  };
  let response, text;
  try {
    response = await fetch(url, request);
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw new RollwrightError(
      "NETWORK",
      `${url.host} does not answer. Check the connection, and try again.`,
    );
  }
  return readAnswer(response, text);
}

/** @param {Response} response @param {string} text */
function readAnswer({ ok, status, headers }, text) {
  const http = { status, retryAfter: Number(headers.get("retry-after")) || 0 };
  let answer;
  try {
    answer = JSON.parse(text);
  } catch {
    answer = null;
  }
  if (answer?.errors?.length) throw fromGraphQL(answer.errors[0], http);
  if (ok && answer) return answer;
  if (answer?.code && answer.detail)
    throw new RollwrightError(answer.code, answer.detail, { ...http, details: answer });
  throw new RollwrightError(
    "HTTP",
    `Something other than Rollwright answered, with status ${status}.`,
    http,
  );
}
