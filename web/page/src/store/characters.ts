// The characters that this browser keeps. The receipt is the record; a lost session is opened anew.

import { type Character, hasCode, randomKey, type Session } from "@rollwright/client";
import { characterName } from "../names";
import type { Change } from "./changes";
import { announce } from "./notices";
import { client, withoutTerms } from "./service";
import { CACHE, onReplaced, read, readAll, remove, storedForm, storedView, write } from "./storage";

const MAX_THROWAWAYS = 12;

export interface SavedCharacter {
  id: string;
  receipt: string;
  /** Tabs derive one request key from it, so that they all open the same session. */
  secret: string;
  session?: { id: string; editKey: string; version: number };
  /** The id of the last session that the server has lost. */
  lostSession?: string;
  /** What takes back each change, the latest last. */
  undos: Change[];
  /** When the latest of those changes was made. */
  changedAt?: number;
  /** False for a roll that nobody has touched. Only those are ever dropped. */
  isKept: boolean;
  /** A seat's character belongs to its room, and is in no list. */
  isSeat?: boolean;
  /** Set if the session is the room's own, and so cannot be opened anew from the receipt. */
  isRoomSession?: boolean;
  game?: string;
  name: string;
  scores: string;
  usedAt: number;
}

export const saved = (id: string) => read<SavedCharacter>(`character:${id}`);

export const allSaved = () =>
  readAll<SavedCharacter>("character:")
    .map(([, each]) => each)
    .filter((each) => !each.isSeat)
    .sort((one, other) => other.usedAt - one.usedAt);

/** Those of this browser's seats in a room. */
export const seatCharacters = (room: string) =>
  readAll<SavedCharacter>(`character:seat-${room}-`).map(([, each]) => each);

/** The character as the server last gave it. */
export const sheetOf = (id: string) => read<Character>(`${CACHE}sheet:${id}`);

export function update(id: string, some: Partial<SavedCharacter>, character?: Character) {
  const before = saved(id);
  if (!before) return;
  const shown = character && {
    receipt: character.receipt,
    game: character.system,
    name: characterName(character),
    scores: character.sheet.scores.map(({ current }) => current).join(", "),
  };
  write(`character:${id}`, { ...before, ...shown, ...some });
  if (character) write(`${CACHE}sheet:${id}`, character);
}

const workbenchKey = (id: string) => `bench:${id}`;

/** What is typed or chosen in a character's tools. */
export const workbenchForm = <T extends object>(id: string, defaults: T) =>
  storedForm(workbenchKey(id), defaults);

/** Which of a character's tabs and steps is open. */
export const workbenchView = (id: string) =>
  storedView(workbenchKey(id), { tab: "sheet", step: "" });

export const keep = (id: string) => update(id, { isKept: true, usedAt: Date.now() });

export function forget(id: string) {
  for (const [key] of readAll(`edit:${id}:`)) remove(key);
  for (const prefix of ["form:", "view:"]) remove(prefix + workbenchKey(id));
  remove(`character:${id}`);
  remove(`${CACHE}sheet:${id}`);
}

/** Gives the new character's id. */
export function add(some: Partial<SavedCharacter> & { receipt: string }, character?: Character) {
  const id = some.id ?? randomKey().slice(0, 10);
  const defaults = { secret: randomKey(), undos: [], isKept: true, name: "", scores: "" };
  write(`character:${id}`, { id, ...defaults, usedAt: Date.now(), ...some });
  update(id, {}, character);
  const throwaways = allSaved().filter(({ isKept }) => !isKept);
  for (const each of throwaways.slice(MAX_THROWAWAYS)) forget(each.id);
  return id;
}

export function addStarted(started: { session: Session; editKey: string }, isKept: boolean) {
  const { id, version, character } = started.session;
  const session = { id, version, editKey: started.editKey };
  return add({ receipt: character.receipt, session, isKept }, character);
}

/** The id of a link's character, which is added unless this browser has it as it stands. */
export async function addLinked(receipt: string) {
  const known = () => allSaved().find((each) => each.receipt === receipt)?.id;
  if (known()) return known() as string;
  const character = await client.replay({ receipt }, withoutTerms());
  if (known()) return known() as string;
  announce("This is your own copy of the character, as it was when the link was made.");
  return add({ receipt }, character);
}

/** Takes a session's state, unless a later one is known. */
export function adopt(id: string, { id: sessionId, version, character }: Session) {
  const known = saved(id)?.session;
  if (known?.id !== sessionId || version < known.version) return;
  update(id, { session: { ...known, version } }, character);
}

export function dropSession(id: string, sessionId: string) {
  if (saved(id)?.session?.id === sessionId)
    update(id, { session: undefined, lostSession: sessionId });
}

/** Fetches the sheet by today's pack, with whatever another device has changed. */
export async function refresh(id: string) {
  const { session, receipt, isRoomSession } = saved(id) ?? {};
  if (session) {
    const now = await client
      .session({ id: session.id }, withoutTerms("character."))
      .catch((error) => {
        if (isRoomSession || !hasCode(error, "NOT_FOUND")) throw error;
      });
    if (now && now.version >= session.version) return adopt(id, now);
    // The store has lost the session, or its last edits. The receipt has them, but a room decides.
    if (now && isRoomSession)
      return update(id, { session: { ...session, version: now.version } }, now.character);
    dropSession(id, session.id);
  }
  if (!receipt) return;
  const character = await client.replay({ receipt }, withoutTerms());
  if (saved(id)?.receipt === receipt) update(id, {}, character);
}

// A busy tab sees the others' writes late, and may store an older version over a newer one.
onReplaced<SavedCharacter>("character:", (before, after) => {
  const isOlder = after.session && before.session && after.session.version < before.session.version;
  if (isOlder) refresh(after.id).catch(() => undefined);
});

// Two tabs' writes may also cross, and leave one's character with the other's sheet.
onReplaced<Character>(`${CACHE}sheet:`, (_, sheet, id) => {
  if (sheet.receipt !== saved(id)?.receipt) refresh(id).catch(() => undefined);
});

/** The first release kept one list, with receipts for ids. */
export function importFormerList() {
  const former = read<{ id: string; name: string; detail: string }[]>("characters") ?? [];
  for (const [place, { id, name, detail }] of former.entries())
    add({ receipt: id, name, scores: detail, usedAt: Date.now() - place });
  remove("characters");
}
