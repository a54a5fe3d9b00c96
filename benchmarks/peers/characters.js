// Characters: rw1 dice with every die recorded, and Rollwright's receipt.
import { createHmac } from "node:crypto";
import { crc32 } from "node:zlib";
import { pack } from "msgpackr";
import { gameOf, refusal } from "./games.js";

class Stream {
  constructor(seed, label) {
    this.seed = seed;
    this.label = label;
    this.blocks = 0;
    this.bytes = "";
    this.next = 0;
  }

  // For dice of at most 256 sides.
  face(sides) {
    for (;;) {
      if (this.next === this.bytes.length) {
        const message = `rw1:${this.label}:${this.blocks++}`;
        // A string is cheaper to make than a Buffer.
        this.bytes = createHmac("sha256", this.seed).update(message).digest("latin1");
        this.next = 0;
      }
      const value = this.bytes.charCodeAt(this.next++);
      if (value < 256 - (256 % sides)) return (value % sides) + 1;
    }
  }
}

const formulas = new Map();

function parse(formula) {
  let parsed = formulas.get(formula);
  if (!parsed) {
    const match = /^(\d+)d(\d+)(?:rr(\d+))?$/.exec(formula);
    if (!match) throw refusal("INVALID_FORMULA", "The peers roll only NdS and NdSrrF.");
    parsed = { formula, count: +match[1], sides: +match[2], rerolled: +(match[3] ?? 0) };
    formulas.set(formula, parsed);
  }
  return parsed;
}

function roll({ formula, count, sides, rerolled }, stream) {
  const dice = [];
  let total = 0;
  for (let kept = 0; kept < count;) {
    const face = stream.face(sides);
    const isKept = face !== rerolled;
    dice.push({ sides, face, value: face, status: isKept ? "KEPT" : "REROLLED", exploded: false });
    if (isKept) {
      kept += 1;
      total += face;
    }
  }
  return { formula, total, dice };
}

export function originOf({ id, revision, keys, method }, seed) {
  return [id, revision, keys, method.key, [], method.formula, seed, null, null, null];
}

export class Character {
  constructor(origin) {
    const [system, , attributes, , , formula, seed] = origin;
    const parsed = parse(formula);
    const stream = new Stream(seed, "scores/0");
    this.origin = origin;
    this.system = system;
    this.seed = seed;
    this.rolls = attributes.map(() => roll(parsed, stream));
  }

  receipt() {
    const payload = pack([this.origin, []]);
    const whole = Buffer.allocUnsafe(payload.length + 4);
    whole.set(payload);
    whole.writeUInt32BE(crc32(payload), payload.length);
    return `r1${whole.toString("base64url")}`;
  }

  sheet() {
    const game = gameOf(this.system);
    return game.sheet(this.rolls.map(({ total }, position) => game.row(position, total)));
  }
}
