// A room, live, for its host, a player or an onlooker.

import { linkTo, settle } from "./address.js";
import { card, fill, fold, html, note, pairs, row, warning } from "./dom.js";
import { action, copyButton, refusal } from "./forms.js";
import { hostKeys, hostPanel, keepHostKeys } from "./host-panel.js";
import { rememberRecent } from "./memory.js";
import { playerPanel } from "./player-panel.js";
import { seatItem } from "./seats.js";
import { nameOf } from "./service.js";

const { code, div, ol, p, span } = html;

const CONNECTIONS = { live: "Live", polling: "Live, by polling", offline: "Offline, trying again" };
const VERDICTS = {
  consistent: "Consistent so far. Seeds can be checked once the host reveals the secret.",
  verified:
    "Verified in this browser: the commitment, the chain of events, and every rolled seat's seed, dice and scores.",
  newer: "This room needs a newer version of this page. Reload it.",
  failed: "This room fails verification. Do not trust its rolls.",
};

function download(events) {
  const href = URL.createObjectURL(
    new Blob([JSON.stringify({ format: 1, events })], { type: "application/json" }),
  );
  html.a({ href, download: "transcript.json" }).click();
  URL.revokeObjectURL(href);
}

function proof(events, head) {
  const [{ rules }] = events;
  const secret = events.find(({ kind }) => kind === "REVEALED")?.secret;
  return [
    pairs("written", [
      ["Commitment", code(rules.commitment)],
      ["Secret", secret ? code(secret) : "Sealed"],
      ["Head", code(head)],
    ]),
    note(
      "This browser remembers the head, and so would notice a rewrite. To check without this page, save the transcript and run ",
      code("rollwright verify"),
      ".",
    ),
    action("Save transcript", () => download(events)),
  ];
}

/** What the verifier holds a method to, whatever the server calls it. */
function termsOf({ kind, formula, budget, costs, scores }) {
  if (formula) return code(formula);
  if (kind !== "POINT_BUY") return scores?.join(", ");
  const prices = costs?.map(({ score, points }) => `${score} for ${points}`);
  return `${budget} points: ${prices?.join(", ")}`;
}

/** A seat is drawn again only when it changes, so that a hundred stay quick. */
function seatList(game, rules, hostKey) {
  const element = ol({ class: "seats" });
  const drawn = new Map();
  function update({ verdict, seats, isClosed }) {
    const item = (each) => {
      const seat = seats[each.number - 1];
      const known = drawn.get(each.number);
      if (
        known &&
        known.seat === seat &&
        known.status === each.status &&
        known.isClosed === isClosed
      )
        return known.element;
      const made = seatItem(game, rules, each, seat, { hostKey, isClosed });
      drawn.set(each.number, { seat, status: each.status, isClosed, element: made });
      return made;
    };
    fill(element, verdict.seats.map(item));
  }
  return { element, update };
}

export function roomView({ game, rules, listen, at, signal }) {
  const { room } = rules;
  const keys = at.ticket ? null : hostKeys(at);
  if (at.host) settle(keepHostKeys(at));
  const role = at.ticket ? `Playing ${rules.seats[at.seat - 1]}` : keys ? "Hosting" : "Watching";
  const address = { room, seat: at.seat, ticket: at.ticket };
  rememberRecent("rooms", {
    id: `${room}:${at.seat}`,
    at: address,
    name: rules.seats.join(", ").slice(0, 60),
    detail: `${game.name} · ${role}`,
  });

  const panel = at.ticket ? playerPanel(game, rules, at, signal) : keys && hostPanel(rules, keys);
  const list = seatList(game, rules, keys?.host);
  const connection = span({ class: "connection" }, "Connecting");
  const finding = div({ role: "status" });
  const stoppage = div({ class: "problem", role: "alert" });
  const evidence = div({ class: "stack" });

  function onChange(verdict, { events, seats }) {
    const has = (kind) => events.some((event) => event.kind === kind);
    const state = { verdict, events, seats, isClosed: has("CLOSED"), isRevealed: has("REVEALED") };
    if (finding.className !== `finding ${verdict.status}` || verdict.faults.length) {
      finding.className = `finding ${verdict.status}`;
      fill(
        finding,
        [VERDICTS[verdict.status], ...verdict.faults].map((text) => p(text)),
      );
    }
    fill(evidence, proof(events, verdict.head));
    list.update(state);
    panel?.update(state);
  }

  const onState = (state) => fill(connection, CONNECTIONS[state]);
  function onStop(error) {
    fill(connection, "Stopped");
    fill(stoppage, refusal(error));
  }
  listen({ onChange, onState, onStop });

  const allowed = [
    ...rules.methods.map(({ key }) => nameOf(game.methods, key)),
    ...rules.options.map((key) => nameOf(game.options, key)),
  ];
  return div(
    { class: "desk" },
    div(
      { class: "maker" },
      panel?.element ??
        card("Watching", note("Players roll from the ticket links that their host sends them.")),
    ),
    div(
      { class: "stage" },
      finding,
      stoppage,
      panel?.sheet,
      html.section(
        { class: panel?.sheet ? "card room unprinted" : "card room" },
        html.header(
          p({ class: "eyebrow" }, [game.name, ...allowed].join(" · ")),
          html.h1("The table"),
          connection,
        ),
        pairs(
          "written methods",
          rules.methods.map((method) => [nameOf(game.methods, method.key), termsOf(method)]),
        ),
        rules.methods.map(({ houseRule }) => houseRule && warning(houseRule)),
        list.element,
        fold("Proof", evidence),
        row(copyButton("Copy link for onlookers", () => linkTo({ room }))),
      ),
    ),
    div({ class: "aside" }, panel?.tools),
  );
}
