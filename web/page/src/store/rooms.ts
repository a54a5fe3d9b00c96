// What this browser keeps of rooms. The client keeps what it has verified, and unanswered rolls.

import { type Signal, signal, useSignal } from "@preact/signals";
import type { RoomClient } from "@rollwright/client";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type HostKeys, isCurrentInvite, isCurrentTicket, refuseLink } from "../room/links";
import type { Address } from "./address";
import { add, allSaved, seatCharacters, sheetOf } from "./characters";
import { announce } from "./notices";
import { SEAT_FIELDS, type ShownView } from "./seats";
import { client, refetches } from "./service";
import { read, readAll, remove, write } from "./storage";

export interface Visit {
  at: Address;
  name: string;
  detail: string;
  usedAt: number;
}

export const hostKeys = (room: string) => read<HostKeys>(`host:${room}`);

export function keepHostKeys(room: string, some: Partial<HostKeys>) {
  write(`host:${room}`, { ...hostKeys(room), ...some });
}

/** The ticket that the host must pass on for a seat. */
export const issuedTicket = (room: string, seat: number) =>
  hostKeys(room)?.tickets?.split(",")[seat - 1];

export function keepIssuedTicket(room: string, seat: number, ticket: string) {
  const tickets = hostKeys(room)?.tickets?.split(",") ?? [];
  tickets[seat - 1] = ticket;
  keepHostKeys(room, { tickets: tickets.join(",") });
}

export const ticketOf = (room: string, seat?: string | number) =>
  read<string>(`ticket:${room}:${seat}`);

export const keepTicket = (room: string, seat: number, ticket: string) =>
  write(`ticket:${room}:${seat}`, ticket);

/** Keeps a link's ticket if the server takes it. Gives its seat's number. */
export async function acceptTicket(room: string, ticket: string) {
  const seat = await client.connectRoom(room).useTicket(ticket).catch(refuseLink("seat link"));
  keepTicket(room, seat.number, ticket);
  return seat.number;
}

/** Keeps a host link's keys that the server takes. An old link thus displaces no newer key. */
export async function acceptHostKeys(room: string, link: HostKeys) {
  const { host, invite } = link;
  const tickets = link.tickets?.split(",") ?? [];
  const refuse = refuseLink("host link");
  await client.hostedRoom({ room, hostKey: host }, { fields: "id" }).catch(refuse);
  // The first release's links end in their tickets, so a cut may have spared the key.
  if (Object.keys(link).at(-1) === "tickets")
    await client
      .ownSeat({ room, ticket: tickets.at(-1) ?? "" }, { fields: "number" })
      .catch(refuse);
  keepHostKeys(room, { host });
  if (invite && (await isCurrentInvite(client, room, link))) keepHostKeys(room, { invite });
  for (const [index, ticket] of tickets.entries()) {
    const own = issuedTicket(room, index + 1);
    if (ticket && ticket !== own && (!own || (await isCurrentTicket(client, room, ticket))))
      keepIssuedTicket(room, index + 1, ticket);
  }
}

export const visits = () =>
  readAll<Visit>("visit:").sort(([, one], [, other]) => other.usedAt - one.usedAt);

export function noteVisit(at: Address, name: string, detail: string) {
  // Whoever takes a seat has watched the room first.
  if (at.seat && !hostKeys(at.room ?? "")) remove(`visit:${at.room}:`);
  write(`visit:${at.room}:${at.seat ?? ""}`, { at, name, detail, usedAt: Date.now() });
}

/** Takes a room that is gone off the list. This browser's characters in it become saved ones. */
export function forgetRoom(room: string) {
  for (const { id, receipt, name, game, scores } of seatCharacters(room)) {
    if (!receipt || allSaved().some((each) => each.receipt === receipt)) continue;
    add({ id: `former-${id}`, receipt, name, game, scores }, sheetOf(id));
    announce("A room is gone. Your character from it is among your saved characters.");
  }
  for (const [key] of readAll(`visit:${room}:`)) remove(key);
}

/** The first release kept one list, and dropped rooms from it whose host keys it still had. */
export function importFormerRooms() {
  const former = read<Visit[]>("rooms");
  if (!former) return;
  for (const [key] of readAll("host:")) noteVisit({ room: key.slice(5) }, "A room", "Hosting");
  for (const { at, name, detail } of former) noteVisit(at, name, detail);
  remove("rooms");
}

/** Whether the room on screen has a roll that was sent and is not answered yet. */
export const hasPendingRoll = signal(false);

export interface Watched {
  room: RoomClient;
  view?: ShownView;
  connection?: string;
  error?: unknown;
}

/** Follows a room for as long as the component is shown. */
export function useRoom(id: string, seat?: string): Watched {
  const [hostKey, ticket] = [hostKeys(id)?.host, ticketOf(id, seat)];
  const room = useMemo(
    () => client.connectRoom(id, { hostKey, ticket, resume: true }),
    [id, hostKey, ticket],
  );
  const state: Signal<Omit<Watched, "room">> = useSignal({});
  const report = (some: Omit<Watched, "room">) => {
    state.value = { ...state.peek(), ...some };
    hasPendingRoll.value = Boolean(state.peek().view?.pending);
  };
  const failures = useSignal(0);
  useLayoutEffect(() => {
    if (state.value.error) failures.value++;
  }, [refetches.value]);
  useLayoutEffect(() => {
    const leaving = new AbortController();

    report({ error: undefined });
    room
      .watch((view) => report({ view }), {
        signal: leaving.signal,
        seatFields: SEAT_FIELDS,
        onState: (connection) => report({ connection }),
      })
      .catch((error) => leaving.signal.aborted || report({ error }));
    return () => leaving.abort();
  }, [room, failures.value]);
  return { room, ...state.value };
}
