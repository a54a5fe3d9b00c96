import type { ChoiceRule, GameSystem, LookupTable } from "@rollwright/client";
import { givenBy } from "../character/ChoiceStep";
import { nameOf } from "../names";
import { address, fragment } from "../store/address";
import { Card, Disclosure, Note, type Pair, Pairs, Table } from "../ui/layout";
import { AttributeTable } from "./AttributeTable";

const explained = (text: string, note: string | null) => (
  <>
    {text}
    {note && <small>{note}</small>}
  </>
);

function Choice({ game, choice }: { game: GameSystem; choice: ChoiceRule }) {
  const { name, note, roll, options } = choice;
  const isPlain = options.every((option) => !option.note && !givenBy(game, option));
  return (
    <Disclosure title={roll ? `${name} (${roll})` : name}>
      <Note>{note}</Note>
      {isPlain ? (
        <p>{options.map((option) => option.name).join(", ")}</p>
      ) : (
        <Pairs
          kind="glossary"
          pairs={options.map(
            (each): Pair => [each.name, explained(givenBy(game, each), each.note)],
          )}
        />
      )}
    </Disclosure>
  );
}

const titleOf = (key: string) => key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");

function Lookup({
  game,
  table: { key, by, columns, rows },
}: {
  game: GameSystem;
  table: LookupTable;
}) {
  const named = [...game.attributes, ...game.choices, ...game.derived];
  const heading = by.replace(/@(\w+)/g, (_, name) => nameOf(named, name));
  const title = titleOf(key);
  const options = game.choices.find((choice) => `@${choice.key}` === by)?.options ?? [];
  const labelOf = (label: string) =>
    label
      .split(", ")
      .map((each) => nameOf(options, each))
      .join(", ");
  const textOf = (cell: string) =>
    cell.replace(/^=@(\w+)\.\w+$/, (_, other) => `See ${titleOf(other)}`);
  return (
    <Disclosure title={title}>
      <Table
        title={title}
        heads={[heading, ...columns.map(({ name }) => name)]}
        rows={rows.map(({ label, cells }) => [labelOf(label), ...cells.map(textOf)])}
      />
    </Disclosure>
  );
}

export function TablesView({ game }: { game: GameSystem }) {
  const at = address.value;
  const chosen = game.attributes.find(({ key }) => key === at.attribute) ?? game.attributes[0];
  return (
    <div class="column">
      <h1>{game.name} tables</h1>
      <nav class="chips" aria-label="Attributes">
        {game.attributes.map(({ key, name }) => (
          <a
            href={fragment({ view: "tables", game: game.id, attribute: key, score: at.score })}
            aria-current={key === chosen.key || undefined}
          >
            {name}
          </a>
        ))}
      </nav>
      <AttributeTable game={game} attribute={chosen} />
      {game.derived.length > 0 && (
        <Card title="Derived values">
          <Pairs
            kind="glossary"
            pairs={game.derived.map(
              ({ name, words, note }): Pair => [name, explained(words, note)],
            )}
          />
        </Card>
      )}
      {game.choices.length + game.tables.length > 0 && (
        <Card title="Choices and other tables">
          {game.choices.map((choice) => (
            <Choice game={game} choice={choice} />
          ))}
          {game.tables.map((table) => (
            <Lookup game={game} table={table} />
          ))}
        </Card>
      )}
    </div>
  );
}
