// Changes on their way to the server. Each is stored before it is sent, under a request key, and
// is sent until it is answered: by this tab, by another, or after a reload. So none is lost, and
// none counts twice.

import { effect, signal } from "@preact/signals";
import {
  type CallOptions,
  type Character,
  hasCode,
  RollwrightError,
  randomKey,
  type Session,
} from "@rollwright/client";
import { type Change, type Edit, type EditCall, isText, type ValuesOf } from "./changes";
import { adopt, dropSession, keep, saved, sheetOf, update } from "./characters";
import { client, isRetryable, reasonsOf, refetches, withoutTerms } from "./service";
import { read, readAll, remove, write } from "./storage";
import { inverseOf, noteUndo, takeUndo, undosOf } from "./undos";

const TYPING_PAUSE = 400;
const RETRY_PAUSE = 2000;

/** The last refusal of a decision. The next change clears it. */
export const refusal = signal<{ id: string; subject: string; reasons: string[] } | null>(null);
export const isOffline = signal(false);

const running = new Map<string, Promise<void>>();
const timers = new Map<string, number>();

/** Newer text replaces older. Decisions all wait their turn. */
const keyOf = (id: string, edit: Edit) =>
  `edit:${id}:${isText(edit) ? edit.subject : edit.requestKey}`;

export const editsOf = (id: string) =>
  readAll<Edit>(`edit:${id}:`)
    .map(([, edit]) => edit)
    .sort((one, other) => one.madeAt - other.madeAt);

export const waiting = (id: string) => editsOf(id).filter(({ problems }) => !problems);

/** The values of the latest unsaved change of a subject, which the page shows as made. */
export function unsaved<Name extends EditCall>(id: string, subject: string, call: Name) {
  const edit = editsOf(id).findLast((each) => each.subject === subject && each.call === call);
  return edit?.values as ValuesOf<Name> | undefined;
}

export function errorsOf(id: string, subject: string) {
  const refused = refusal.value;
  if (refused?.id === id && refused.subject === subject) return refused.reasons;
  return editsOf(id).find((edit) => edit.subject === subject)?.problems ?? [];
}

export function queueChange(
  id: string,
  change: Change,
  { problems, isUndo }: { problems?: string[]; isUndo?: boolean } = {},
) {
  const madeAt = Math.max(Date.now(), ...editsOf(id).map((edit) => edit.madeAt + 1));
  const character = sheetOf(id);
  const replaced = editsOf(id).find((edit) => isText(change) && edit.subject === change.subject);
  const before = replaced?.before ?? {
    receipt: character?.receipt,
    undos: character && !isUndo ? inverseOf(change, character) : [],
  };
  const edit = { ...change, problems, before, requestKey: randomKey(), madeAt };
  refusal.value = null;
  write(keyOf(id, edit), edit);
  keep(id);
  saveAfter(id, isText(change) && !isUndo ? TYPING_PAUSE : 0);
}

function saveAfter(id: string, pause: number) {
  clearTimeout(timers.get(id));
  timers.set(
    id,
    window.setTimeout(() => save(id), pause),
  );
}

/** Sends what waits. Ends when all is answered, or the server is out of reach. */
export function save(id: string) {
  const run = running.get(id) ?? sendAll(id).finally(() => running.delete(id));
  running.set(id, run);
  return run;
}

async function sendAll(id: string) {
  for (let [edit] = waiting(id); edit; [edit] = waiting(id)) {
    let problems: string[] | undefined;
    let after: Character | undefined;
    try {
      after = await send(id, edit);
    } catch (error) {
      // A seat's ticket was replaced. Its changes wait for the new one.
      if (hasCode(error, "FORBIDDEN")) return;
      if (isRetryable(error) || hasCode(error, "STORE_FULL")) {
        isOffline.value = true;
        return saveAfter(id, RETRY_PAUSE);
      }
      problems = reasonsOf(error);
    }
    isOffline.value = false;
    const key = keyOf(id, edit);
    if (read<Edit>(key)?.requestKey !== edit.requestKey) continue;
    if (problems && isText(edit)) write(key, { ...edit, problems });
    else remove(key);
    if (after) noteUndo(id, edit, after);
    if (problems && !isText(edit)) refusal.value = { id, subject: edit.subject, reasons: problems };
  }
}

async function ensureSession(id: string) {
  const character = saved(id);
  if (!character || character.session) return character?.session;
  const { receipt, secret, lostSession = "" } = character;
  const requestKey = secret + lostSession;
  const { session, editKey } = await client.restoreSession({ receipt, requestKey }, {
    fields: "-session.character",
  } as CallOptions);
  if (!saved(id)?.session)
    update(id, { session: { id: session.id, version: session.version, editKey } });
  return saved(id)?.session;
}

async function send(
  id: string,
  edit: Edit,
  mayRestore = !saved(id)?.isRoomSession,
): Promise<Character | undefined> {
  const session = await ensureSession(id);
  if (!session) return undefined;
  const call = client[edit.call] as (values: object, options: CallOptions) => Promise<Session>;
  const { requestKey, values } = edit;
  try {
    const answer = await call(
      {
        ...values,
        session: session.id,
        editKey: session.editKey,
        requestKey,
      },
      withoutTerms("character."),
    );
    adopt(id, answer);
    return answer.character;
  } catch (error) {
    if (!mayRestore || !hasCode(error, "NOT_FOUND")) throw error;
    dropSession(id, session.id);
    return send(id, edit, false);
  }
}

export const canUndo = (id: string) => editsOf(id).length > 0 || undosOf(id).length > 0;

export async function undo(id: string) {
  await save(id);
  const last = editsOf(id).at(-1);
  if (last?.problems) return remove(keyOf(id, last));
  // An unanswered change may have been stored, so it cannot simply be dropped.
  if (last) throw new RollwrightError("NETWORK", "A change can be undone once the server has it.");
  const next = takeUndo(id);
  if (next) queueChange(id, next, { isUndo: true });
  await save(id);
}

/** Sends what earlier visits left, now and on each return to the tab or the network. */
export function resumeSaving() {
  effect(() => {
    refetches.value;
    queueMicrotask(() => {
      for (const [key] of readAll("edit:")) save(key.split(":")[1]);
    });
  });
}
