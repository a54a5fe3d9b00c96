// Point-buy and arrays.

import { fill, html, note, warning } from "./dom.js";
import { field, form, numberInput, refusal, select } from "./forms.js";
import { scoreGrid, scoreInputs, swappingSelects } from "./scores.js";
import { client } from "./service.js";

function buyingSelects(game, { costs }, budget) {
  const fair =
    costs.findLast(({ points }) => points * game.attributes.length <= budget) ?? costs[0];
  const choices = costs.map(({ score, points }) => [score, `${score} (${points} pt)`]);
  return game.attributes.map(() => select(choices, fair.score));
}

/** `options` gives the keys that are on. A room passes its `fixedBudget`. */
export function buildForm(game, method, { options, fixedBudget, onStarted }) {
  const isBought = method.kind === "POINT_BUY";
  const usualBudget = fixedBudget ?? method.budget;
  const controls = isBought
    ? buyingSelects(game, method, usualBudget)
    : swappingSelects(method.scores);
  const budget = numberInput({ value: usualBudget, min: 0, max: 1_000_000, required: true });
  const tally = html.div({ class: "tally", role: "status" });
  const wish = () => ({
    system: game.id,
    method: method.key,
    scores: scoreInputs(game, controls),
    budget: isBought ? Number(budget.value) : null,
    options: options(),
  });

  let previews = 0;
  async function preview() {
    if (!isBought || !budget.validity.valid) return;
    const mine = ++previews;
    const content = await client.previewBuild(wish()).then(describe, refusal);
    if (mine === previews) fill(tally, content);
  }

  const element = form(
    "Build character",
    async () => onStarted(await client.buildCharacter(wish())),
    [
      note(method.note),
      scoreGrid(game, controls),
      isBought && fixedBudget == null && field("Budget", budget),
      isBought && tally,
    ],
  );
  element.addEventListener("input", preview);
  preview();
  return element;
}

function describe({ budget, spent, remaining, houseRule, violations }) {
  return [
    html.p(
      html.b(`${spent} of ${budget}`),
      ` points spent, ${Math.abs(remaining)} ${remaining < 0 ? "over" : "left"}`,
    ),
    html.progress({
      value: spent,
      max: budget || 1,
      class: remaining < 0 && "over",
      "aria-hidden": "true",
    }),
    [houseRule, ...violations].map((text) => text && warning(text)),
  ];
}
