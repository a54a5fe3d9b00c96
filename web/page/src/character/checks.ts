import type { CheckValueInput, GameSystem } from "@rollwright/client";

export interface CheckRequest {
  title: string;
  check: string;
  inputs: CheckValueInput[];
}

/** Rolls a check and shows its result: by itself, or in a room. */
export type RollCheck = (request: CheckRequest) => unknown;

/** What a tap on one of a sheet's values rolls, if anything. */
export function shortcutFor(game: GameSystem, key: string, name: string): CheckRequest | undefined {
  const shortcut = game.shortcuts.find(({ value }) => value === key);
  const check = game.checks.find((each) => each.key === shortcut?.check);
  if (!shortcut || !check) return undefined;
  const title = shortcut.inputs.length ? `${check.name}: ${name}` : check.name;
  return { title, check: check.key, inputs: shortcut.inputs };
}

/** The first check that takes a skill which the player has named. */
export function skillShortcut(game: GameSystem, name: string): CheckRequest | undefined {
  for (const check of game.checks) {
    const input = check.inputs.find(({ kind }) => kind === "SKILL");
    if (input) return { title: name, check: check.key, inputs: [{ key: input.key, value: name }] };
  }
  return undefined;
}

/** The attribute input that a request still lacks, which the player gives with one more tap. */
export const openAttribute = (game: GameSystem, { check, inputs }: CheckRequest) =>
  game.checks
    .find(({ key }) => key === check)
    ?.inputs.find(({ kind, key }) => kind === "ATTRIBUTE" && !inputs.some((at) => at.key === key));
