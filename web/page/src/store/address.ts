// Which view is shown. It stands in the URL's fragment, which a browser sends to no server.

import { signal } from "@preact/signals";
import { closePopup } from "./notices";

export type Address = Record<string, string | undefined>;

const current = (): Address => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const address = signal(current());

export function fragment(values: Address) {
  const given = Object.entries(values).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return `#${new URLSearchParams(given)}`;
}

/** The service's own address, whichever of its pages this is. */
export const SERVICE = new URL("..", import.meta.url);

export const linkTo = (values: Address) => new URL(fragment(values), SERVICE).href;

export function go(values: Address) {
  history.pushState(null, "", fragment(values));
  address.value = current();
  closePopup();
  scrollTo(0, 0);
}

/** Like `go`, but Back skips the address before. */
export function replaceAddress(values: Address) {
  if (fragment(values) === location.hash) return;
  history.replaceState(null, "", fragment(values));
  address.value = current();
}

addEventListener("hashchange", () => {
  address.value = current();
});
