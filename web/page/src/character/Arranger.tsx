// Swaps two totals: tap one and then the other, or drag one onto the other.

import { useSignal } from "@preact/signals";
import type { GameSystem } from "@rollwright/client";
import { useRef } from "preact/hooks";

/** In pixels. A finger moves a little even in a tap. */
const MIN_DRAG = 8;

interface Props {
  game: GameSystem;
  scores: number[];
  onChange: (scores: number[]) => void;
}

export const scoreInputs = (game: GameSystem, scores: number[]) =>
  game.attributes.map(({ key }, index) => ({ attribute: key, score: scores[index] }));

export function Arranger({ game, scores, onChange }: Props) {
  const held = useSignal<number | null>(null);
  const drag = useSignal<{ place: number; x: number; y: number } | null>(null);
  const press = useRef({ x: 0, y: 0, isDown: false, wasDrag: false }).current;

  function swap(one: number, other: number) {
    held.value = null;
    if (scores[one] !== scores[other])
      onChange(scores.with(one, scores[other]).with(other, scores[one]));
  }

  function tap(place: number, { detail }: MouseEvent) {
    if (press.wasDrag && detail) return;
    if (held.value === null) held.value = place;
    else swap(held.value, place);
  }

  function grab({ clientX: x, clientY: y, pointerId, currentTarget }: PointerEvent) {
    Object.assign(press, { x, y, isDown: true, wasDrag: false });
    (currentTarget as Element).setPointerCapture(pointerId);
  }

  function move(place: number, { clientX, clientY }: PointerEvent) {
    const [x, y] = [clientX - press.x, clientY - press.y];
    press.wasDrag ||= press.isDown && Math.hypot(x, y) > MIN_DRAG;
    if (press.isDown && press.wasDrag) drag.value = { place, x, y };
  }

  function release(place: number, { type, clientX, clientY }: PointerEvent) {
    const target = document
      .elementsFromPoint(clientX, clientY)
      .find((each) => each.matches("[data-place]"));
    if (drag.value && target && type === "pointerup")
      swap(place, Number(target.getAttribute("data-place")));
    press.isDown = false;
    drag.value = null;
  }

  return (
    <div class="arranger">
      {game.attributes.map(({ name }, place) => {
        const moved = drag.value?.place === place ? drag.value : null;
        return (
          <button
            type="button"
            data-place={place}
            aria-pressed={held.value === place}
            onClick={(event) => tap(place, event)}
            onPointerDown={grab}
            onPointerMove={(event) => move(place, event)}
            onPointerUp={(event) => release(place, event)}
            onPointerCancel={(event) => release(place, event)}
          >
            {name}{" "}
            <b style={{ translate: moved && `${moved.x}px ${moved.y}px` }}>{scores[place]}</b>
          </button>
        );
      })}
    </div>
  );
}
