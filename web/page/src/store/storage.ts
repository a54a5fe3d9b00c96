// The page's one store: local storage, read as signals. Every tab sees every write.
// Where the browser refuses storage, values last as long as the tab.

import { type Signal, signal, untracked } from "@preact/signals";

const PREFIX = "rollwright:";
/** Copies of the server's answers. Another build may expect other fields, so each has its own. */
export const CACHE = `cache:${new URL(import.meta.url).searchParams.get("v")}:`;

const inMemory = new Map<string, string>();
const parsed = new Map<string, { text: string; value: unknown }>();
const versions = new Map<string, Signal<number>>();
const latestVersion = signal(0);

/** False once the browser has refused to keep some of the user's work. */
export const isPersistent = signal(true);

function orUndefined<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function versionOf(key: string) {
  const known = versions.get(key) ?? signal(0);
  versions.set(key, known);
  return known;
}

function notify(key: string) {
  versionOf(key).value = latestVersion.value = latestVersion.peek() + 1;
}

const storedKeys = () =>
  (orUndefined(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));

function store(key: string, text: string) {
  return orUndefined(() => {
    localStorage.setItem(PREFIX + key, text);
    return true;
  });
}

function dropCaches(isSpared: (key: string) => boolean) {
  for (const key of storedKeys()) {
    if (!key.startsWith("cache:") || isSpared(key)) continue;
    // This tab may be showing it.
    if (parsed.has(key)) inMemory.set(key, localStorage.getItem(PREFIX + key) ?? "");
    localStorage.removeItem(PREFIX + key);
  }
}

export function read<T>(key: string): T | undefined {
  versionOf(key).value;
  const text = inMemory.get(key) ?? orUndefined(() => localStorage.getItem(PREFIX + key));
  // A cache that another tab has dropped to make room is still good here.
  if (!text) return key.startsWith(CACHE) ? (parsed.get(key)?.value as T) : undefined;
  if (parsed.get(key)?.text !== text)
    parsed.set(key, { text, value: orUndefined(() => JSON.parse(text)) ?? undefined });
  return parsed.get(key)?.value as T;
}

/** Every value whose key has this start. */
export function readAll<T>(start: string): [key: string, value: T][] {
  latestVersion.value;
  return [...new Set([...storedKeys(), ...inMemory.keys()])]
    .filter((key) => key.startsWith(start))
    .map((key): [string, T] => [key, read<T>(key) as T])
    .filter(([, value]) => value !== undefined);
}

export function write(key: string, value: unknown) {
  const text = JSON.stringify(value);
  inMemory.delete(key);
  if (!store(key, text)) {
    dropCaches(() => false);
    inMemory.delete(key);
    if (!store(key, text)) {
      inMemory.set(key, text);
      if (!key.startsWith(CACHE)) isPersistent.value = false;
    }
  }
  notify(key);
}

export function remove(key: string) {
  inMemory.delete(key);
  parsed.delete(key);
  orUndefined(() => localStorage.removeItem(PREFIX + key));
  notify(key);
}

/** Reports when another tab replaces a value whose key has this start, with the key's rest. */
export function onReplaced<T>(start: string, report: (before: T, after: T, rest: string) => void) {
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (key?.startsWith(PREFIX + start) && oldValue && newValue)
      report(JSON.parse(oldValue), JSON.parse(newValue), key.slice((PREFIX + start).length));
  });
}

/** A form's values, and a function that changes some. They outlast reloads and other views. */
export function storedForm<T extends object>(name: string, defaults: T) {
  const key = `form:${name}`;
  const set = (some: Partial<T>) => write(key, { ...read<T>(key), ...some });
  return [{ ...defaults, ...read<T>(key) } as T, set] as const;
}

const views = new Map<string, Signal<object | undefined>>();

/** Like `storedForm`, for what is open. It starts as it was left, but tabs then go their own ways. */
export function storedView<T extends object>(name: string, defaults: T) {
  const key = `view:${name}`;
  const own = views.get(key) ?? signal(untracked(() => read<object>(key)));
  views.set(key, own);
  function set(some: Partial<T>) {
    own.value = { ...own.peek(), ...some };
    write(key, own.peek());
  }
  return [{ ...defaults, ...own.value } as T, set] as const;
}

dropCaches((key) => key.startsWith(CACHE));
addEventListener("storage", ({ key, newValue }) => {
  if (key && newValue) inMemory.delete(key.slice(PREFIX.length));
  const changed = key === null ? [...versions.keys()] : [key.slice(PREFIX.length)];
  for (const each of changed) notify(each);
});
