// A player's side of a room: one roll or a build, then the character, handed in.

import { RollwrightError, randomKey } from "../client.js";
import { settle } from "./address.js";
import { buildForm } from "./builder.js";
import { announce, card, fill, html, note, warning } from "./dom.js";
import { Draft } from "./draft.js";
import { codeInput, field, form, named, refusal, select, unsavedIn } from "./forms.js";
import { isOlder, newest, seatMemory } from "./seat-memory.js";
import { client, nameOf } from "./service.js";
import { workbench } from "./workbench.js";

const { div } = html;

export function playerPanel(game, rules, at, signal) {
  const { room, ticket } = at;
  const number = Number(at.seat);
  const memory = seatMemory(room, ticket);
  const [controls, sheet, tools] = [div({ class: "stack" }), div(), div({ class: "tools" })];
  let draft, state, shown;
  let isRestoring = false;

  function open(opened) {
    draft = opened;
    const bench = workbench(game, draft, { isInRoom: true });
    fill(sheet, bench.sheet);
    fill(tools, bench.tools);
    draft.watch(({ receipt }) => {
      if (opened !== draft) return;
      memory.keepDraft(receipt);
      if (!signal.aborted) settle({ room, seat: number, ticket, receipt });
      showControls();
    });
  }

  function rollForm(method) {
    const entropy = codeInput({ value: memory.sent().at(-1) ?? randomKey() });
    async function roll() {
      const text = entropy.value.trim().normalize();
      memory.keepSent(text);
      const seat = await client.rollSeat({ room, ticket, method: method.key, entropy: text });
      if (seat.number !== number)
        location.hash = new URLSearchParams({ room, seat: seat.number, ticket });
    }
    const hint =
      "It is mixed into your roll, so that the server cannot choose your dice. Everyone will see it.";
    return form("Roll my character", roll, [
      field("Your own random text", entropy, hint),
      note(`You roll once, with ${method.formula}.`),
    ]);
  }

  function starter(methods) {
    const holder = div();
    const chooser = select(
      named(methods.map(({ key }) => ({ key, name: nameOf(game.methods, key) }))),
      null,
      { onchange: show },
    );
    function show() {
      const method = methods[chooser.selectedIndex];
      const onStarted = (started) => open(new Draft(started.session.character, started));
      const wishes = { options: () => rules.options, fixedBudget: method.budget, onStarted };
      fill(
        holder,
        method.formula
          ? rollForm(method)
          : buildForm(
              game,
              game.methods.find(({ key }) => key === method.key),
              wishes,
            ),
      );
    }
    show();
    return [methods.length > 1 && field("Method", chooser), holder];
  }

  async function handIn() {
    const buttons = unsavedIn(tools).map((verb) => `“${verb}”`);
    if (buttons.length)
      throw new RollwrightError(
        "INVALID_INPUT",
        `Some changes are not saved. Press ${buttons.join(" and ")} first.`,
      );
    await client.submitSeat({ room, ticket, receipt: draft.character.receipt });
    announce("Handed in.");
  }

  /** Draws only on a change, so that another seat's event does not wipe what is being typed. */
  function showControls() {
    const { seat, entropy, isClosed } = state;
    const attempts = seat?.attempts.length ?? 0;
    const isOffered = ({ key, formula }) =>
      formula ? !isClosed && !seat?.isSubmitted : game.methods.some((each) => each.key === key);
    const methods = attempts ? [] : rules.methods.filter(isOffered);
    const mayReroll = seat?.rerollAllowed && attempts === 1 && !isClosed;
    const isHandedIn =
      Boolean(seat?.isSubmitted) && seat.character.receipt === draft?.character.receipt;
    const isForeign = attempts > 0 && !memory.sent().includes(entropy);
    const advice = seat?.isSubmitted
      ? "This differs from the character that you handed in, and would replace it."
      : "Finish your character, then hand it in for the table to see.";
    const now = JSON.stringify([methods, mayReroll, Boolean(draft), isHandedIn, isForeign, advice]);
    if (now === shown) return;
    shown = now;
    fill(
      controls,
      isForeign &&
        warning(
          `This browser did not send the text that this seat was rolled with: “${entropy}”. If you did not either, tell your table.`,
        ),
      methods.length > 0 && starter(methods),
      !methods.length && !draft && !attempts && note("Rolling has ended."),
      mayReroll &&
        form(
          "Take the re-roll",
          () => client.rerollSeat({ room, ticket }),
          [note("The host has granted a re-roll. It replaces your scores.")],
          { isQuiet: true },
        ),
      draft &&
        (isHandedIn
          ? note("Your character is handed in.")
          : form("Hand in character", handIn, [note(advice)])),
    );
  }

  /** Work in progress counts only if it comes from the seat's latest roll. */
  const latestSeed = () => state.seat?.attempts.at(-1)?.seed ?? null;
  const fits = (character) => character.seed === latestSeed();

  async function restore(receipt) {
    isRestoring = true;
    try {
      const character = await client.replay({ receipt });
      if (!draft && fits(character)) open(new Draft(character));
    } catch (error) {
      // Opening the seat's plain roll instead would overwrite the work that is kept.
      if (error.isPassing)
        return fill(
          sheet,
          div({ class: "problem", role: "alert" }, refusal(error), "Reload to go on."),
        );
    }
    isRestoring = false;
    showSeat();
  }

  /** By a new roll, or by the same work carried further elsewhere, unless typing would be lost. */
  function isDisplacedBy({ receipt }) {
    if (!draft || !fits(draft.character)) return true;
    return isOlder(draft.character.receipt, receipt) && !unsavedIn(tools).length;
  }

  function showSeat() {
    const character = state.seat?.character;
    if (!isRestoring && character && isDisplacedBy(character)) open(new Draft(character));
    showControls();
  }

  function update({ seats, events, isClosed }) {
    const isFirst = !state;
    const entropy = events.find(
      (event) => event.kind === "ROLLED" && event.seat === number,
    )?.entropy;
    state = { seat: seats[number - 1], entropy, isClosed };
    const known = state.seat?.character?.receipt;
    const receipt = isFirst && newest([at.receipt, memory.draft(), known], latestSeed());
    if (receipt && receipt !== known) restore(receipt);
    showSeat();
  }

  // Another tab's record of its roll may arrive after the roll itself.
  addEventListener("storage", () => state && showControls(), { signal });

  return {
    element: card(`Your seat: ${rules.seats[number - 1] ?? "unknown"}`, controls),
    sheet,
    tools,
    update,
  };
}
