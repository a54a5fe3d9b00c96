// Dice as they look on a table.

import { html, svg } from "./dom.js";

const MOST_SHOWN = 200;
const CORNERS = [
  [12, 12],
  [28, 28],
  [28, 12],
  [12, 28],
  [12, 20],
  [28, 20],
];
const OUTLINES = {
  4: "20,3 38,35 2,35",
  8: "20,1.5 38.5,20 20,38.5 1.5,20",
  10: "20,2 38,19 36,27 20,38 4,27 2,19",
  12: "20,2 38,15.5 31.5,37 8.5,37 2,15.5",
  20: "20,1.5 36.5,10.5 36.5,29.5 20,38.5 3.5,29.5 3.5,10.5",
};

function pips(face) {
  const spots = [...CORNERS.slice(0, face - (face % 2)), ...(face % 2 ? [[20, 20]] : [])];
  return spots.map(([cx, cy]) => svg.circle({ cx, cy, r: face === 1 ? 4.4 : 3.3 }));
}

function numeral(text, sides) {
  const size = Math.min(16, Math.floor(50 / Math.max(1, text.length)));
  return svg.text({ x: 20, y: sides === 4 ? 25 : 21, "font-size": size }, text);
}

function die({ sides, face, value, status, exploded }, isFate) {
  const shown = isFate ? ["−", "", "+"][face - 1] : String(face);
  const natural = isFate ? face - 2 : face;
  const remarks = [
    value !== natural && `counts as ${value}`,
    status === "DROPPED" && "dropped",
    status === "REROLLED" && "re-rolled",
    status === "COMPOUNDED" && "added to an earlier die",
    exploded && "exploded",
  ];
  const name = [`d${isFate ? "F" : sides}: ${natural}`, ...remarks.filter(Boolean)].join(", ");
  const outline = OUTLINES[sides];
  return svg.svg(
    {
      class: `die ${status.toLowerCase()}${exploded ? " exploded" : ""}`,
      viewBox: "0 0 40 40",
      role: "img",
      "aria-label": name,
    },
    svg.title(name),
    outline
      ? svg.polygon({ class: "body", points: outline })
      : svg.rect({ class: "body", x: 2, y: 2, width: 36, height: 36, rx: 8 }),
    sides === 6 ? pips(face) : numeral(shown, sides),
    ["DROPPED", "REROLLED"].includes(status) && svg.path({ class: "strike", d: "M5 35 35 5" }),
  );
}

export function diceOf({ dice, terms = [] }) {
  const isFate = terms.flatMap((term) => term.dice.map(() => term.kind === "FATE_DICE"));
  return html.span(
    { class: "dice" },
    dice.slice(0, MOST_SHOWN).map((each, index) => die(each, isFate[index])),
    dice.length > MOST_SHOWN && ` and ${dice.length - MOST_SHOWN} more`,
  );
}

/** Rolls on a cloth, each with its total and, if given, a caption. */
export function tray(rolls, captions = []) {
  const item = (roll, index) =>
    html.li(
      diceOf(roll),
      html.span(
        { class: "sum" },
        captions[index] && html.small(captions[index]),
        html.b(roll.total),
      ),
    );
  return (
    rolls.length > 0 &&
    html.ol({ class: "tray", "aria-label": "Dice, in the order rolled" }, rolls.map(item))
  );
}
