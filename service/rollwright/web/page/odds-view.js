// Compares formulas' exact odds, and rolls them.

import { settle } from "./address.js";
import { chart } from "./chart.js";
import { tray } from "./dice.js";
import { card, fill, fold, html, note, table } from "./dom.js";
import { codeInput, field, form, refusal, select } from "./forms.js";
import { decimal, percent, range } from "./numbers.js";
import { client } from "./service.js";

const { div, span } = html;

const SLOTS = range(1, 4);
const MOST_ROWS = 300;
const MEASURES = [
  ["probability", "Exactly this total"],
  ["atLeast", "This total or more"],
];
/** An exploding die's long tail would squash the rest of the chart. */
const LEAST_CHARTED_TAIL = 0.0005;

function rangeOf({ lowerBound, upperBound }) {
  if (upperBound === null) return lowerBound === null ? "no limit" : `${lowerBound} or more`;
  return lowerBound === null ? `${upperBound} or less` : `${lowerBound} to ${upperBound}`;
}

function comparison(all, measure) {
  const charted = ({ outcomes, highest, lowerBound, upperBound }) =>
    outcomes.filter(
      ({ atLeast, probability }) =>
        (upperBound === highest || atLeast >= LEAST_CHARTED_TAIL) &&
        (lowerBound !== null || 1 - atLeast + probability >= LEAST_CHARTED_TAIL),
    );
  const series = all.map((odds) => ({
    formula: odds.formula,
    points: charted(odds).map((each) => [each.total, each[measure]]),
  }));
  const totals = [...new Set(series.flatMap(({ points }) => points.map(([total]) => total)))].sort(
    (one, other) => one - other,
  );
  function share({ outcomes }, total) {
    const next = outcomes.find((each) => each.total >= total);
    return next && (next.total === total || measure === "atLeast") ? percent(next[measure]) : "—";
  }
  const figures = (odds, index) => [
    span({ class: `key series-${index}` }, odds.formula),
    decimal(odds.mean),
    decimal(odds.deviation),
    rangeOf(odds),
  ];
  return [
    chart(series),
    table("Summary", ["Formula", "Mean", "Deviation", "Range"], all.map(figures)),
    totals.length <= MOST_ROWS &&
      fold(
        "Every total",
        table(
          "Totals",
          ["Total", ...all.map(({ formula }) => formula)],
          totals.map((total) => [total, ...all.map((odds) => share(odds, total))]),
        ),
      ),
  ];
}

function roller(formula) {
  const typed = codeInput({ value: formula, required: true });
  const seed = codeInput({ placeholder: "Random" });
  const result = div({ class: "stack result", role: "status" });
  async function roll() {
    const rolled = await client.rollDice({ formula: typed.value, seed: seed.value.trim() || null });
    const { formula, caption } = rolled.roll;
    const heading = caption ? `${formula} # ${caption}` : formula;
    fill(result, tray([rolled.roll], [heading]), note(`Seed: ${rolled.seed}`));
  }
  return card(
    "Roll dice",
    form("Roll dice", roll, [div({ class: "grid" }, field("Dice", typed), field("Seed", seed))], {
      isQuiet: true,
    }),
    result,
  );
}

export function oddsView({ game, at, signal }) {
  const usual = [
    ...new Set([...game.methods.map(({ formula }) => formula).filter(Boolean), "3d6", "4d6kh3"]),
  ];
  const hasOwn = SLOTS.some((slot) => at[`f${slot}`]);
  const inputs = SLOTS.map((slot) =>
    codeInput({ value: hasOwn ? at[`f${slot}`] : usual[slot - 1] }),
  );
  const problems = SLOTS.map(() => div({ class: "problem", role: "alert" }));
  const measure = select(MEASURES, null, { onchange: show });
  const result = div({ class: "stack" });
  let all = [];

  function show() {
    fill(
      result,
      all.length ? comparison(all, measure.value) : note("Type a formula to see its odds."),
    );
  }

  async function oddsOf({ value }, index) {
    fill(problems[index]);
    return (
      value.trim() &&
      client.odds({ formula: value }).catch((error) => fill(problems[index], refusal(error)))
    );
  }

  async function load() {
    all = (await Promise.all(inputs.map(oddsOf))).filter(Boolean);
    show();
  }

  async function compare() {
    if (!signal.aborted)
      settle({
        view: "odds",
        game: game.id,
        ...Object.fromEntries(SLOTS.map((slot) => [`f${slot}`, inputs[slot - 1].value])),
      });
    await load();
  }

  load();
  const fields = SLOTS.map((slot) => [
    field(`Formula ${slot}`, inputs[slot - 1]),
    problems[slot - 1],
  ]);
  const help = note(
    "kh3 keeps the highest three, rr1 re-rolls ones, x explodes, and cs>=5 counts successes. " +
      "{1d8, 1d6}kh keeps the better total, and if(1d20+5 >= 15, 2d6, 0) rolls damage on a hit.",
  );
  return div(
    { class: "desk" },
    div({ class: "maker" }, card("Compare formulas", form("Compare", compare, [fields, help]))),
    div({ class: "stage" }, card("Exact odds", field("Chance of", measure), result)),
    div({ class: "aside" }, roller(usual[0])),
  );
}
