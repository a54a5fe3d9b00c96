// The world's room, as this browser follows it.

import { hasCode, type RoomClient, type RoomView } from "@rollwright/client";
import { notify, refusal, report } from "./text";
import { service, serviceUrl, sharedRoom } from "./world";

export interface Table {
  room: RoomClient;
  invite: string;
  /** The latest. */
  view: RoomView;
  /** How many events the room had when this browser came. */
  eventsBefore: number;
  /** Resolves when `view` has been replaced. */
  nextView: PromiseWithResolvers<void>;
}

type Listener = (table: Table) => void;

const listeners: Listener[] = [];
let following: { table: Promise<Table>; stop: AbortController } | undefined;

/** Runs `work` after each change of the room, one run at a time. */
export function onView(work: (table: Table) => Promise<void>) {
  let last = Promise.resolve();
  listeners.push((table) => {
    last = last
      .then(() => work(table))
      .catch(report)
      .catch(reportError);
  });
}

/** Follows the room from the first call on. After a failure, the next call tries again. */
export async function currentTable() {
  following ??= follow();
  return following.table;
}

export function leaveTable() {
  following?.stop.abort();
  following = undefined;
}

const howToOpen = () => (game.user.isGM ? "Type /rw new to open one." : "The GM can open one.");

/** Only the GM's browser makes actors, and their sheets show no dice. */
function seatFields() {
  const dice = ["rolls", "discardedRolls", "rolledValues", "choices.rolls", "history.rolls"];
  const sheet = ["isSubmitted", "character", ...dice.map((path) => `-character.${path}`)];
  return ["name", "isRetired", ...(game.user.isGM ? sheet : [])];
}

function follow() {
  const shared = sharedRoom();
  if (!shared) throw refusal(`This world has no room. ${howToOpen()}`);
  const room = service().connectRoom(shared.id);
  const stop = new AbortController();
  const { promise, resolve, reject } = Promise.withResolvers<Table>();
  let table: Table | undefined;

  function onChange(view: RoomView) {
    const [fault] = view.verdict.faults;
    if (fault && fault !== table?.view.verdict.faults[0])
      notify(`This room cannot be verified. ${fault}`, "error");
    const nextView = Promise.withResolvers<void>();
    table?.nextView.resolve();
    table ??= {
      room,
      invite: shared?.invite ?? "",
      view,
      nextView,
      eventsBefore: view.events.length,
    };
    Object.assign(table, { view, nextView });
    resolve(table);
    for (const listener of listeners) listener(table);
  }

  function fail(error: Error) {
    if (following?.stop === stop) leaveTable();
    const gone = refusal(`This world's room has expired, or was deleted. ${howToOpen()}`);
    const reason = hasCode(error, "NOT_FOUND") ? gone : error;
    if (table) notify(reason.message, "error");
    reject(reason);
  }

  function onState(state: string) {
    if (state !== "offline" || table) return;
    const hint = "If the browser asks about your local network, allow it.";
    fail(refusal(`The service at ${serviceUrl()} does not answer. ${hint}`));
  }

  room
    .watch(onChange, { signal: stop.signal, onState, seatFields: seatFields() })
    .then(() => reject(refusal("The world's room has changed. Try again.")), fail);
  return { table: promise, stop };
}
