// A sheet, and the tools that its game has.

import { checksTool } from "./checks.js";
import { detailsTool, skillsTool } from "./detail-tools.js";
import { fill, html } from "./dom.js";
import { arrangeTool, inPlayTool, rerollTool } from "./score-tools.js";
import { sheetOf } from "./sheet.js";

/** A room takes a character as it was made, so there it gets no bonuses or drops. */
export function workbench(game, draft, { isInRoom = false } = {}) {
  const sheet = html.div();
  draft.watch((character) => fill(sheet, sheetOf(game, character)));
  const tools = [
    arrangeTool,
    rerollTool,
    detailsTool,
    skillsTool,
    checksTool,
    ...(isInRoom ? [] : [inPlayTool]),
  ];
  return { sheet, tools: tools.map((tool) => tool(game, draft)) };
}
