// Steps that change a character's scores.

import { announce, fill, fold, html, note } from "./dom.js";
import { field, form, named, numberInput, savingForm, select } from "./forms.js";
import { scoreGrid, scoreInputs, swappingSelects } from "./scores.js";

const quiet = { isQuiet: true };

export function arrangeTool(game, draft) {
  const { rolls, sheet, swaps } = draft.character;
  const isWhole = game.attributes.length > 0 && sheet.scores.length === game.attributes.length;
  if (!rolls.length || !isWhole || swaps === 0) return null;
  const holder = html.div();
  let controls, shown;
  draft.watch((character) => {
    const scores = character.sheet.scores.map(({ assigned }) => assigned);
    if (String(scores) === shown) return;
    shown = String(scores);
    controls = swappingSelects(scores);
    fill(holder, scoreGrid(game, controls));
  });
  async function arrange() {
    await draft.step("arrangeScores", { scores: scoreInputs(game, controls) });
    announce("Arranged.");
  }
  return fold("Arrange", savingForm("Save arrangement", arrange, [holder]));
}

export function rerollTool(game, draft) {
  if (!draft.character.canReroll) return null;
  const holder = html.div();
  const element = fold("Re-roll", holder, draft.character.rerollSuggested);
  draft.watch(({ canReroll, rerollSuggested }) => {
    const advice = [
      rerollSuggested && html.p("The game suggests a re-roll for a set this low."),
      note(game.reroll.note),
    ];
    fill(
      holder,
      canReroll
        ? form("Re-roll all scores", () => draft.step("rerollScores"), advice, quiet)
        : note("No re-roll is left."),
    );
  });
  return element;
}

export function inPlayTool({ attributes, bonuses, drops }, draft) {
  if (!bonuses && !drops) return null;
  const attribute = select(named(attributes));
  const amount = numberInput({ value: 1, min: 1, max: 100, required: true });
  const stepper = (name, more) => async () => {
    await draft.step(name, { attribute: attribute.value, ...more?.() });
    announce(draft.character.history.at(-1).summary);
  };
  const raise = stepper("raiseScore", () => ({ amount: Number(amount.value) }));
  return fold("Change a score", [
    field("Score to change", attribute),
    bonuses &&
      form(
        "Raise for good",
        raise,
        [field(bonuses.name, amount, `Up to a score of ${bonuses.cap}.`), note(bonuses.note)],
        quiet,
      ),
    drops && [
      form("Drop a rank", stepper("dropRank"), [note(drops.note)], quiet),
      form("Recover", stepper("recoverScores"), [], quiet),
    ],
  ]);
}
