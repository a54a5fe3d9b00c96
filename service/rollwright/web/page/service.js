import { createClient } from "../client.js";

export const client = createClient();

const games = new Map();

export async function loadGame(id) {
  if (!games.has(id)) games.set(id, await client.system({ id }));
  return games.get(id);
}

/** For a character or a room, which outlive their game's pack. */
export async function loadGameOrBlank(id) {
  try {
    return await loadGame(id);
  } catch (error) {
    if (error.code !== "UNKNOWN_SYSTEM") throw error;
    return { id, name: id, attributes: [], methods: [], options: [], details: [], checks: [] };
  }
}

export const nameOf = (items, key) => items.find((item) => item.key === key)?.name ?? key;
