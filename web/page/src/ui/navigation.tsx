import { type Address, fragment, go } from "../store/address";
import type { WithChildren } from "./layout";

interface LinkProps extends WithChildren {
  to: Address;
  class?: string;
  "aria-current"?: "page" | boolean;
  /** Called before this tab follows the link. */
  onFollow?: () => void;
}

/** A link to another view of the page, which opens at its top. */
export function Link({ to, onFollow, ...attributes }: LinkProps) {
  function follow(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    onFollow?.();
    go(to);
  }
  return <a href={fragment(to)} onClick={follow} {...attributes} />;
}

interface TabsProps {
  /** Names, by key. */
  items: Record<string, string>;
  value: string;
  onChange: (key: string) => void;
}

export function Tabs({ items, value, onChange }: TabsProps) {
  function show(key: string) {
    onChange(key);
    scrollTo(0, 0);
  }
  return (
    <div class="tabs">
      {Object.entries(items).map(([key, name]) => (
        <button type="button" aria-pressed={key === value} onClick={() => show(key)}>
          {name}
        </button>
      ))}
    </div>
  );
}
