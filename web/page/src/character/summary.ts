// What a sheet says, in the same words on the page and in its exports.

import type { Character, GameSystem } from "@rollwright/client";
import { characterName, nameOf } from "../names";
import { decimal, percent, signed } from "../ui/numbers";

const MAX_UNDER_TITLE = 3;

type Line = [name: string, text: string];

/** `key` is what the game's shortcuts name it by. */
export interface Value {
  key: string;
  name: string;
  text: string;
  note: string | null;
}

/** A house rule is among the departures too, and is said once. */
export const caveatsOf = ({
  houseRule,
  departures,
}: Pick<Character, "houseRule" | "departures">) => [
  ...new Set([...(houseRule ? [houseRule] : []), ...departures]),
];

export const listed = (values: { name: string; text: string }[]) =>
  values.map(({ name, text }) => `${name} ${text}`).join(", ");

export const missingOf = (game: GameSystem, { missing }: Pick<Character, "missing">) =>
  missing.map((key) => nameOf(game.parts, key));

function attributesOf(game: GameSystem, { sheet }: Character) {
  return sheet.attributes.map(({ attribute, score, rank, modifiers }, index) => {
    const { base } = sheet.scores[index];
    const remark = [rank, base !== score && `base ${base}`].filter(Boolean).join(", ");
    return {
      key: attribute,
      name: nameOf(game.attributes, attribute),
      score,
      remark,
      scoreText: remark ? `${score} (${remark})` : String(score),
      cells: modifiers.map(({ key, name, text, note }) => ({
        key: `${attribute}.${key}`,
        name,
        text: text || "—",
        note,
      })),
    };
  });
}

/** The headline values come first, in a group with no name, and then those that are rolled. */
function groupsOf(game: GameSystem, { sheet }: Character) {
  const groups = new Map<string, Value[]>([["", []]]);
  for (const { key, name, value, note } of sheet.derived) {
    const rule = game.derived.find((each) => each.key === key);
    const group = (rule ?? game.rolledValues.find((each) => each.key === key))?.group ?? "";
    const text = rule?.isBonus ? signed(value) : decimal(value);
    groups.set(group, [...(groups.get(group) ?? []), { key, name, text, note }]);
  }
  const isRolled = ({ key }: Value) => game.shortcuts.some(({ value }) => value === key);
  const rankOf = ([name, values]: [string, Value[]]) =>
    !name ? 0 : values.every(isRolled) ? 1 : 2;
  return [...groups]
    .filter(([, values]) => values.length)
    .sort((one, other) => rankOf(one) - rankOf(other))
    .map(([name, values]) => ({ name, values }));
}

/** The first choices say who the character is, and stand under its name. */
function writtenOf({ choices, lists, details, sheet }: Character) {
  const picked = choices.filter(({ list }) => !list);
  const first = picked.filter(({ names }) => names.length === 1).slice(0, MAX_UNDER_TITLE);
  const named = [...picked.filter((choice) => !first.includes(choice)), ...lists];
  const identity = first.map(({ name, names }): Line => [name, names[0]]);
  const written = [
    ...named.map(({ name, names }): Line => [name, names.join(", ")]),
    ...sheet.texts.map(({ name, text }): Line => [name, text]),
    ...details
      .filter(({ key }) => key !== "name")
      .map(({ name, values }): Line => [name, values.join(", ")]),
  ].filter(([, text]) => text);
  return { identity, written };
}

function factsOf({ total, percentile, unspentPoints, history, seed, seat }: Character) {
  const share =
    percentile === null ? "" : `, which matches or beats ${percent(percentile / 100)} of sets`;
  const facts: Line[] = [
    ["Total", `${total}${share}`],
    ["Points left", String(unspentPoints ?? "")],
    ["Re-roll", seat?.attempt || history.some(({ kind }) => kind === "REROLLED") ? "taken" : ""],
    ["Seed", seat ? "" : (seed ?? "")],
    ["Seat", seat ? `${seat.seat}, which only its room can confirm` : ""],
  ];
  return facts.filter(([, text]) => text);
}

export function summarise(game: GameSystem, character: Character) {
  const attributes = attributesOf(game, character);
  const footnotes = attributes.flatMap(({ name, cells }) =>
    cells.flatMap((cell) => (cell.note ? `${name}, ${cell.name} ${cell.text}: ${cell.note}` : [])),
  );
  return {
    title: characterName(character) || "Unnamed character",
    origin: [
      game.name,
      nameOf(game.methods, character.method),
      ...character.options.map((key) => nameOf(game.options, key)),
    ].join(" · "),
    caveats: caveatsOf(character),
    attributes,
    groups: groupsOf(game, character),
    skills: character.skills.map(({ name, level, levelName }) => ({
      name,
      text: levelName ? `${signed(level)} (${levelName})` : signed(level),
    })),
    ...writtenOf(character),
    missing: missingOf(game, character),
    facts: factsOf(character),
    notes: [...character.notes, ...footnotes],
  };
}
