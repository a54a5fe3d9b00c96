// What a player writes down.

import { announce, fold, html } from "./dom.js";
import { field, numberInput, savingForm, select, suggest, textInput } from "./forms.js";
import { range, signed } from "./numbers.js";

export function detailsTool(game, draft) {
  if (!game.details.length) return null;
  const entries = game.details.map((rule) => {
    const values = draft.character.details.find(({ key }) => key === rule.key)?.values ?? [];
    const control = (index) =>
      rule.isNumber
        ? numberInput({ min: 0, value: values[index] })
        : textInput({ value: values[index] });
    return { rule, controls: range(0, rule.count - 1).map(control) };
  });
  const fields = entries.map(({ rule, controls }) =>
    controls.map((control, index) => [
      field(
        rule.count > 1 ? `${rule.name} (${index + 1})` : rule.name,
        control,
        index === 0 && rule.note,
      ),
      suggest(control, () => rule.suggestions),
    ]),
  );
  async function save() {
    const filled = (controls) => controls.map(({ value }) => value.trim()).filter(Boolean);
    await draft.step("writeDetails", {
      details: entries.map(({ rule, controls }) => ({ key: rule.key, values: filled(controls) })),
    });
    announce("Saved.");
  }
  return fold(
    "Details",
    savingForm("Save details", save, fields),
    game.details.some(({ key }) => draft.character.missing.includes(key)),
  );
}

export function skillsTool({ skills: rule }, draft) {
  if (!rule) return null;
  const levelText = (level) =>
    [signed(level), rule.levels.find((each) => each.level === level)?.name].join(" ");
  const levels = range(rule.minLevel, rule.maxLevel).map((level) => [level, levelText(level)]);
  const entries = range(0, rule.count - 1).map((index) => {
    const { name, level = Math.floor((rule.points + index) / rule.count) } =
      draft.character.skills[index] ?? {};
    return {
      name: textInput({ value: name, required: true }),
      level: select(levels, level, { onchange: count }),
    };
  });
  const chosen = () =>
    entries.map(({ name, level }) => ({ name: name.value, level: Number(level.value) }));
  const tally = html.p({ class: "note", role: "status" });
  function count() {
    tally.textContent = `${chosen().reduce((sum, { level }) => sum + level, 0)} of ${rule.points} points spent.`;
  }
  count();
  const fields = entries.map(({ name, level }, index) =>
    html.div(
      { class: "grid" },
      field(`Skill ${index + 1}`, name),
      field(`Level ${index + 1}`, level),
      suggest(name, () => rule.suggestions),
    ),
  );
  async function save() {
    await draft.step("chooseSkills", { skills: chosen() });
    announce("Saved.");
  }
  return fold(
    "Skills",
    savingForm("Save skills", save, [fields, tally]),
    draft.character.missing.includes("skills"),
  );
}
