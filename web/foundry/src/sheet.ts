// A character's sheet as a journal page, which any game system can show.

import type { Character, GameSystem } from "@rollwright/client";
import { listed, summarise } from "../../page/src/character/summary";
import { asHtml } from "./text";
import { serviceUrl } from "./world";

const tag = (name: string, text: string) => `<${name}>${asHtml(text)}</${name}>`;

function table(title: string, rows: string[][]) {
  const lines = rows.map(
    ([head, ...cells]) =>
      `<tr>${tag("th", head)}${cells.map((cell) => tag("td", cell)).join("")}</tr>`,
  );
  return rows.length ? `${tag("h2", title)}<table><tbody>${lines.join("")}</tbody></table>` : "";
}

export function sheetHtml(system: GameSystem, character: Character) {
  const { origin, caveats, attributes, groups, skills, written, missing, notes } = summarise(
    system,
    character,
  );
  const pairs = (values: { name: string; text: string }[]) =>
    values.map(({ name, text }) => [name, text]);
  const scores = attributes.map(({ name, scoreText, cells }) => [name, scoreText, listed(cells)]);
  const lacks = missing.length ? [`Still lacks: ${missing.join(", ")}`] : [];
  const link = `${serviceUrl()}#${new URLSearchParams({ receipt: character.receipt })}`;
  return [
    ...[origin, ...caveats, ...lacks].map((text) => tag("p", text)),
    table("Scores", scores),
    ...groups.map(({ name, values }) => table(name || "Numbers", pairs(values))),
    table("Skills", pairs(skills)),
    table("Details", written),
    ...notes.map((text) => tag("p", text)),
    `<p><a href="${foundry.utils.escapeHTML(link)}">This character, with every die</a></p>`,
    tag("p", `${system.credit.attribution} Licence: ${system.credit.licence}.`),
  ].join("");
}
