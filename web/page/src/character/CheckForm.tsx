// Any of a game's checks, with all its inputs.

import type { Character, CheckInput, GameSystem } from "@rollwright/client";
import { storedForm } from "../store/storage";
import { Form } from "../ui/actions";
import { Checkbox, Select, TextField } from "../ui/fields";
import { Note } from "../ui/layout";
import type { RollCheck } from "./checks";

interface Props {
  game: GameSystem;
  character: Pick<Character, "skills" | "details">;
  onCheck: RollCheck;
}

function itemsOf(game: GameSystem, { kind, choices }: CheckInput) {
  if (kind === "ATTRIBUTE") return game.attributes;
  return kind === "DERIVED" ? game.derived.filter(({ key }) => choices.includes(key)) : [];
}

function skillNames(game: GameSystem, { skills, details }: Props["character"]) {
  const counted = details.filter(({ key }) =>
    game.details.some((rule) => rule.key === key && rule.skillLevel !== null),
  );
  return [...skills.map(({ name }) => name), ...counted.flatMap(({ values }) => values)];
}

function placeholderOf(input: CheckInput) {
  if (input.otherwise) return "From the sheet";
  if (input.kind === "SKILL") return "Unskilled";
  return input.default ?? (input.optional ? "None" : null);
}

export function CheckForm({ game, character, onCheck }: Props) {
  const [form, setForm] = storedForm<Record<string, string>>(`check:${game.id}`, {});
  const check = game.checks.find(({ key }) => key === form.check) ?? game.checks[0];
  const placeOf = (input: CheckInput) => `${check.key}.${input.key}`;
  const textOf = (input: CheckInput) => form[placeOf(input)] ?? itemsOf(game, input)[0]?.key ?? "";

  function control(input: CheckInput) {
    const { kind, name: label, description: hint } = input;
    const value = textOf(input);
    const onChange = (text: string) => setForm({ [placeOf(input)]: text });
    if (kind === "FLAG")
      return (
        <Checkbox
          {...{ label, hint }}
          value={!!value}
          onChange={(on) => onChange(on ? "true" : "")}
        />
      );
    if (kind === "ATTRIBUTE" || kind === "DERIVED")
      return <Select {...{ label, value, onChange }} items={itemsOf(game, input)} />;
    return (
      <TextField
        {...{ label, hint, value, onChange }}
        kind={kind === "NUMBER" ? "number" : kind === "DICE" ? "code" : "text"}
        placeholder={placeholderOf(input)}
        isRequired={placeholderOf(input) === null}
        min={input.min}
        max={input.max}
        suggestions={skillNames(game, character)}
      />
    );
  }

  function roll() {
    const inputs = check.inputs.map((input) => ({ key: input.key, value: textOf(input).trim() }));
    const chosen = check.inputs.flatMap((input) =>
      itemsOf(game, input).flatMap(({ key, name }) => (key === textOf(input) ? name : [])),
    );
    const title = [check.name, ...chosen].join(": ");
    return onCheck({ title, check: check.key, inputs: inputs.filter(({ value }) => value) });
  }

  return (
    <Form submitLabel="Roll check" kind="quiet" onSubmit={roll}>
      {game.checks.length > 1 && (
        <Select
          label="Kind of check"
          items={game.checks}
          value={check.key}
          onChange={(key) => setForm({ check: key })}
        />
      )}
      {check.inputs.map(control)}
      <Note>{check.note}</Note>
    </Form>
  );
}
