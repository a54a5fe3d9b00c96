import type { GameSystem } from "@rollwright/client";

export function Credit({ credit: { attribution, licence, url } }: GameSystem) {
  return (
    <p id="credit">
      {attribution} Licence: {licence}. {url && /^https?:/.test(url) && <a href={url}>Source</a>}
    </p>
  );
}
