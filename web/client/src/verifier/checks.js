// Rolls a check again from the plan in its event, which has every number filled in.

import { rollFormula } from "../formulas.js";
import { openStream } from "../stream.js";

/** @import { CheckPlan } from "../types.js" */
/** @typedef {CheckPlan["stages"][number]} Stage */

/** Stages go in turn until one succeeds. @param {CheckPlan} plan @param {string} seed */
export function rollCheck({ stages }, seed) {
  if (!stages.length) throw new RangeError("it has no stage");
  const drawFace = openStream(seed, "dice/0");
  const results = [];
  /** @type {{success?: boolean, outcome?: string}} */
  let decision = {};
  for (const stage of stages) {
    const formulas = [stage.roll, ...stage.add.map((each) => each.formula)];
    const isHopeless = stage.mark === "NOT_AVAILABLE";
    const rolls = isHopeless ? [] : formulas.map((each) => rollFormula(each, drawFace));
    const sum = rolls.reduce((total, each) => total + each.total, 0);
    const total = isHopeless ? 0 : Math.max(sum, stage.minimum ?? sum);
    const formula = formulas
      .filter((each, at) => !at || each !== "0")
      .join(" + ")
      .replace(/\+ -(\d+)(?= \+|$)/g, "- $1");
    results.push({ name: stage.name, formula, total, dice: rolls.flatMap((each) => each.dice) });
    decision = isHopeless ? { success: false } : decide(stage, rolls[0].total, total);
    if (decision.success) break;
  }
  return { results, ...decision };
}

/** @param {Stage} stage @param {number} natural @param {number} total */
function decide({ outcomes, atLeast, atMost, succeedsOn, failsOn, mark }, natural, total) {
  if (outcomes.length) {
    const { key, success } =
      outcomes.find(({ when }) => when != null && holds(when, natural, total)) ??
      outcomes[outcomes.length - 1];
    return { success, outcome: key };
  }
  if (atLeast == null && atMost == null) return {};
  if (succeedsOn.includes(natural)) return { success: true };
  if (failsOn.includes(natural)) return { success: false };
  if (mark) return { success: mark === "UNLESS_CRITICAL_FAILURE" };
  return { success: atLeast == null ? total <= Number(atMost) : total >= atLeast };
}

/** @param {string} condition @param {number} natural @param {number} total */
function holds(condition, natural, total) {
  const filled = condition
    .replaceAll("@roll.natural", `(${natural})`)
    .replaceAll("@roll.total", `(${total})`);
  const noDice = () => {
    throw new RangeError("an outcome's condition has dice");
  };
  return rollFormula(`if(${filled}, 1, 0)`, noDice).total === 1;
}
