// The keys in a room's links, for the page and for the tabletops.

import { type Client, hasCode, RollwrightError } from "@rollwright/client";

/** In the names of a host's link. `tickets` are those of the first seats, with commas between. */
export interface HostKeys {
  host: string;
  invite?: string;
  tickets?: string;
}

/** What a tabletop stores for the whole table to read. */
export interface SharedRoom {
  id: string;
  invite: string;
}

/** Reads a pasted seat's link or host link. */
export function readRoomLink(text: string) {
  const values: Partial<HostKeys & { room: string; ticket: string }> = Object.fromEntries(
    new URLSearchParams(text.trim().split("#")[1]),
  );
  if (!values.room || !(values.ticket || values.host))
    throw new RollwrightError("INVALID_INPUT", "That is neither a seat's link nor a host link.");
  return { ...values, room: values.room.toLowerCase() };
}

/** For a `catch`: puts the server's refusal of a key in terms of its link. */
export function refuseLink(kind: string, codes = ["FORBIDDEN", "INVALID_INPUT"]) {
  return (error: unknown): never => {
    if (!hasCode(error, ...codes)) throw error;
    const message = `This ${kind} is not valid. It may have been cut off, or replaced.`;
    throw new RollwrightError("FORBIDDEN", message);
  };
}

async function isAccepted(call: Promise<unknown>) {
  try {
    await call;
    return true;
  } catch (error) {
    if (hasCode(error, "FORBIDDEN", "CONFLICT")) return false;
    throw error;
  }
}

/** Another of the host's devices may have replaced it. */
export const isCurrentInvite = (client: Client, room: string, { host, invite = "" }: HostKeys) =>
  isAccepted(client.hostedRoom({ room, hostKey: host, invite }, { fields: "id" }));

export const isCurrentTicket = (client: Client, room: string, ticket: string) =>
  isAccepted(client.ownSeat({ room, ticket }, { fields: "number" }));
