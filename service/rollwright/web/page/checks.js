// Rolls a game's checks for a character.

import { tray } from "./dice.js";
import { fill, fold, html, note, pairs } from "./dom.js";
import {
  codeInput,
  field,
  form,
  named,
  numberInput,
  select,
  suggest,
  textInput,
  tick,
} from "./forms.js";
import { decimal, percent, signed } from "./numbers.js";
import { client } from "./service.js";

const CONTROLS = {
  NUMBER: (input) =>
    numberInput({ min: input.min, max: input.max, value: input.default, required: true }),
  FLAG: () => html.input({ type: "checkbox" }),
  DICE: () => codeInput({ placeholder: "1d8", required: true }),
  ATTRIBUTE: (_, game) => select(named(game.attributes)),
  DERIVED: (input, game) =>
    select(named(game.derived.filter(({ key }) => input.choices.includes(key)))),
  SKILL: () => textInput({ placeholder: "Unskilled" }),
};

function skillNames(game, { skills, details }) {
  const countsAsSkill = ({ key }) =>
    game.details.some((rule) => rule.key === key && rule.skillLevel !== null);
  return [
    ...skills.map(({ name }) => name),
    ...details.filter(countsAsSkill).flatMap(({ values }) => values),
  ];
}

function stageResult({ name, roll, contributions, total, target, critical, note: ruling }) {
  const added = contributions.filter((each) => each.value || each.roll || each.note);
  const rolled = [{ name, roll }, ...added].filter((each) => each.roll);
  return [
    tray(
      rolled.map((each) => each.roll),
      rolled.map((each) => each.name),
    ),
    pairs("cells", [
      ...added.map((each) => [each.name, signed(each.value)]),
      ...(total === null ? [] : [["Total", total]]),
      ...(target === null ? [] : [["Target", decimal(target)]]),
    ]),
    note(critical && `A critical ${critical.toLowerCase()}.`),
    [ruling, ...added.map((each) => each.note)].map((text) => note(text)),
  ];
}

function checkResult({ success, total, chance, fraction, stages }) {
  const isAmount = success === null;
  return [
    html.p(
      { class: `outcome ${success === false ? "bad" : "good"}` },
      isAmount ? `Result: ${total}` : success ? "Success" : "Failure",
    ),
    stages.map(stageResult),
    note(`Chance of ${isAmount ? "this result" : "success"}: ${percent(chance)} (${fraction}).`),
  ];
}

function checkForm(game, draft, check, result) {
  const controls = check.inputs.map((input) => CONTROLS[input.kind](input, game));
  const fields = check.inputs.map(({ kind, name, description }, index) => [
    (kind === "FLAG" ? tick : field)(name, controls[index], description),
    kind === "SKILL" && suggest(controls[index], () => skillNames(game, draft.character)),
  ]);
  async function roll() {
    const inputs = check.inputs.map(({ key, kind }, index) => ({
      key,
      value: String(controls[index][kind === "FLAG" ? "checked" : "value"]),
    }));
    fill(
      result,
      checkResult(
        await client.rollCheck({
          check: check.key,
          actor: { receipt: draft.character.receipt },
          inputs,
        }),
      ),
    );
  }
  return form("Roll check", roll, [fields, note(check.note)], { isQuiet: true });
}

export function checksTool(game, draft) {
  if (!game.checks.length) return null;
  const chooser = select(named(game.checks), null, { onchange: show });
  const holder = html.div();
  const result = html.div({ class: "stack result", role: "status" });
  function show() {
    fill(result);
    fill(holder, checkForm(game, draft, game.checks[chooser.selectedIndex], result));
  }
  show();
  return fold("Make a check", [
    game.checks.length > 1 && field("Kind of check", chooser),
    holder,
    result,
  ]);
}
