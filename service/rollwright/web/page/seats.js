// A room's seats. Their dice and scores are the verifier's own, not the server's.

import { fragment } from "./address.js";
import { tray } from "./dice.js";
import { html, note, pairs, warning } from "./dom.js";
import { form } from "./forms.js";
import { client, nameOf } from "./service.js";
import { caveats, characterName } from "./summary.js";

const { a, h3, header, li, span } = html;

const BADGES = {
  waiting: "Waiting",
  built: "Built by the room's rules",
  consistent: "Rolled, awaiting the reveal",
  verified: "Verified in this browser",
  failed: "Failed",
};

/** `seat` is what the server says of it, which is not verified. */
export function seatItem(game, rules, verdict, seat, { hostKey, isClosed }) {
  const { number, name, status, attempts, scores } = verdict;
  const names = rules.attributes.map((key) => nameOf(game.attributes, key));
  const character = seat?.character;
  const mayGrant =
    hostKey && rules.hasReroll && !isClosed && seat?.attempts.length === 1 && !seat.rerollAllowed;
  const grant = () => client.allowReroll({ room: rules.room, hostKey, seat: number });
  const isMisreported = character?.sheet.scores.some(
    ({ attribute, assigned }) => assigned !== scores[rules.attributes.indexOf(attribute)],
  );
  const remarks = [
    attempts.length > 0 && `Rolled with ${attempts[0][0]?.formula}.`,
    seat?.isSubmitted && "Handed in.",
    seat?.rerollAllowed && attempts.length === 1 && "A re-roll is granted.",
    seat?.rerollSuggested && "The game suggests a re-roll for a set this low.",
    scores.length > 0 && `Total ${scores.reduce((sum, score) => sum + score, 0)}.`,
  ];
  return li(
    { class: "seat", "aria-label": `Seat ${number}` },
    header(
      h3(name),
      span(
        { class: `badge ${status}` },
        status === "waiting" && isClosed ? "Did not roll" : BADGES[status],
      ),
    ),
    character && caveats(character).map((text) => warning(text)),
    isMisreported &&
      status !== "failed" &&
      warning(
        "The server's sheet has other scores than these, which follow from the room's events.",
      ),
    attempts.map((rolls, index) => [
      attempts.length > 1 && note(index ? "Re-roll" : "First roll"),
      tray(rolls),
    ]),
    pairs(
      "derived",
      scores.map((score, index) => [names[index], score]),
    ),
    character &&
      note(
        remarks.filter(Boolean).join(" "),
        " ",
        a(
          { href: fragment({ receipt: character.receipt }) },
          `Open ${characterName(character) || "the sheet"}`,
        ),
      ),
    mayGrant &&
      form("Allow a re-roll", grant, [], { isQuiet: true, name: `Allow a re-roll for ${name}` }),
  );
}
