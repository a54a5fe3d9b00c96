// A character's sheet.

import { linkTo } from "./address.js";
import { tray } from "./dice.js";
import { fold, html, note, pairs, row, warning } from "./dom.js";
import { asMarkdown, asText } from "./exports.js";
import { action, copyButton } from "./forms.js";
import { nameOf } from "./service.js";
import { summarise } from "./summary.js";

const { article, b, div, h2, h3, header, li, ol, p, section, small, ul } = html;

function attribute({ name, score, remark, cells }) {
  return section(
    { class: "attribute" },
    header(h3(name, remark && small(remark)), b({ class: "score" }, score)),
    pairs("cells", cells),
  );
}

function history(entries) {
  const step = ({ summary, rolls }) => li(p(summary), tray(rolls));
  return fold("History", ol({ class: "history" }, entries.map(step)));
}

export function sheetOf(game, character) {
  const sheet = summarise(game, character);
  const missing = character.missing.map((key) => nameOf(game.parts ?? [], key));
  return article(
    { class: "card sheet", "aria-label": "Character sheet" },
    header(p({ class: "eyebrow" }, sheet.origin), h2(sheet.title)),
    sheet.caveats.map((text) => warning(text)),
    tray(character.rolls),
    div({ class: "attributes" }, sheet.attributes.map(attribute)),
    pairs("derived", sheet.derived),
    pairs("written", sheet.written),
    missing.length > 0 && p({ class: "missing" }, `Still to fill in: ${missing.join(", ")}.`),
    pairs("facts", sheet.facts),
    sheet.notes.length > 0 &&
      ul(
        { class: "notes" },
        sheet.notes.map((text) => li(note(text))),
      ),
    character.history.length > 1 && history(character.history),
    row(
      copyButton("Copy link", () => linkTo({ receipt: character.receipt })),
      copyButton("Copy text", () => asText(game, character)),
      copyButton("Copy Markdown", () => asMarkdown(game, character)),
      action("Print", () => print()),
    ),
  );
}
