// Calls to the service, as components use them.

import { signal, useSignal } from "@preact/signals";
import { type CallOptions, createClient, RollwrightError } from "@rollwright/client";
import { useLayoutEffect } from "preact/hooks";
import { SERVICE } from "./address";
import { CACHE, read, write } from "./storage";

export const client = createClient({ url: SERVICE, retries: 2 });

/** Has every cache on the way ask the server, so that a changed pack shows at once. */
export const freshClient = createClient({
  url: SERVICE,
  retries: 1,
  headers: { "cache-control": "max-age=0" },
});

const ROLLS = ["rolls", "discardedRolls", "history.rolls", "choices.rolls", "rolledValues.roll"];

/**
 * Leaves out the `terms` of a character's rolls, which repeat its dice and are never drawn.
 * `path` leads to the character in the answer, whose type stays whole.
 */
export const withoutTerms = (path = "") =>
  ({ fields: ROLLS.map((each) => `-${path}${each}.terms`) }) as CallOptions;

/** Raised to run every query again, as on a return to the tab or to the network. */
export const refetches = signal(0);
for (const name of ["online", "visibilitychange"])
  addEventListener(name, () => {
    if (!document.hidden) refetches.value++;
  });

export const isRetryable = (error: unknown) => error instanceof RollwrightError && error.isPassing;

/** A refusal's sentences. Any other error is a bug, and is thrown on. */
export function reasonsOf(error: unknown): string[] {
  if (!(error instanceof RollwrightError)) throw error;
  return (error.details.violations as string[] | undefined) ?? [error.message];
}

export interface Query<T> {
  /** While loading, the value for the previous input. */
  value?: T;
  error?: unknown;
  isLoading: boolean;
}

/** Fetches whenever `input` changes, after `delay` ms for all but the first. */
export function useQuery<T>(input: unknown, fetchValue: () => Promise<T>, delay = 0): Query<T> {
  const last = useSignal<{ key?: string; value?: T; error?: unknown }>({});
  const key = JSON.stringify(input);
  useLayoutEffect(() => {
    let isWanted = true;
    const settle = (result: object) => {
      if (isWanted) last.value = { key, ...result };
    };
    const timer = setTimeout(
      () =>
        fetchValue().then(
          (value) => settle({ value }),
          (error) => settle({ error }),
        ),
      last.value.key ? delay : 0,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, refetches.value]);
  const isLoading = last.value.key !== key;
  return { value: last.value.value, error: isLoading ? undefined : last.value.error, isLoading };
}

/** Gives the browser's copy at once, offline too, and replaces it with the server's answer. */
export function useCachedQuery<T>(
  name: string | undefined,
  fetchValue: () => Promise<T>,
): Query<T> {
  const { error, isLoading } = useQuery([name], async () => {
    if (name) write(CACHE + name, await fetchValue());
  });
  const isRefused = error !== undefined && !isRetryable(error);
  return { value: name && !isRefused ? read<T>(CACHE + name) : undefined, error, isLoading };
}
