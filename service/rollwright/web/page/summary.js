// What a sheet says, in the same words on the page and in its exports.

import { decimal, percent, signed } from "./numbers.js";
import { nameOf } from "./service.js";

export const cellText = ({ text }) => text || "—";

export const characterName = (character) =>
  character.details.find(({ key }) => key === "name")?.values.join(" ");

/** A house rule is among the departures too, and is said once. */
export const caveats = ({ houseRule, departures }) => [
  ...new Set([houseRule, ...departures].filter(Boolean)),
];

export function summarise(game, character) {
  const { sheet, seat, seed, percentile, unspentPoints } = character;
  const skillText = ({ name, level, levelName }) =>
    `${name} ${signed(level)}${levelName ? ` (${levelName})` : ""}`;
  const written = character.details
    .filter(({ key }) => key !== "name")
    .map(({ name, values }) => [name, values.join(", ")]);
  return {
    title: characterName(character) || "Unnamed character",
    origin: [
      game.name,
      nameOf(game.methods, character.method),
      ...character.options.map((key) => nameOf(game.options, key)),
    ].join(" · "),
    caveats: caveats(character),
    attributes: sheet.attributes.map(({ attribute, score, rank, modifiers }) => {
      const { base } = sheet.scores.find((each) => each.attribute === attribute);
      return {
        name: nameOf(game.attributes, attribute),
        score,
        remark: [rank, base !== score && `base ${base}`].filter(Boolean).join(", "),
        cells: modifiers.map((cell) => [cell.name, cellText(cell)]),
      };
    }),
    derived: sheet.derived.map(({ name, value }) => [name, decimal(value)]),
    written: character.skills.length
      ? [...written, ["Skills", character.skills.map(skillText).join(", ")]]
      : written,
    facts: [
      [
        "Total",
        `${character.total}${percentile === null ? "" : `, which matches or beats ${percent(percentile / 100)} of sets`}`,
      ],
      unspentPoints !== null && ["Points left", String(unspentPoints)],
      seed && ["Seed", seed],
      seat && [
        "Seat",
        `${seat.seat}${seat.attempt ? ", re-rolled" : ""}, which only its room can confirm`,
      ],
    ].filter(Boolean),
    notes: [
      ...character.notes,
      ...sheet.attributes.flatMap(({ attribute, modifiers }) =>
        modifiers
          .filter((cell) => cell.note)
          .map((cell) => `${nameOf(game.attributes, attribute)}, ${cell.name}: ${cell.note}`),
      ),
    ],
  };
}
