// The page's state is in the URL's fragment, which a browser sends to no server.

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function fragment(values) {
  return `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;
}

export const linkTo = (values) => new URL(location.pathname + fragment(values), location.href).href;

export function go(values) {
  location.hash = fragment(values);
}

/** Like `settle`, but Back returns to the address before. */
export function advance(values) {
  if (fragment(values) !== location.hash) history.pushState(null, "", fragment(values));
}

/** Changes the address without drawing the page again. */
export const settle = (values) => history.replaceState(null, "", fragment(values));
