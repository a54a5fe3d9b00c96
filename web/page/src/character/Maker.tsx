// Starts a character, or a party.

import { type GameSystem, randomKey } from "@rollwright/client";
import { type Address, go } from "../store/address";
import { addStarted } from "../store/characters";
import { announce } from "../store/notices";
import { client, withoutTerms } from "../store/service";
import { storedForm } from "../store/storage";
import { Button, Form } from "../ui/actions";
import { CheckboxGroup, Select, TextField } from "../ui/fields";
import { Card, Disclosure, Note } from "../ui/layout";
import { type Build, Builder } from "./Builder";
import { HouseRules, houseRules, type TypedRules } from "./HouseRules";
import { startAtSteps } from "./Workbench";

type Started = Parameters<typeof addStarted>[0];

function makerForm(game: GameSystem) {
  const defaults = {
    method: "",
    options: [] as string[],
    seed: "",
    size: "4",
    complete: true,
    rules: {} as TypedRules,
  };
  const [form, setForm] = storedForm(`maker:${game.id}`, defaults);
  const method = game.methods.find(({ key }) => key === form.method) ?? game.methods[0];
  const options = form.options.filter((key) => game.options.some((each) => each.key === key));
  return { ...form, method, options, setForm };
}

function open(started: Started, { isKept = false, isFinished = false }) {
  const id = addStarted(started, isKept);
  const { receipt, sheet } = started.session.character;
  if (!isFinished) startAtSteps(id);
  go({ character: id, receipt });
  announce(`New scores: ${sheet.scores.map(({ current }) => current).join(", ")}.`, {
    isShown: false,
  });
}

async function roll(game: GameSystem, complete: boolean, seed: string) {
  const { method, options, rules, setForm } = makerForm(game);
  setForm({ complete });
  const started = await client.rollCharacter(
    {
      system: game.id,
      method: method.kind === "ROLL" ? method.key : null,
      seed: seed.trim() || null,
      options,
      complete,
      ...houseRules(rules),
    },
    withoutTerms("session.character."),
  );
  open(started, { isFinished: complete });
}

/** With the same rules, and new dice. */
export const rollAnother = (game: GameSystem) => roll(game, makerForm(game).complete, "");

async function build(values: Build) {
  open(await client.buildCharacter(values, withoutTerms("session.character.")), { isKept: true });
}

function partyAddress(game: GameSystem): Address {
  const { method, options, seed, size, rules } = makerForm(game);
  return {
    view: "party",
    game: game.id,
    size,
    seed: seed.trim() || randomKey().slice(0, 12),
    method: method.key,
    options: options.join(","),
    ...rules,
  };
}

function Roller({ game }: { game: GameSystem }) {
  const { method, options, seed, size, rules, setForm } = makerForm(game);
  const hasRules = options.length > 0 || Object.values(rules).some(Boolean);
  return (
    <>
      <Form submitLabel="Roll a finished character" onSubmit={() => roll(game, true, seed)}>
        <TextField
          kind="code"
          label="Seed"
          placeholder="Random"
          hint="The same seed gives the same dice."
          value={seed}
          onChange={(text) => setForm({ seed: text })}
        />
      </Form>
      <Button onPress={() => roll(game, false, seed)}>Roll scores, then choose</Button>
      <Note>{method.note}</Note>
      <Disclosure title={hasRules ? "Table rules (in force)" : "Table rules"}>
        <CheckboxGroup
          label="Options"
          items={game.options}
          value={options}
          onChange={(keys) => setForm({ options: keys })}
        />
        <HouseRules
          method={method}
          typed={rules}
          onChange={(some) => setForm({ rules: { ...rules, ...some } })}
        />
      </Disclosure>
      <Disclosure title="A whole party">
        <Form submitLabel="Roll a party" kind="quiet" onSubmit={() => go(partyAddress(game))}>
          <TextField
            kind="number"
            label="Characters"
            min={1}
            max={100}
            isRequired
            value={size}
            onChange={(text) => setForm({ size: text })}
          />
        </Form>
      </Disclosure>
    </>
  );
}

export function Maker({ game }: { game: GameSystem }) {
  const { method, options, setForm } = makerForm(game);
  if (!method) return <Card title="This game has no way to make a character" />;
  return (
    <Card title="New character">
      {game.methods.length > 1 && (
        <Select
          label="Method"
          items={game.methods}
          value={method.key}
          onChange={(key) => setForm({ method: key })}
        />
      )}
      {method.kind === "ROLL" ? (
        <Roller game={game} />
      ) : (
        <>
          <CheckboxGroup
            label="Options"
            items={game.options}
            value={options}
            onChange={(keys) => setForm({ options: keys })}
          />
          <Builder game={game} method={method} options={options} onBuild={build} />
        </>
      )}
    </Card>
  );
}
