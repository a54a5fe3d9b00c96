// The members that each kind of event has. They are listed by hand, and not generated from the API,
// so that a member which the verifier does not check is never taken for known.

import { newerVersion } from "../errors.js";
import { isBoolean, isInteger, isString, mismatches, SET_RULES } from "../shapes.js";
import { ensure } from "./state.js";

/** @import { Shape } from "../shapes.js" */

const words = (/** @type {string} */ text) => text.split(" ");

const ROLL = "seat roll secret entropy seed nextCommitment isVoid? faces?";
/** Each kind's members. @type {Record<string, string>} */
const FORMAT_1 = {
  OPENED: "rules",
  ROLLED: "seat attempt method entropy seed faces scores",
  REROLL_ALLOWED: "seat",
  SUBMITTED: "seat receipt",
  CLOSED: "",
  REVEALED: "secret",
};
/** @type {Record<string, string>} */
const FORMAT_2 = {
  ...FORMAT_1,
  OPENED: "rules commitments",
  JOINED: "seat name nextCommitment",
  SEAT_ADDED: "seat name nextCommitment",
  SEAT_RENAMED: "seat name",
  SEAT_RETIRED: "seat",
  TICKET_REPLACED: "seat",
  CHANGES_ALLOWED: "seat",
  DOOR_OPENED: "",
  DOOR_CLOSED: "",
  INVITE_REPLACED: "",
  CHANGED: "seat change",
  ROLLED: `${ROLL} attempt method scores?`,
  DICE_ROLLED: `${ROLL} formula label? totals?`,
  CHECK_ROLLED: `${ROLL} check label? totals? success? outcome?`,
  VALUES_ROLLED: `${ROLL} draws label? totals?`,
};
/** @type {Record<string, string>} */
const CHANGES = {
  BONUS: "attribute amount",
  FALL: "attribute amount",
  DROP: "attribute score",
  RECOVERY: "attribute?",
  UNDO: "",
};

/** @type {Shape} */
const METHOD = {
  key: isString,
  kind: new Set(words("ROLL POINT_BUY ARRAY")),
  "formula?": isString,
  "budget?": isInteger,
  "houseRule?": isString,
  "costs?": [{ score: isInteger, points: isInteger }],
  "scores?": [isInteger],
  "setRules?": SET_RULES,
  "inOrder?": isBoolean,
  "swaps?": isInteger,
};
/** @type {Shape} */
const STAGE = {
  name: isString,
  roll: isString,
  add: [{ name: isString, formula: isString, "note?": isString }],
  succeedsOn: [isInteger],
  failsOn: [isInteger],
  outcomes: [{ key: isString, name: isString, success: isBoolean, "when?": isString }],
  "minimum?": isInteger,
  "atLeast?": isInteger,
  "atMost?": isInteger,
  "mark?": new Set(words("NOT_AVAILABLE ONLY_ON_CRITICAL_SUCCESS UNLESS_CRITICAL_FAILURE")),
  "note?": isString,
};
/** @type {Shape} */
const EVENT = {
  number: isInteger,
  kind: new Set(Object.keys(FORMAT_2)),
  hash: isString,
  "rules?": {
    room: isString,
    commitment: isString,
    system: isString,
    revision: isString,
    attributes: [isString],
    methods: [METHOD],
    options: [isString],
    hasReroll: isBoolean,
    seats: [isString],
    "format?": isInteger,
  },
  "commitments?": [isString],
  "seat?": isInteger,
  "name?": isString,
  "receipt?": isString,
  "change?": {
    kind: new Set(Object.keys(CHANGES)),
    "attribute?": isString,
    "amount?": isInteger,
    "score?": isInteger,
  },
  "roll?": isInteger,
  "secret?": isString,
  "entropy?": isString,
  "seed?": isString,
  "nextCommitment?": isString,
  "attempt?": isInteger,
  "method?": isString,
  "formula?": isString,
  "check?": { key: isString, name: isString, stages: [STAGE] },
  "draws?": [{ key: isString, kind: new Set(words("VALUE CHOICE")), formula: isString }],
  "label?": isString,
  "isVoid?": (value) => value === true,
  "faces?": [(/** @type {unknown} */ faces) => Array.isArray(faces) && faces.every(isInteger)],
  "scores?": [isInteger],
  "totals?": [isInteger],
  "success?": isBoolean,
  "outcome?": isString,
};

export const NEWEST_FORMAT = 2;

/** Throws NEWER_VERSION for anything unknown, and a Fault for anything misplaced. @param {any} event @param {number} format */
export function checkShape(event, format) {
  const found = [...mismatches(event, EVENT)];
  if (found.some((each) => each.isUnknown)) throw newerVersion("event");
  ensure(!found.length, `its ${found[0]?.path} is missing or of the wrong type`);
  const kinds = format === 1 ? FORMAT_1 : FORMAT_2;
  ensure(event.kind in kinds, "it is no move that a room of this format has");
  checkMembers(event, `number kind hash ${kinds[event.kind]}`);
  if (event.change) checkMembers(event.change, `kind ${CHANGES[event.change.kind]}`);
}

/** @param {Record<string, unknown>} value @param {string} members */
function checkMembers(value, members) {
  const shape = Object.fromEntries(words(members.trim()).map((name) => [name, () => true]));
  const [wrong] = mismatches(value, shape);
  ensure(!wrong, `its ${wrong?.path} is ${wrong?.isUnknown ? "out of place" : "missing"}`);
}
