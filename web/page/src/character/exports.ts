// A sheet as text to paste.

import type { Character, GameSystem } from "@rollwright/client";
import { linkTo } from "../store/address";
import { listed, summarise } from "./summary";

type Summary = ReturnType<typeof summarise>;

/** Also breaks what Markdown or a chat would turn into a link or a mention. No text starts a line. */
const escaped = (text: string) => text.replace(/[\\`*_[\]<>|~&#@$]|:(?=\S)|\.(?=\p{L})/gu, "\\$&");

function paragraphs(...blocks: string[][]) {
  const texts = blocks.map((lines) => lines.join("\n")).filter(Boolean);
  return `${texts.join("\n\n")}\n`;
}

/** Everything that reads as a name and a text. */
const linesOf = ({ identity, groups, skills, written, missing, facts }: Summary) =>
  [
    ...identity,
    ...groups.flatMap(({ name, values }) =>
      name ? [[name, listed(values)]] : values.map((value) => [value.name, value.text]),
    ),
    ["Skills", listed(skills)],
    ...written,
    ["Still to fill in", missing.join(", ")],
    ...facts,
  ].filter(([, text]) => text);

export const asLink = (_: GameSystem, { receipt }: Character) => linkTo({ receipt });

export function asText(game: GameSystem, character: Character) {
  const sheet = summarise(game, character);
  return paragraphs(
    [sheet.title, sheet.origin, ...sheet.caveats],
    sheet.attributes.map((each) =>
      [`${each.name} ${each.scoreText}`, listed(each.cells)].filter(Boolean).join(": "),
    ),
    linesOf(sheet).map((line) => line.join(": ")),
    sheet.notes,
    [asLink(game, character)],
    [game.credit.attribution],
  );
}

export function asMarkdown(game: GameSystem, character: Character) {
  const sheet = summarise(game, character);
  const { attribution } = game.credit;
  const rows = sheet.attributes.map(
    (each) => `| ${[each.name, each.scoreText, listed(each.cells)].map(escaped).join(" | ")} |`,
  );
  return paragraphs(
    [`# ${escaped(sheet.title)}`],
    [`*${escaped(sheet.origin)}*`],
    sheet.caveats.map((text) => `> **${escaped(text)}**`),
    ["| Attribute | Score | Gives |", "|---|---|---|", ...rows],
    linesOf(sheet).map(([name, text]) => `- **${escaped(name)}:** ${escaped(text)}`),
    ...sheet.notes.map((text) => [`Note: ${escaped(text)}`]),
    [`[Open in Rollwright](<${asLink(game, character)}>)`],
    [attribution && `*${escaped(attribution)}*`],
  );
}
