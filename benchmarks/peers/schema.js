// Rollwright's schema, with the resolvers that the Node peers share.
import { readFileSync } from "node:fs";
import { buildSchema, printSchema } from "graphql";
import { Character, originOf } from "./characters.js";
import { gameOf, refusal } from "./games.js";
import { randomKey, readSession, startSession } from "./sessions.js";

const subgraph = readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8");
// Printing it again leaves out the federation directives.
export const typeDefs = printSchema(buildSchema(subgraph, { assumeValidSDL: true }));

function cleanSeed(given) {
  const seed = given == null ? randomKey() : String(given).trim().normalize("NFC");
  if (!seed || seed.length > 256 || /[\p{Cc}\p{Cs}]/u.test(seed)) {
    throw refusal("INVALID_INPUT", "A seed is 1 to 256 printable characters.");
  }
  return seed;
}

export const resolvers = {
  Query: {
    lookup(_, { system, attribute, score }) {
      const game = gameOf(system);
      return game.row(game.position(attribute), score);
    },
    sheet(_, { system, scores }) {
      const game = gameOf(system);
      const rows = game.keys.map(() => null);
      for (const { attribute, score } of scores) {
        const position = game.position(attribute);
        if (rows[position]) throw refusal("INVALID_INPUT", "An attribute is given twice.");
        rows[position] = game.row(position, score);
      }
      return game.sheet(rows);
    },
    session: (_, { id }) => readSession(id),
  },
  Mutation: {
    rollCharacter(_, { input }) {
      return startSession(new Character(originOf(gameOf(input.system), cleanSeed(input.seed))));
    },
    rollParty(_, { input, size }) {
      if (size < 1 || size > 1000) throw refusal("LIMIT_EXCEEDED", "A party is 1 to 1,000.");
      const game = gameOf(input.system);
      const seed = cleanSeed(input.seed);
      const member = (_, index) => new Character(originOf(game, `${seed}/${index + 1}`));
      return Array.from({ length: size }, member);
    },
  },
  Character: {
    receipt: (character) => character.receipt(),
    sheet: (character) => character.sheet(),
  },
};
