// Draws the view that the address names.

import { fragment, go, place } from "./address.js";
import { characterView } from "./character-view.js";
import { card, fill, html } from "./dom.js";
import { action, refusal } from "./forms.js";
import { hostingView } from "./hosting-view.js";
import { recall, remember } from "./memory.js";
import { oddsView } from "./odds-view.js";
import { roomView } from "./room-view.js";
import { openWatch } from "./room-watch.js";
import { client, loadGame, loadGameOrBlank } from "./service.js";
import { tablesView } from "./tables-view.js";

const VIEWS = new Map([
  ["character", ["Character", characterView]],
  ["tables", ["Tables", tablesView]],
  ["odds", ["Odds", oddsView]],
  ["rooms", ["Rooms", hostingView]],
]);
const [main, menu, chooser, credit] = ["main", "views", "game", "credit"].map((id) =>
  document.getElementById(id),
);

let summaries;
let leaving = new AbortController();

const viewName = ({ room, view }) => (room ? "rooms" : VIEWS.has(view) ? view : "character");

async function load(at, signal) {
  summaries ??= await client.systems();
  if (at.room) {
    const { rules, listen } = await openWatch(at.room, signal);
    return { rules, listen, game: await loadGameOrBlank(rules.system) };
  }
  if (at.receipt) {
    const character = await client.replay({ receipt: at.receipt });
    return { character, game: await loadGameOrBlank(character.system) };
  }
  const usual = summaries.find(({ id }) => id === recall("game")) ?? summaries[0];
  return { game: await loadGame(at.game || usual.id) };
}

function showFrame(current, game) {
  const link = ([view, [name]]) =>
    html.a(
      {
        href: fragment({ view, game: game?.revision && game.id }),
        "aria-current": view === current && "page",
      },
      name,
    );
  fill(menu, [...VIEWS].map(link));
  fill(
    chooser,
    summaries?.map(({ id, name }) => html.option({ value: id }, name)),
  );
  chooser.value = game?.id;
  const { attribution, licence, url } = game?.credit ?? {};
  fill(
    credit,
    attribution && `${attribution} Licence: ${licence}. `,
    /^https?:/.test(url) && html.a({ href: url }, "Source"),
  );
  document.title = [VIEWS.get(current)[0], game?.name, "Rollwright"].filter(Boolean).join(" · ");
}

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const at = place();
  at.room &&= at.room.trim().toLowerCase();
  const current = viewName(at);
  main.ariaBusy = "true";
  let loaded, content;
  try {
    loaded = await load(at, signal);
  } catch (error) {
    content = card(
      "This could not be opened",
      html.div({ class: "problem", role: "alert" }, refusal(error)),
      action("Try again", show),
    );
  }
  if (signal.aborted) return;
  if (loaded) {
    remember("game", loaded.game.id);
    content = (at.room ? roomView : VIEWS.get(current)[1])({ ...loaded, at, signal });
  }
  showFrame(current, loaded?.game);
  fill(main, content);
  main.ariaBusy = null;
}

chooser.addEventListener("change", () => go({ view: viewName(place()), game: chooser.value }));
addEventListener("hashchange", show);
show();
