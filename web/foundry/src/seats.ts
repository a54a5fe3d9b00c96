// Seats each user under their Foundry name, and moves a seat to the device that they now use.

import { hasCode, type Seat } from "@rollwright/client";
import { currentTable, type Table } from "./table";
import { asHtml, notify, refusal, report } from "./text";

const plain = (name: string) => name.normalize().trim();
const seatKey = ({ room }: Table, seat: Pick<Seat, "number">) => `${room.id}:${seat.number}`;

/** By name, or else by the note that a user who was renamed in Foundry still has. */
export const userOf = (table: Table, seat: Seat) =>
  game.users.find((user) => plain(user.name) === seat.name) ??
  game.users.find((user) => user.getFlag("rollwright", "seat") === seatKey(table, seat));

const seatOf = (table: Table, user: User.Implementation) =>
  table.view.seats.find((seat) => userOf(table, seat)?.id === user.id);

export async function noteSeat(table: Table) {
  const key = table.view.seat && seatKey(table, { number: table.view.seat });
  if (key && game.user.getFlag("rollwright", "seat") !== key)
    await game.user.setFlag("rollwright", "seat", key);
}

/** Whether this device has a seat afterwards. It gets none if its user's is on another device. */
export async function join(table: Table) {
  const { room, view, invite } = table;
  if (room.keys.ticket) return !view.isTicketRefused;
  // The same name again is safe, and recovers a ticket whose answer was lost.
  const name = seatOf(table, game.user)?.name ?? game.user.name;
  try {
    await room.join({ name, invite });
    return true;
  } catch (error) {
    if (hasCode(error, "CONFLICT", "FORBIDDEN")) return false;
    throw error;
  }
}

/** The host's part: a new ticket for the user's seat, or a new seat. All see it in the room's log. */
async function issueTicket(table: Table, user: User.Implementation) {
  const { host } = table.room;
  const seat = seatOf(table, user);
  return (await (seat ? host.replaceTicket(seat.number) : host.addSeat(user.name))).ticket;
}

let hasAsked = false;

/** The table, with a seat on this device. If the GM must grant one, asks them and throws. */
export async function seatedTable() {
  const table = await currentTable();
  if (await join(table)) return table;
  if (seatOf(table, game.user)?.isRetired) throw refusal("The host has retired your seat.");
  if (table.room.keys.hostKey) {
    await table.room.useTicket(await issueTicket(table, game.user));
    return table;
  }
  hasAsked = true;
  const gms = game.users.filter((user) => user.isGM && user.active && !user.isSelf);
  const answers = await Promise.all(
    gms.map((gm) =>
      gm
        .query("rollwright.askForSeat", { user: game.user.id }, { timeout: 10_000 })
        .catch(() => false),
    ),
  );
  const remedy = answers.includes(true)
    ? "The GM has been asked to seat you here."
    : "Type /rw link to paste a link from your other device, or try again when the GM is here.";
  throw refusal(`This device has no seat. ${remedy}`);
}

const beingAsked = new Set<string>();

async function offerSeat(table: Table, user: User.Stored) {
  const question = seatOf(table, user)
    ? `Move the seat of ${user.name} to the device that they now use? Their other devices lose it.`
    : `${user.name} could not join the room. Add a seat for them?`;
  const isGranted = await foundry.applications.api.DialogV2.confirm({
    window: { title: "Rollwright" },
    content: `<p>${asHtml(question)}</p>`,
  });
  if (!isGranted) return;
  // A query reaches one user, where a socket message or a setting would reach them all.
  const ticket = await issueTicket(table, user);
  await user.query("rollwright.giveSeat", { ticket }, { timeout: 30_000 }).catch(() => {
    throw refusal(`${user.name} did not get the seat, and can ask again.`);
  });
}

export function registerQueries() {
  // Foundry does not say who asks, but the ticket goes only to the user who is named.
  CONFIG.queries["rollwright.askForSeat"] = async ({ user: id }) => {
    const [table, user] = [await currentTable(), game.users.get(id)];
    if (!user || !table.room.keys.hostKey) return false;
    if (beingAsked.has(id)) return true;
    beingAsked.add(id);
    offerSeat(table, user)
      .finally(() => beingAsked.delete(id))
      .catch(report);
    return true;
  };
  CONFIG.queries["rollwright.giveSeat"] = async ({ ticket }) => {
    if (!hasAsked) throw new Error("This device has asked for no seat.");
    const seat = await (await currentTable()).room.useTicket(ticket);
    hasAsked = false;
    notify(`You have the seat of ${seat.name}.`);
  };
}
