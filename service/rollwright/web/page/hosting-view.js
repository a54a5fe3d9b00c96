// Opens a room.

import { fragment, go } from "./address.js";
import { card, fold, html, note } from "./dom.js";
import { codeInput, field, form, numberInput, ticks } from "./forms.js";
import { keepHostKeys } from "./host-panel.js";
import { recall } from "./memory.js";
import { client } from "./service.js";

const { a, b, div, h1, li, ol, small, ul } = html;

const STEPS = [
  ["The server commits.", "It draws a secret and publishes its hash before anyone rolls."],
  [
    "Each player rolls once.",
    "A ticket link is good for one roll, which mixes the secret with the player's own text.",
  ],
  [
    "The host reveals.",
    "Rolling ends, the secret comes out, and every browser works out every die again by itself.",
  ],
];

function openingForm(game) {
  const seats = html.textarea({ rows: 5, required: true, placeholder: "North\nEast\nSouth" });
  const usual = game.methods.find(({ kind }) => kind === "ROLL") ?? game.methods[0];
  const methods = ticks(game.methods, [usual.key]);
  const options = ticks(game.options);
  const formula = codeInput({ placeholder: usual.formula });
  const bought = game.methods.find(({ kind }) => kind === "POINT_BUY");
  const budget = numberInput({ min: 0, max: 1_000_000, placeholder: bought?.budget });

  async function open() {
    const { room, hostKey, tickets } = await client.openRoom({
      system: game.id,
      seats: seats.value.split("\n").filter((name) => name.trim()),
      methods: methods.keys(),
      options: options.keys(),
      formula: formula.value.trim() || null,
      budget: budget.value ? Number(budget.value) : null,
    });
    go(keepHostKeys({ room: room.id, host: hostKey, tickets: tickets.join(",") }));
  }

  return form("Open room", open, [
    field("Seats", seats, "One player's name a line."),
    html.fieldset(html.legend("Allowed methods"), methods.elements),
    game.options.length > 0 && html.fieldset(html.legend("Options"), options.elements),
    div(
      { class: "grid" },
      usual.formula && field("House formula", formula),
      bought && field("Budget", budget),
    ),
  ]);
}

export function hostingView({ game }) {
  const recent = recall("rooms") ?? [];
  const item = ({ at, name, detail }) => li(a({ href: fragment(at) }, name), small(detail));
  return div(
    { class: "desk" },
    div(
      { class: "maker" },
      card(
        "Host a room",
        game.methods.length ? openingForm(game) : note("This game has no way to make a character."),
      ),
    ),
    div(
      { class: "stage" },
      div(
        { class: "card" },
        h1("Rolls that nobody can shop for"),
        ol(
          { class: "steps" },
          STEPS.map(([lead, rest]) => li(b(lead), " ", rest)),
        ),
      ),
    ),
    div(
      { class: "aside" },
      recent.length > 0 && fold("Recent rooms", ul({ class: "links" }, recent.map(item)), true),
    ),
  );
}
