// An attribute's table: whole on a wide screen, and a row at a time on a phone.

import type { Attribute, AttributeScore, GameSystem } from "@rollwright/client";
import { address, replaceAddress } from "../store/address";
import { Select } from "../ui/fields";
import { Card, Disclosure, Note, NotedText, Notes, type Pair, Pairs, Table } from "../ui/layout";

/** Neighbouring scores that give the same become one band. */
function bandsOf(rows: AttributeScore[]) {
  const bands: (AttributeScore & { last: number; content: string })[] = [];
  for (const row of rows) {
    const content = JSON.stringify([row.rank, row.modifiers]);
    const before = bands.at(-1);
    if (before?.content === content) before.last = row.score;
    else bands.push({ ...row, last: row.score, content });
  }
  return bands;
}

const cellsOf = ({ rank, modifiers }: AttributeScore): Pair[] => [
  ...(rank ? [["Rank", rank] as Pair] : []),
  ...modifiers.map((cell): Pair => [cell.name, <NotedText {...cell} />]),
];

function Rows({ title, rows }: { title: string; rows: AttributeScore[] }) {
  return (
    <Table
      title={title}
      heads={["Score", ...cellsOf(rows[0]).map(([name]) => name)]}
      rows={bandsOf(rows).map((band) => [
        band.score === band.last ? band.score : `${band.score}–${band.last}`,
        ...cellsOf(band).map(([, cell]) => cell),
      ])}
    />
  );
}

function OneRow({ attribute, option }: { attribute: Attribute; option: string }) {
  const { table, optionalTable, maxScore } = attribute;
  const rows = [...table, ...optionalTable];
  const row =
    rows.find(({ score }) => String(score) === address.value.score) ?? table[table.length >> 1];
  const show = (score: number) => replaceAddress({ ...address.value, score: String(score) });
  const stepper = (score: number, label: string, sign: string) => (
    <button
      type="button"
      data-repeats
      aria-label={label}
      disabled={!rows.some((each) => each.score === score)}
      onClick={() => show(score)}
    >
      {sign}
    </button>
  );
  return (
    <>
      <div class="stepper">
        {stepper(row.score - 1, "One lower", "−")}
        <Select
          label="Score"
          items={rows.map(({ score }) => ({ key: String(score), name: String(score) }))}
          value={String(row.score)}
          onChange={(text) => show(Number(text))}
        />
        {stepper(row.score + 1, "One higher", "+")}
      </div>
      <Pairs kind="one-row" pairs={cellsOf(row)} />
      <Note>{row.score > maxScore && `Only with the option ${option}.`}</Note>
    </>
  );
}

export function AttributeTable({ game, attribute }: { game: GameSystem; attribute: Attribute }) {
  const { name, description, columns, maxScore, table, optionalTable } = attribute;
  const option = game.options
    .filter((each) => (each.maxScore ?? 0) > maxScore)
    .map((each) => each.name)
    .join(" or ");
  const notes = [...table, ...optionalTable].flatMap(({ modifiers }) =>
    modifiers.flatMap((cell) =>
      cell.note
        ? `${cell.name}${/\d/.test(cell.text) ? "" : ` ${cell.text || "—"}`}: ${cell.note}`
        : [],
    ),
  );
  const whole = (
    <>
      <Rows title={name} rows={table} />
      {optionalTable.length > 0 && (
        <>
          <h3>With the option {option}</h3>
          <Rows title={`${name}, optional scores`} rows={optionalTable} />
        </>
      )}
      <Notes texts={[...new Set(notes)]} />
    </>
  );
  if (!cellsOf(table[0]).length)
    return (
      <Card title={name}>
        <Note>{description}</Note>
        <p>
          A score from {attribute.minScore} to {maxScore} is used as it is, with no table.
        </p>
      </Card>
    );
  return (
    <Card title={name}>
      <Note>{description}</Note>
      <div class="stack on-narrow">
        <OneRow attribute={attribute} option={option} />
        <Disclosure title="The whole table">{whole}</Disclosure>
      </div>
      <div class="stack on-wide">{whole}</div>
      <Pairs
        kind="glossary"
        pairs={columns.flatMap((each): Pair[] =>
          each.description ? [[each.name, each.description]] : [],
        )}
      />
    </Card>
  );
}
