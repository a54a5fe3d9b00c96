// The page's one store: local storage, read as signals. Every tab sees every write.
// Where the browser refuses storage, values last as long as the tab.

import { type Signal, signal, untracked } from "@preact/signals";

const PREFIX = "rollwright:";
/** Copies of the server's answers. Another build may expect other fields, so each has its own. */
export const CACHE = `cache:${new URL(import.meta.url).searchParams.get("v")}:`;

const unstored = new Map<string, string>();
const parsed = new Map<string, { text: string; value: unknown }>();
const changes = new Map<string, Signal<number>>();
const anyChange = signal(0);

/** False once the browser has refused to keep some of the user's work. */
export const isLasting = signal(true);

function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function changesOf(key: string) {
  const known = changes.get(key) ?? signal(0);
  changes.set(key, known);
  return known;
}

function notify(key: string) {
  changesOf(key).value = anyChange.value = anyChange.peek() + 1;
}

const storedKeys = () =>
  (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));

function store(key: string, text: string) {
  return attempt(() => {
    localStorage.setItem(PREFIX + key, text);
    return true;
  });
}

function dropCaches(isSpared: (key: string) => boolean) {
  for (const key of storedKeys()) {
    if (!key.startsWith("cache:") || isSpared(key)) continue;
    // This tab may be showing it.
    if (parsed.has(key)) unstored.set(key, localStorage.getItem(PREFIX + key) ?? "");
    localStorage.removeItem(PREFIX + key);
  }
}

export function read<T>(key: string): T | undefined {
  changesOf(key).value;
  const text = unstored.get(key) ?? attempt(() => localStorage.getItem(PREFIX + key));
  // A cache that another tab has dropped to make room is still good here.
  if (!text) return key.startsWith(CACHE) ? (parsed.get(key)?.value as T) : undefined;
  if (parsed.get(key)?.text !== text)
    parsed.set(key, { text, value: attempt(() => JSON.parse(text)) ?? undefined });
  return parsed.get(key)?.value as T;
}

/** Every value whose key has this start. */
export function readAll<T>(start: string): [key: string, value: T][] {
  anyChange.value;
  return [...new Set([...storedKeys(), ...unstored.keys()])]
    .filter((key) => key.startsWith(start))
    .map((key): [string, T] => [key, read<T>(key) as T])
    .filter(([, value]) => value !== undefined);
}

export function write(key: string, value: unknown) {
  const text = JSON.stringify(value);
  unstored.delete(key);
  if (!store(key, text)) {
    dropCaches(() => false);
    unstored.delete(key);
    if (!store(key, text)) {
      unstored.set(key, text);
      if (!key.startsWith(CACHE)) isLasting.value = false;
    }
  }
  notify(key);
}

export function remove(key: string) {
  unstored.delete(key);
  parsed.delete(key);
  attempt(() => localStorage.removeItem(PREFIX + key));
  notify(key);
}

/** A form's values, and a function that changes some. They outlast reloads and other views. */
export function keptForm<T extends object>(name: string, usual: T) {
  const key = `form:${name}`;
  const change = (some: Partial<T>) => write(key, { ...read<T>(key), ...some });
  return [{ ...usual, ...read<T>(key) } as T, change] as const;
}

const views = new Map<string, Signal<object | undefined>>();

/** Like `keptForm`, for what is open. It starts as it was left, but tabs then go their own ways. */
export function keptView<T extends object>(name: string, usual: T) {
  const key = `view:${name}`;
  const own = views.get(key) ?? signal(untracked(() => read<object>(key)));
  views.set(key, own);
  function change(some: Partial<T>) {
    own.value = { ...own.peek(), ...some };
    write(key, own.peek());
  }
  return [{ ...usual, ...own.value } as T, change] as const;
}

dropCaches((key) => key.startsWith(CACHE));
addEventListener("storage", ({ key, newValue }) => {
  if (key && newValue) unstored.delete(key.slice(PREFIX.length));
  const changed = key === null ? [...changes.keys()] : [key.slice(PREFIX.length)];
  for (const each of changed) notify(each);
});
