// Calls to the service, as components use them.

import { signal, useSignal } from "@preact/signals";
import { createClient, RollwrightError } from "@rollwright/client";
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

/** Counts returns to the tab or to the network, after which answers may be out of date. */
export const returns = signal(0);
for (const name of ["online", "visibilitychange"])
  addEventListener(name, () => {
    if (!document.hidden) returns.value++;
  });

export const isRetryable = (error: unknown) => error instanceof RollwrightError && error.isPassing;

export const hasCode = (error: unknown, code: string) =>
  error instanceof RollwrightError && error.code === code;

/** A refusal's sentences. Any other error is a bug, and is thrown on. */
export function reasonsOf(error: unknown): string[] {
  if (!(error instanceof RollwrightError)) throw error;
  return (error.details.violations as string[] | undefined) ?? [error.message];
}

export interface Answer<T> {
  /** While loading, the answer to the question before. */
  value?: T;
  error?: unknown;
  isLoading: boolean;
}

/** Asks whenever `question` changes, after `delay` ms for all but the first. */
export function useAnswer<T>(question: unknown, ask: () => Promise<T>, delay = 0): Answer<T> {
  const last = useSignal<{ key?: string; value?: T; error?: unknown }>({});
  const key = JSON.stringify(question);
  useLayoutEffect(() => {
    let isWanted = true;
    const settle = (result: object) => {
      if (isWanted) last.value = { key, ...result };
    };
    const timer = setTimeout(
      () =>
        ask().then(
          (value) => settle({ value }),
          (error) => settle({ error }),
        ),
      last.value.key ? delay : 0,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, returns.value]);
  const isLoading = last.value.key !== key;
  return { value: last.value.value, error: isLoading ? undefined : last.value.error, isLoading };
}

/** Gives the browser's copy at once, offline too, and replaces it with the server's answer. */
export function useCached<T>(name: string | undefined, ask: () => Promise<T>): Answer<T> {
  const { error, isLoading } = useAnswer([name], async () => {
    if (name) write(CACHE + name, await ask());
  });
  const isRefused = error !== undefined && !isRetryable(error);
  return { value: name && !isRefused ? read<T>(CACHE + name) : undefined, error, isLoading };
}
