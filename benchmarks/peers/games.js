// The games' tables, built once from the expanded packs, and the sheets made from them.
import { readFileSync } from "node:fs";
import { GraphQLError } from "graphql";
import { packs } from "./options.js";

export const refusal = (code, message) => new GraphQLError(message, { extensions: { code } });

// A formula becomes the function that one would write by hand, over rows in the game's order.
function compile(formula, attributes) {
  const source = formula.replace(/@(\w+)(?:\.(\w+))?/g, (_, key, column) => {
    const position = attributes.findIndex((attribute) => attribute.key === key);
    if (!column || column === "base") return `rows[${position}].score`;
    const cell = attributes[position].columns.findIndex((each) => each.key === column);
    return `rows[${position}].modifiers[${cell}].number`;
  });
  const needs = [...source.matchAll(/rows\[\d+\]/g)].join(" && ");
  const value = source.replace(/\b(ceil|floor|min|max)\(/g, "Math.$1(");
  return new Function("rows", `return ${needs} ? ${value} : null`);
}

class Game {
  constructor({ id, revision, attributes, derived, methods }) {
    this.id = id;
    this.revision = revision;
    this.keys = attributes.map(({ key }) => key);
    this.positions = new Map(this.keys.map((key, position) => [key, position]));
    this.tables = attributes.map(({ table }) => new Map(table.map((row) => [row.score, row])));
    this.rules = derived.map((rule) => ({ ...rule, evaluate: compile(rule.formula, attributes) }));
    this.method = methods.find(({ kind }) => kind === "ROLL");
  }

  position(attribute) {
    const position = this.positions.get(attribute);
    if (position === undefined) throw refusal("UNKNOWN_ATTRIBUTE", "There is no such attribute.");
    return position;
  }

  row(position, score) {
    const row = this.tables[position].get(score);
    if (!row) throw refusal("SCORE_OUT_OF_RANGE", "The score is out of range.");
    return row;
  }

  sheet(rows) {
    const derived = [];
    for (const { key, name, note, evaluate } of this.rules) {
      const value = evaluate(rows);
      if (value !== null) derived.push({ key, name, value, note });
    }
    return { attributes: rows.filter(Boolean), derived };
  }
}

const games = new Map(JSON.parse(readFileSync(packs)).map((pack) => [pack.id, new Game(pack)]));

export function gameOf(id) {
  const game = games.get(id);
  if (!game) throw refusal("UNKNOWN_SYSTEM", "There is no such game.");
  return game;
}
