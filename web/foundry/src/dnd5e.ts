// Maps a character to dnd5e's fields. It matches keys, so whatever a game lacks is left out.

import type { Character, GameSystem } from "@rollwright/client";

export const HIT_POINTS = "system.attributes.hp.max";

const snakeCase = (key = "") => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** An actor's values, by path. Scores are final: the actor gets no advancement that adds to them. */
export function dnd5eValues({ sheet, lists, choices }: Character) {
  const { abilities = {}, skills = {} } = CONFIG.DND5E ?? {};
  const derived = new Map(sheet.derived.map(({ key, value }) => [key, value]));
  const count = (list: string, value: string) =>
    Number(
      [...lists, ...choices].some(({ key, values }) => key === list && values.includes(value)),
    );
  const values: Record<string, number> = {};

  for (const [id, { fullKey }] of Object.entries(abilities)) {
    const row = sheet.attributes.find(({ attribute }) => attribute === fullKey);
    if (!row) continue;
    values[`system.abilities.${id}.value`] = row.score;
    values[`system.abilities.${id}.proficient`] = count("saves", row.attribute);
  }
  for (const [id, { fullKey }] of Object.entries(skills)) {
    const key = snakeCase(fullKey);
    if (derived.has(key))
      values[`system.skills.${id}.value`] = count("proficient", key) + count("expertise", key);
  }
  const hitPoints = derived.get("hit_points");
  if (hitPoints !== undefined) values[HIT_POINTS] = hitPoints;
  return values;
}

/** dnd5e takes the proficiency bonus from class levels, and without one it would be too low. */
export function dnd5eClass(system: GameSystem, { choices }: Character) {
  const [chosen] = choices.find(({ key }) => key === "class")?.values ?? [];
  const rule = system.choices.find(({ key }) => key === "class");
  const option = rule?.options.find(({ key }) => key === chosen);
  const hitDie = option?.values.find(({ key }) => key === "hit_die")?.text.match(/\d+$/);
  if (!option || !hitDie) return undefined;
  return {
    name: option.name,
    type: "class",
    // With the usual identifier, a class from a compendium would add a level to this one.
    system: {
      identifier: `rollwright-${option.key}`,
      levels: 1,
      hd: { denomination: `d${hitDie}` },
    },
  };
}
