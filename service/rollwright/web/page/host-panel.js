// The host's side of a room: ticket links, and the reveal.

import { linkTo } from "./address.js";
import { card, fill, html, note, row } from "./dom.js";
import { codeInput, copyButton, field, form } from "./forms.js";
import { recall, remember } from "./memory.js";
import { client } from "./service.js";

/** Gives the address to show. The keys leave it if they can be kept, since hosts share addresses. */
export function keepHostKeys({ room, host, tickets }) {
  const kept = recall(`host:${room}`);
  // A wrong link must not displace the real keys.
  const isKept = kept ? kept.host === host : remember(`host:${room}`, { host, tickets });
  return isKept ? { room } : { room, host, tickets };
}

export function hostKeys({ room, host, tickets = "" }) {
  return host ? { host, tickets } : recall(`host:${room}`);
}

export function hostPanel({ room, seats }, keys) {
  const links = keys.tickets
    .split(",")
    .filter(Boolean)
    .map((ticket, index) => linkTo({ room, seat: index + 1, ticket }));
  const invitation = (link, index) =>
    html.div(
      { class: "invitation" },
      field(
        seats[index],
        codeInput({ readonly: true, value: link, onfocus: ({ target }) => target.select() }),
      ),
      copyButton("Copy", () => link, `Copy the link for ${seats[index]}`),
    );
  async function reveal() {
    if (confirm("End all rolling in this room, and publish its secret?"))
      await client.revealRoom({ room, hostKey: keys.host });
  }
  const ending = html.div(form("End rolling and reveal", reveal));
  const element = card(
    "Tickets",
    note("Send each player their own link. Whoever holds it can roll that seat."),
    links.map(invitation),
    row(
      copyButton("Copy all", () =>
        links.map((link, index) => `${seats[index]}: ${link}`).join("\n"),
      ),
      copyButton("Copy host link", () => linkTo({ room, ...keys })),
    ),
    note(
      "The host link moves your rights and these tickets to another device. Keep it to yourself.",
    ),
    ending,
  );
  return { element, update: ({ isRevealed }) => isRevealed && fill(ending) };
}
