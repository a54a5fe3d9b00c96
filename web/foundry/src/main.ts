// The Foundry VTT module: its hooks and its chat command.

import { RollwrightError } from "@rollwright/client";
import { importCharacters } from "./actors";
import { addBadge } from "./badges";
import { openRoom, useLink } from "./dialogs";
import { postRolls } from "./posting";
import { join, noteSeat, registerQueries, seatedTable } from "./seats";
import { currentTable, leaveTable, onView } from "./table";
import { notify, report } from "./text";
import { closePage, showPage } from "./window";
import { registerSettings, sharedRoom } from "./world";
import "./style.css";

const COMMAND = /^\s*\/(?:rw|rollwright)(?:\s+(.*?))?\s*$/is;

async function open() {
  if (!sharedRoom() && game.user.isGM) return openRoom();
  await showPage(await seatedTable());
}

async function roll(formula: string) {
  const { room } = await seatedTable();
  try {
    if ((await room.rollDice(formula)).isVoid) notify("The dice ran past a limit.", "warning");
  } catch (error) {
    const isKept = error instanceof RollwrightError && error.isPassing;
    if (!isKept || !(await currentTable()).view.pending) throw error;
    notify("The service does not answer. This roll will be posted when it does.", "warning");
  }
}

function run(text: string) {
  // A link holds a key, so it is never sent on as a formula.
  if (/^link\b|^https?:/i.test(text)) return useLink();
  if (/^new$/i.test(text)) return openRoom();
  return text ? roll(text) : open();
}

async function joinSharedRoom() {
  if (sharedRoom()) await join(await currentTable());
}

Hooks.once("init", () => {
  registerSettings(() => {
    leaveTable();
    closePage();
    joinSharedRoom().catch(report);
  });
  registerQueries();
  onView(noteSeat);
  onView(postRolls);
  onView(importCharacters);
});

Hooks.once("ready", () => joinSharedRoom().catch(report));

Hooks.on("chatMessage", (_log, message) => {
  // A rich-text chat box sends HTML.
  const isHtml = message.startsWith("<p>");
  const typed = isHtml
    ? new DOMParser().parseFromString(message, "text/html").body.textContent
    : message;
  const command = typed?.match(COMMAND);
  if (!command) return true;
  run(command[1] ?? "").catch(report);
  return false;
});

Hooks.on("renderChatMessageHTML", addBadge);

Hooks.on("renderActorDirectory", (_directory, html) => {
  if (html.querySelector(".rollwright-open")) return;
  const button = document.createElement("button");
  Object.assign(button, {
    type: "button",
    className: "rollwright-open",
    textContent: "Rollwright",
  });
  button.addEventListener("click", () => open().catch(report));
  (html.querySelector(".header-actions") ?? html).append(button);
});
