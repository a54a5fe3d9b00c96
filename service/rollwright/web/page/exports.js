// A sheet as text to paste.

import { linkTo } from "./address.js";
import { summarise } from "./summary.js";

/** Also breaks what Markdown or a chat would turn into a link or a mention. No text starts a line. */
const escaped = (text) => String(text).replace(/[\\`*_[\]<>|~&#@$]|:(?=\S)|\.(?=\p{L})/gu, "\\$&");

const listed = (cells) => cells.map((cell) => cell.join(" ")).join(", ");
const scoreText = ({ score, remark }) => (remark ? `${score} (${remark})` : score);
const paragraphs = (...blocks) =>
  `${blocks
    .map((lines) => lines.join("\n"))
    .filter(Boolean)
    .join("\n\n")}\n`;

export function asText(game, character) {
  const sheet = summarise(game, character);
  const line = (pair) => pair.join(": ");
  return paragraphs(
    [sheet.title, sheet.origin, ...sheet.caveats],
    sheet.attributes.map((each) =>
      [`${each.name} ${scoreText(each)}`, listed(each.cells)].filter(Boolean).join(": "),
    ),
    sheet.derived.map(line),
    sheet.written.map(line),
    [...sheet.facts.map(line), linkTo({ receipt: character.receipt })],
    [game.credit?.attribution],
  );
}

export function asMarkdown(game, character) {
  const sheet = summarise(game, character);
  const item = ([name, value]) => `- **${escaped(name)}:** ${escaped(value)}`;
  const tableRow = (each) =>
    `| ${[each.name, scoreText(each), listed(each.cells)].map(escaped).join(" | ")} |`;
  return paragraphs(
    [`# ${escaped(sheet.title)}`],
    [`*${escaped(sheet.origin)}*`],
    sheet.caveats.map((text) => `> **${escaped(text)}**`),
    ["| Attribute | Score | Gives |", "|---|---|---|", ...sheet.attributes.map(tableRow)],
    [...sheet.derived, ...sheet.written, ...sheet.facts].map(item),
    [`[Open in Rollwright](<${linkTo({ receipt: character.receipt })}>)`],
    [game.credit && `*${escaped(game.credit.attribution)}*`],
  );
}
