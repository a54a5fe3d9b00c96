// Controls for placing a fixed set of scores.

import { html } from "./dom.js";
import { field, select } from "./forms.js";

export const scoreInputs = (game, controls) =>
  game.attributes.map(({ key }, index) => ({
    attribute: key,
    score: Number(controls[index].value),
  }));

export const scoreGrid = (game, controls) =>
  html.div(
    { class: "grid" },
    game.attributes.map(({ name }, index) => field(name, controls[index])),
  );

/** Choosing a score swaps it with its holder, so the set always stays whole. */
export function swappingSelects(scores) {
  const held = [...scores];
  const choices = [...new Set(scores)]
    .sort((one, other) => other - one)
    .map((score) => [score, score]);
  const controls = scores.map((score, index) =>
    select(choices, score, { onchange: () => swap(index) }),
  );
  function swap(index) {
    const holder = held.indexOf(Number(controls[index].value));
    [held[index], held[holder]] = [held[holder], held[index]];
    controls[holder].value = held[holder];
  }
  return controls;
}
