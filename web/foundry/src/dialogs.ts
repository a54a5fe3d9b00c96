// Opening the world's room, and taking keys from a link of the page.

import {
  type HostKeys,
  isCurrentInvite,
  readRoomLink,
  refuseLink,
} from "../../page/src/room/links";
import { currentTable } from "./table";
import { notify, refusal } from "./text";
import { service, sharedRoom, shareRoom } from "./world";

let isBusy = false;

/** Ignores a second start, as by a double click, until the first has ended. */
const exclusive = (work: () => Promise<void>) => async () => {
  if (isBusy) return;
  isBusy = true;
  await work().finally(() => {
    isBusy = false;
  });
};

/** One field's text, or null if the dialog is dismissed. */
async function ask(note: string, field: string, submitLabel: string) {
  const values = await foundry.applications.api.DialogV2.input({
    window: { title: "Rollwright" },
    content: `<p>${note}</p>${field}`,
    ok: { label: submitLabel },
  });
  return (values as { answer: string } | null)?.answer ?? null;
}

export const openRoom = exclusive(async () => {
  if (!game.user.isGM) throw refusal("Only a GM can open the world's room.");
  const client = service();
  const games = [{ id: "", name: "Choose one" }, ...(await client.systems())];
  const options = games.map(({ id, name }) => new Option(name, id).outerHTML);
  const note = sharedRoom()
    ? "A new room replaces this world's. Everyone gets a new seat, and actors stay."
    : "Open a room for this world. Everyone gets a seat under their Foundry name.";
  const field = `<label>Game <select name="answer" required>${options.join("")}</select></label>`;
  const system = await ask(note, field, "Open room");
  if (system === null) return;
  if (!system) throw refusal("Choose a game for the room.");
  const { id, keys } = await client.createRoom({ system });
  await shareRoom({ id, invite: keys.invite ?? "" });
  notify("The room is open. Type /rw to make a character, or /rw 2d6 to roll.");
});

/** A seat's link gives this device that seat. A GM's host link makes its room the world's. */
export const useLink = exclusive(async () => {
  const note = "Paste your seat's link, or a host link, from the Rollwright page.";
  const field = '<label>Link <input name="answer" type="password" autocomplete="off"></label>';
  const link = await ask(note, field, "Use link");
  if (link === null) return;
  const { room: id, ticket, host, invite } = readRoomLink(link);
  if (host && game.user.isGM) return hostRoom(id, { host, invite });
  if (!ticket) throw refusal("Only a GM can use a host link.");
  const { room } = await currentTable();
  if (id !== room.id) throw refusal("That link is of another room than this world's.");
  const seat = await room.useTicket(ticket).catch(refuseLink("seat link"));
  notify(`You have the seat of ${seat.name}.`);
});

async function hostRoom(id: string, keys: HostKeys) {
  const client = service();
  await client.connectRoom(id).useHostKey(keys.host).catch(refuseLink("host link"));
  // An old link must not displace the world's newer invitation.
  if (id !== sharedRoom()?.id || (await isCurrentInvite(client, id, keys)))
    await shareRoom({ id, invite: keys.invite ?? "" });
  notify("This device hosts the world's room.");
}
