// A game's tables.

import { fragment } from "./address.js";
import { card, html, note, pairs, table } from "./dom.js";
import { cellText } from "./summary.js";

const { a, code, div, h1, li, nav, ol, sup } = html;

/** Neighbouring scores that give the same become one band. */
function bands(rows) {
  const found = [];
  for (const { score, rank, modifiers } of rows) {
    const content = JSON.stringify([rank, modifiers]);
    if (found.at(-1)?.content === content) found.at(-1).last = score;
    else found.push({ content, first: score, last: score, rank, modifiers });
  }
  return found;
}

function attributeCard(
  game,
  { name, description, columns, maxScore, table: usual, optionalTable },
) {
  const hasRanks = game.ranks.length > 0;
  const notes = [
    ...new Set(
      [...usual, ...optionalTable]
        .flatMap(({ modifiers }) => modifiers.map((cell) => cell.note))
        .filter(Boolean),
    ),
  ];
  const cell = (each) => [
    cellText(each),
    each.note && sup({ title: each.note }, ` (${notes.indexOf(each.note) + 1})`),
  ];
  const tableOf = (title, rows) =>
    table(
      title,
      ["Score", ...(hasRanks ? ["Rank"] : []), ...columns.map((column) => column.name)],
      bands(rows).map(({ first, last, rank, modifiers }) => [
        first === last ? first : `${first}–${last}`,
        ...(hasRanks ? [rank] : []),
        ...modifiers.map(cell),
      ]),
    );
  const opening = game.options
    .filter((option) => option.maxScore > maxScore)
    .map((option) => option.name);
  return card(
    name,
    note(description),
    tableOf(name, usual),
    optionalTable.length > 0 && [
      html.h3(`With the option ${opening.join(" or ")}`),
      tableOf(`${name}, optional scores`, optionalTable),
    ],
    notes.length > 0 &&
      ol(
        { class: "notes" },
        notes.map((text) => li(note(text))),
      ),
    pairs(
      "written",
      columns
        .filter((column) => column.description)
        .map((column) => [column.name, column.description]),
    ),
  );
}

export function tablesView({ game, at }) {
  const chosen = game.attributes.find(({ key }) => key === at.attribute) ?? game.attributes[0];
  const link = ({ key, name }) =>
    a(
      {
        href: fragment({ view: "tables", game: game.id, attribute: key }),
        "aria-current": key === chosen.key && "true",
      },
      name,
    );
  const derived = game.derived.map(({ name, formula, note: remark }) => [
    name,
    [code(formula), note(remark)],
  ]);
  return div(
    { class: "column" },
    h1(`${game.name} tables`),
    nav({ class: "chips", "aria-label": "Attributes" }, game.attributes.map(link)),
    attributeCard(game, chosen),
    derived.length > 0 && card("Derived values", pairs("written", derived)),
  );
}
