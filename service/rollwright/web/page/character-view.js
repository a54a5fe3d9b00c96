// Makes a character, and works on it.

import { advance, fragment, settle } from "./address.js";
import { buildForm } from "./builder.js";
import { tray } from "./dice.js";
import { announce, card, fill, fold, html, note } from "./dom.js";
import { Draft } from "./draft.js";
import { codeInput, field, form, named, select, ticks } from "./forms.js";
import { recall, rememberRecent } from "./memory.js";
import { client } from "./service.js";
import { characterName } from "./summary.js";
import { workbench } from "./workbench.js";

const { a, div, h1, li, p, small, ul } = html;

function rollForm(game, method, { options, onStarted }) {
  const seed = codeInput({ placeholder: "Random" });
  const formula = codeInput({ placeholder: method.formula });
  async function roll() {
    const typed = { seed: seed.value.trim() || null, formula: formula.value.trim() || null };
    onStarted(
      await client.rollCharacter({
        system: game.id,
        method: method.key,
        options: options(),
        ...typed,
      }),
    );
  }
  return form("Roll character", roll, [
    div({ class: "grid" }, field("Seed", seed), field("House formula", formula)),
    note("The same seed gives the same dice. ", method.note),
  ]);
}

function maker(game, chosenMethod, onStarted) {
  const options = ticks(game.options);
  const methods = select(named(game.methods), chosenMethod, { onchange: showMethod });
  const holder = div();
  function showMethod() {
    const method = game.methods[methods.selectedIndex];
    fill(
      holder,
      (method.kind === "ROLL" ? rollForm : buildForm)(game, method, {
        options: options.keys,
        onStarted,
      }),
    );
  }
  showMethod();
  return card("New character", field("Method", methods), options.elements, holder);
}

function welcome(game) {
  const die = (face) => ({ sides: 6, face, value: face, status: "KEPT" });
  return div(
    { class: "card welcome" },
    tray([{ dice: [5, 3, 6].map(die) }]),
    h1(game.name),
    p(game.description),
    note(game.attributes.map(({ name }) => name).join(" · ")),
  );
}

function recentCharacters(current) {
  const others = (recall("characters") ?? []).filter(({ id }) => id !== current);
  const item = ({ id, name, detail }) =>
    li(a({ href: fragment({ receipt: id }) }, name), small(detail));
  return others.length > 0 && fold("Recent characters", ul({ class: "links" }, others.map(item)));
}

export function characterView({ game, character, signal }) {
  const stage = div({ class: "stage" });
  const tools = div({ class: "tools" });
  const recent = div({ class: "tools" });
  let current;

  function open(draft) {
    const bench = workbench(game, draft);
    let former;
    current = draft;
    draft.watch((now) => {
      const detail = `${game.name}: ${now.sheet.scores.map((each) => each.current).join(", ")}`;
      rememberRecent(
        "characters",
        { id: now.receipt, name: characterName(now) || "Unnamed", detail },
        former,
      );
      former = now.receipt;
      if (signal.aborted || draft !== current) return;
      settle({ receipt: now.receipt });
      fill(recent, recentCharacters(now.receipt));
    });
    fill(stage, bench.sheet);
    fill(tools, bench.tools);
  }

  function onStarted(started) {
    if (!signal.aborted) advance({ receipt: started.session.character.receipt });
    open(new Draft(started.session.character, started));
    announce(
      `New scores: ${started.session.character.sheet.scores.map((each) => each.current).join(", ")}.`,
    );
    // On a phone the sheet is below the form.
    if (stage.getBoundingClientRect().top > innerHeight / 2) stage.scrollIntoView();
  }

  fill(stage, welcome(game));
  fill(recent, recentCharacters());
  if (character) open(new Draft(character));
  return div(
    { class: character ? "desk opened" : "desk" },
    div({ class: "maker" }, game.methods.length > 0 && maker(game, character?.method, onStarted)),
    stage,
    div({ class: "aside" }, tools, recent),
  );
}
