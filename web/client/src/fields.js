// Chooses fields by dotted paths, as REST's `fields` does: kept or, after a `-`, left out.

import { RollwrightError } from "./errors.js";
import { FEED_TYPES } from "./routes.js";

/** @param {string} path */
const isLeftOut = (path) => path.startsWith("-");

/**
 * Paths into a seat, as paths into an answer that holds it under this name. `number` is always kept.
 * @param {string} name
 * @param {string | readonly string[]} [seatFields]
 */
export function seatPaths(name, seatFields = []) {
  const paths = String(seatFields).match(/[^,\s]+/g) ?? [];
  const inner = paths
    .filter((path) => path !== "-number")
    .map((path) => path.replace(/^-?/, `$&${name}.`));
  return [paths.every(isLeftOut) ? name : `${name}.number`, ...inner];
}

/** Every leaf's path. @param {string} type @returns {string[]} */
const leavesOf = (type) =>
  Object.entries(FEED_TYPES[type]).flatMap(([name, inner]) =>
    inner ? leavesOf(inner).map((leaf) => `${name}.${leaf}`) : name,
  );

/** @param {string[]} leaves @returns {string} */
function selectionSet(leaves) {
  const names = new Set(leaves.map((leaf) => leaf.split(".")[0]));
  const parts = [...names].map((name) => {
    const below = leaves.filter((leaf) => leaf.startsWith(`${name}.`));
    return `${name} ${selectionSet(below.map((leaf) => leaf.slice(name.length + 1)))}`;
  });
  return parts.length ? `{ ${parts.join("")}} ` : "";
}

/** The subscription to these fields of a room's updates. @param {string[]} paths */
export function feedQuery(paths) {
  const all = leavesOf("RoomUpdate");
  /** @param {string} path */
  function under(path) {
    const leaves = all.filter((leaf) => `${leaf}.`.startsWith(`${path.replace(/^-/, "")}.`));
    if (!leaves.length) throw new RollwrightError("INVALID_INPUT", `There is no field ${path}.`);
    return leaves;
  }
  const leftOut = new Set(paths.filter(isLeftOut).flatMap(under));
  const kept = new Set(paths.filter((path) => !isLeftOut(path)).flatMap(under));
  const selection = selectionSet([...kept].filter((leaf) => !leftOut.has(leaf)));
  return `subscription($room: ID! $after: Int) { roomEvents(room: $room after: $after) ${selection}}`;
}
