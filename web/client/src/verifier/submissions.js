// Checks a character that a seat hands in. With no pack, it leaves out a game's rules for steps.

import { hasCode } from "../errors.js";
import { parseFormula } from "../formulas.js";
import { readReceipt } from "../receipts.js";
import { DRAWS_PER_VALUE, newBudget, openStream } from "../stream.js";
import { isClean } from "../text.js";
import { same } from "./chain.js";
import { fewestSwaps, isRearranged, setRulesOf } from "./sets.js";
import { drawKey, ensure, Fault, seatOf } from "./state.js";

/** @import { Receipt, Step } from "../receipts.js" */
/** @import { RoomMethod, RoomRules } from "../types.js" */
/** @import { CheckedEvent, RoomState, SeatState } from "./state.js" */
/** @typedef {Omit<Receipt, "steps">} Origin */

const MAX_RECEIPT_LENGTH = 8_192;
const MAX_STEPS = 100;
const FORMAT_1_SUBMISSIONS = 5;
const CREATION_STEPS = ["arrange", "details", "skills", "choose", "seed"];

/** @param {RoomState} room @param {CheckedEvent} event */
export function submitted(room, event) {
  const seat = seatOf(room, event);
  const { receipt } = event;
  ensure(receipt !== seat.receipt, "the seat hands in the same character twice");
  ensure(
    room.format > 1 || seat.submissions < FORMAT_1_SUBMISSIONS + seat.sets.slice(1).length,
    "the seat hands in too many characters",
  );
  const { steps, ...origin } = read(receipt);
  const method = room.rules.methods.find((each) => each.key === origin.method);
  ensure(method, "its character's method is not one that the room allows");
  const first = seat.sets.length
    ? rolledScores(room, seat, origin, method)
    : boughtScores(room.rules, origin, method);
  ensure(
    steps.every(({ step }) => CREATION_STEPS.includes(step)),
    "its character has a re-roll, bonus or drop of its own",
  );
  ensure(
    steps.flatMap(writtenTexts).every((text) => isClean(text, 200)),
    "its character holds text that no character can",
  );
  const picks = latest(steps, "picks");
  const character = {
    scores: arrangedScores(first, steps, method),
    picks: Object.fromEntries(
      picks.filter(([, pick]) => pick.formula == null).map(([key, pick]) => [key, pick.options]),
    ),
    skills: steps.findLast(({ step }) => step === "skills")?.skills ?? [],
  };
  if (room.format > 1) checkSeedsAreRolls(seat, steps);
  const rolled = checkDraws(seat, origin, steps);
  ensure(
    !seat.hasChecked || seat.changesAllowed || same(character, seat.character),
    "the seat changes its character after a check, without a grant",
  );
  for (const { key, formula } of rolled) seat.fixed.set(key, formula);
  Object.assign(seat, { character, receipt, changesAllowed: false });
  seat.submissions++;
}

/** @param {string} receipt */
function read(receipt) {
  ensure(receipt.length <= MAX_RECEIPT_LENGTH, "its receipt is too long");
  ensure(!/\s/.test(receipt), "its receipt holds white space");
  try {
    const character = readReceipt(receipt);
    ensure(character.steps.length <= MAX_STEPS, "its receipt has too many steps");
    return character;
  } catch (error) {
    throw hasCode(error, "INVALID_INPUT") ? new Fault("its receipt is damaged") : error;
  }
}

/** @param {Step} step @returns {string[]} */
const writtenTexts = ({ details = {}, skills = [] }) => [
  ...Object.values(details).flat(),
  ...skills.map((/** @type {[string, number]} */ [name]) => name),
];

/** @param {RoomState} room @param {SeatState} seat @param {Origin} origin @param {RoomMethod} method */
function rolledScores({ format, rules }, seat, origin, method) {
  const set = seat.sets[seat.sets.length - 1];
  const { system, revision, attributes, options } = rules;
  const expected = {
    ...{ system, revision, attributes, options },
    method: set.method,
    rules: setRulesOf(method),
    seed: set.seed,
    seat: [rules.room, seat.number, set.attempt],
    rollsInRoom: format > 1,
  };
  ensure(
    same({ rollsInRoom: false, ...origin }, expected),
    "its character does not come from the seat's latest roll",
  );
  return set.scores;
}

/** @param {RoomRules} rules @param {Origin} origin @param {RoomMethod} method */
function boughtScores(rules, origin, { formula, kind, scores, costs, budget }) {
  const { bought } = origin;
  ensure(
    !formula &&
      bought?.length === rules.attributes.length &&
      (origin.rules ?? origin.seed ?? origin.seat) == null &&
      origin.system === rules.system &&
      same(origin.attributes, rules.attributes) &&
      origin.options.every((key) => rules.options.includes(key)),
    "its character is no build that the room allows",
  );
  const price = (/** @type {number} */ score) =>
    costs?.find((cost) => cost.score === score)?.points ?? Infinity;
  ensure(
    kind === "POINT_BUY"
      ? bought.reduce((sum, score) => sum + price(score), 0) <= (budget ?? 0)
      : isRearranged(bought, scores ?? []),
    "its scores are not ones that the room's method gives",
  );
  return bought;
}

/** @param {number[]} first @param {Step[]} steps @param {RoomMethod} method @returns {number[]} */
function arrangedScores(first, steps, { inOrder, swaps, setRules }) {
  const arrangements = steps.filter(({ step }) => step === "arrange");
  const scores = arrangements.at(-1)?.scores ?? first;
  ensure(
    arrangements.every((step) => step.scores.length === first.length) &&
      isRearranged(scores, first),
    "its character's scores are not the ones that it started with",
  );
  const allowed = inOrder ? 0 : (swaps ?? setRules?.swaps);
  ensure(
    allowed == null || fewestSwaps(first, scores) <= allowed,
    "its character's scores are rearranged more than the method allows",
  );
  return scores;
}

/** The picks or values that stand after all steps. @param {Step[]} steps @param {"picks" | "values"} field @returns {[string, any][]} */
const latest = (steps, field) =>
  Object.entries(Object.assign({}, ...steps.map((step) => step[field]))).filter(([, item]) => item);

/** Checks the character's rolled values and choices, and gives those that the room rolled. @param {SeatState} seat @param {Origin} origin @param {Step[]} steps */
function checkDraws(seat, origin, steps) {
  const seedOf = seedsOf(origin, seedSteps(steps));
  for (const [index, { picks, values }] of steps.entries()) {
    const seedSoFar = seedsOf(origin, seedSteps(steps.slice(0, index)));
    for (const [key, made] of [...Object.entries(picks ?? {}), ...Object.entries(values ?? {})]) {
      const hasDice = made?.total != null || made?.totals?.length > 0;
      ensure(
        made?.formula == null ? !hasDice : hasDice && seedSoFar(key, made.formula),
        `its character's ${key} has no roll behind it`,
      );
    }
  }
  const rolled = [
    ...latest(steps, "values").map(([key, { formula, total }]) => ({
      key,
      formula,
      totals: [total],
      label: `value/${key}`,
    })),
    ...latest(steps, "picks")
      .filter(([, { formula }]) => formula != null)
      .map(([key, { formula, totals }]) => ({ key, formula, totals, label: `choice/${key}` })),
  ];
  const budget = newBudget();
  for (const { key, formula, totals, label } of rolled) {
    budget.draws += totals.length * DRAWS_PER_VALUE;
    const roll = parseFormula(formula);
    const drawFace = openStream(String(seedOf(key, formula)), label, budget);
    for (const total of totals)
      ensure(
        roll(drawFace).total === total,
        `its character's ${key} does not follow from its seed`,
      );
    ensure(
      !origin.rollsInRoom || (seat.fixed.get(key) ?? formula) === formula,
      `its character's ${key} is not the one that the seat rolled last`,
    );
  }
  return origin.rollsInRoom ? rolled : [];
}

/** @param {Step[]} steps */
const seedSteps = (steps) => steps.filter(({ step }) => step === "seed");
/** @param {Step} step */
const diceOf = (step) => Object.entries(step.dice ?? {});

/** With a seed of their own, a player could try seeds until the hit points please. @param {SeatState} seat @param {Step[]} steps */
function checkSeedsAreRolls(seat, steps) {
  for (const step of seedSteps(steps)) {
    const dice = diceOf(step);
    ensure(
      dice.length &&
        dice.every(([key, formula]) => seat.draws.get(drawKey(key, formula)) === step.seed),
      "its character has a seed that the room did not roll",
    );
  }
}

/**
 * A character has one seed, unless each of its draws is a roll of the room.
 * @param {Origin} origin
 * @param {Step[]} steps Those that give a seed.
 * @returns {(key: string, formula: string) => string | undefined}
 */
function seedsOf(origin, steps) {
  const seeds = [origin.seed ?? [], ...steps.map((step) => step.seed)].flat();
  ensure(
    steps.every((step) => diceOf(step).length > 0 === !!origin.rollsInRoom) &&
      (origin.rollsInRoom || seeds.length <= 1),
    "its character has a seed too many",
  );
  ensure(
    steps.every((step) => isClean(step.seed, 256)),
    "its character has a seed that is not allowed",
  );
  if (!origin.rollsInRoom) return () => seeds[0];
  return (key, formula) => steps.find((step) => step.dice[key] === formula)?.seed;
}
