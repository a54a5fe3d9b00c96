// Changes on their way to the server. Each is stored before it is sent, under a request key, and
// is sent until it is answered: by this tab, by another, or after a reload. So none is lost, and
// none counts twice.

import { effect, signal } from "@preact/signals";
import {
  type Calls,
  type Character,
  RollwrightError,
  randomKey,
  type Session,
} from "@rollwright/client";
import { adopt, dropSession, keep, saved, sheetOf, update } from "./characters";
import { client, hasCode, isRetryable, reasonsOf, returns } from "./service";
import { read, readAll, remove, write } from "./storage";

const TYPING_PAUSE = 400;
/** Typing that goes on within this time is undone as one change. */
const TYPING_RUN = 3000;
const RETRY_PAUSE = 2000;
const MOST_UNDOS = 100;

type EditCall = {
  [Name in keyof Calls]: Parameters<Calls[Name]>[0] extends { editKey: string } ? Name : never;
}[Exclude<keyof Calls, "deleteSession">];

type ValuesOf<Name extends EditCall> = Omit<Parameters<Calls[Name]>[0], "session" | "editKey">;

/** `subject` is the part of the page that shows the change, and its refusal. */
export type Change = {
  [Name in EditCall]: { subject: string; call: Name; values: ValuesOf<Name> };
}[EditCall];

type Edit = Change & {
  requestKey: string;
  madeAt: number;
  /** The character when the change was made, and what would take the change back. */
  before: { receipt?: string; undos: Change[] };
  /** Set on text that cannot be saved as it is. It stays in its field. */
  problems?: string[];
};

/** The last refusal of a decision. The next change clears it. */
export const refusal = signal<{ id: string; subject: string; reasons: string[] } | null>(null);
export const isOffline = signal(false);

const running = new Map<string, Promise<void>>();
const timers = new Map<string, number>();

const isText = ({ call }: Change) => call === "writeDetails" || call === "chooseSkills";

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

export function problemsOf(id: string, subject: string) {
  const refused = refusal.value;
  if (refused?.id === id && refused.subject === subject) return refused.reasons;
  return editsOf(id).find((edit) => edit.subject === subject)?.problems ?? [];
}

export function change(
  id: string,
  made: Change,
  { problems, isUndo }: { problems?: string[]; isUndo?: boolean } = {},
) {
  const madeAt = Math.max(Date.now(), ...editsOf(id).map((edit) => edit.madeAt + 1));
  const character = sheetOf(id);
  const replaced = editsOf(id).find((edit) => isText(made) && edit.subject === made.subject);
  const before = replaced?.before ?? {
    receipt: character?.receipt,
    undos: character && !isUndo ? opposite(made, character) : [],
  };
  const edit = { ...made, problems, before, requestKey: randomKey(), madeAt };
  refusal.value = null;
  write(keyOf(id, edit), edit);
  keep(id);
  saveAfter(id, isText(made) && !isUndo ? TYPING_PAUSE : 0);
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

async function borrowSession(id: string) {
  const character = saved(id);
  if (!character || character.session) return character?.session;
  const { receipt, secret, lostSession = "" } = character;
  const requestKey = secret + lostSession;
  const { session, editKey } = await client.restoreSession({ receipt, requestKey });
  if (!saved(id)?.session)
    update(id, { session: { id: session.id, version: session.version, editKey } });
  return saved(id)?.session;
}

async function send(
  id: string,
  edit: Edit,
  mayRestore = !saved(id)?.isRoomSession,
): Promise<Character | undefined> {
  const session = await borrowSession(id);
  if (!session) return undefined;
  const call = client[edit.call] as (values: object) => Promise<Session>;
  const { requestKey, values } = edit;
  try {
    const answer = await call({
      ...values,
      session: session.id,
      editKey: session.editKey,
      requestKey,
    });
    adopt(id, answer);
    return answer.character;
  } catch (error) {
    if (!mayRestore || !hasCode(error, "NOT_FOUND")) throw error;
    dropSession(id, session.id);
    return send(id, edit, false);
  }
}

const UNDO_STEP: Change = { subject: "undo", call: "undoStep", values: {} };

/** The server takes back decisions, but not text: that is written again as it was. */
function opposite(made: Change, { details, skills }: Character): Change[] {
  if (made.call === "writeDetails") {
    const former = made.values.details.map(({ key }) => ({
      key,
      values: details.find((each) => each.key === key)?.values ?? [],
    }));
    return [{ subject: made.subject, call: made.call, values: { details: former } }];
  }
  if (made.call !== "chooseSkills") return made.call === "rerollScores" ? [] : [UNDO_STEP];
  const values = { skills: skills.map(({ name, level }) => ({ name, level })) };
  return skills.length ? [{ subject: made.subject, call: made.call, values }] : [];
}

function noteUndo(id: string, edit: Edit, { receipt }: Character) {
  const { undos = [], changedAt = 0 } = saved(id) ?? {};
  if (receipt === edit.before.receipt) return;
  const isSameTyping =
    isText(edit) && undos.at(-1)?.subject === edit.subject && edit.madeAt - changedAt < TYPING_RUN;
  const added = isSameTyping ? [] : edit.before.undos;
  update(id, { undos: [...undos, ...added].slice(-MOST_UNDOS), changedAt: edit.madeAt });
}

function undosOf(id: string) {
  const undos = saved(id)?.undos ?? [];
  return sheetOf(id)?.canUndo ? [UNDO_STEP, ...undos] : undos.filter(isText);
}

export const canUndo = (id: string) => editsOf(id).length > 0 || undosOf(id).length > 0;

export async function undo(id: string) {
  await save(id);
  const last = editsOf(id).at(-1);
  if (last?.problems) return remove(keyOf(id, last));
  // An unanswered change may have been stored, so it cannot simply be dropped.
  if (last) throw new RollwrightError("NETWORK", "A change can be undone once the server has it.");
  const undos = undosOf(id);
  const next = undos.pop();
  // The first of `undosOf` stands for decisions made before this browser had the character.
  update(id, { undos: undos.slice(sheetOf(id)?.canUndo ? 1 : 0) });
  if (next) change(id, next, { isUndo: true });
  await save(id);
}

/** Sends what earlier visits left, now and on each return to the tab or the network. */
export function resumeSaving() {
  effect(() => {
    returns.value;
    queueMicrotask(() => {
      for (const [key] of readAll("edit:")) save(key.split(":")[1]);
    });
  });
}
