// What this browser keeps. A browser may refuse storage, so nothing rests on it alone.

const MOST_RECENT = 12;

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`rollwright:${key}`));
  } catch {
    return null;
  }
}

/** True if it was kept. */
export function remember(key, value) {
  try {
    localStorage.setItem(`rollwright:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Puts an entry at the top of a list, in place of those with these ids. */
export function rememberRecent(list, entry, formerId) {
  const others = (recall(list) ?? []).filter(({ id }) => id !== entry.id && id !== formerId);
  remember(list, [entry, ...others].slice(0, MOST_RECENT));
}
