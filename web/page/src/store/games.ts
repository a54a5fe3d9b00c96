import { signal } from "@preact/signals";
import { type GameSystem, hasCode } from "@rollwright/client";
import { useLayoutEffect } from "preact/hooks";
import { freshClient, type Query, useCachedQuery } from "./service";
import { CACHE, read, write } from "./storage";

/** The game on screen, for the page's frame. */
export const shownGame = signal<GameSystem | undefined>(undefined);

export const useGames = () => useCachedQuery("games", () => freshClient.systems());

/** Characters and rooms outlive their game's pack. */
const withoutPack = (id: string): GameSystem => ({
  id,
  name: id,
  revision: "",
  description: "",
  credit: { source: "", licence: "", attribution: "", url: null },
  attributes: [],
  methods: [],
  options: [],
  ranks: [],
  derived: [],
  details: [],
  checks: [],
  choices: [],
  rolledValues: [],
  texts: [],
  tables: [],
  parts: [],
  shortcuts: [],
  reroll: null,
  bonuses: null,
  drops: null,
  falls: null,
  skills: null,
});

export function useGame(id: string | undefined, needsPack = true): Query<GameSystem> {
  const answer = useCachedQuery(id && `game:${id}`, () => freshClient.system({ id: id ?? "" }));
  const game = answer.value;
  useLayoutEffect(() => {
    shownGame.value = game;
    if (game) write("game", game.id);
  }, [game]);
  if (id && !needsPack && hasCode(answer.error, "UNKNOWN_SYSTEM"))
    return { value: withoutPack(id), isLoading: false };
  return answer;
}

export const gameName = (id: string) =>
  read<GameSystem[]>(`${CACHE}games`)?.find((game) => game.id === id)?.name ?? id;
