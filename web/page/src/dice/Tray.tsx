// Dice as they look on a table.

import type { Die } from "@rollwright/client";

const MAX_SHOWN = 200;
const CORNERS = [
  [12, 12],
  [28, 28],
  [28, 12],
  [12, 28],
  [12, 20],
  [28, 20],
];
const OUTLINES: Record<number, string> = {
  4: "20,3 38,35 2,35",
  8: "20,1.5 38.5,20 20,38.5 1.5,20",
  10: "20,2 38,19 36,27 20,38 4,27 2,19",
  12: "20,2 38,15.5 31.5,37 8.5,37 2,15.5",
  20: "20,1.5 36.5,10.5 36.5,29.5 20,38.5 3.5,29.5 3.5,10.5",
};
const REMARKS = {
  KEPT: "",
  DROPPED: "dropped",
  REROLLED: "re-rolled",
  COMPOUNDED: "added to an earlier die",
};

/** Where a roll has no terms, its formula tells which dice are Fate dice. */
export interface Rolled {
  formula?: string;
  total?: number;
  dice: Die[];
  terms?: { kind: string; dice: unknown[] }[];
}

export const Body = ({ sides }: { sides: number }) =>
  OUTLINES[sides] ? (
    <polygon class="body" points={OUTLINES[sides]} />
  ) : (
    <rect class="body" x={2} y={2} width={36} height={36} rx={8} />
  );

export const Numeral = ({ text, sides }: { text: string; sides: number }) => (
  <text x={20} y={sides === 4 ? 25 : 21} font-size={Math.min(16, 50 / Math.max(1, text.length))}>
    {text}
  </text>
);

function Pips({ face }: { face: number }) {
  const spots = [...CORNERS.slice(0, face - (face % 2)), ...(face % 2 ? [[20, 20]] : [])];
  return spots.map(([x, y]) => <circle cx={x} cy={y} r={face === 1 ? 4.4 : 3.3} />);
}

function DieFace({ sides, face, value, status, exploded, isFate }: Die & { isFate: boolean }) {
  const natural = isFate ? face - 2 : face;
  const name = [
    `d${isFate ? "F" : sides}: ${natural}`,
    value !== natural && `counts as ${value}`,
    REMARKS[status],
    exploded && "exploded",
  ];
  return (
    <svg
      class={`die ${status.toLowerCase()}${exploded ? " exploded" : ""}`}
      viewBox="0 0 40 40"
      role="img"
    >
      <title>{name.filter(Boolean).join(", ")}</title>
      <Body sides={sides} />
      {sides === 6 ? (
        <Pips face={face} />
      ) : (
        <Numeral text={isFate ? ["−", "", "+"][face - 1] : String(face)} sides={sides} />
      )}
      {(status === "DROPPED" || status === "REROLLED") && <path class="strike" d="M5 35 35 5" />}
    </svg>
  );
}

/** Beside a d3, a Fate die is known only by its value. */
const looksFate = (formula: string, { sides, face, value }: Die) =>
  sides === 3 && formula.includes("dF") && (value === face - 2 || !/d3(?!\d)/.test(formula));

function Dice({ formula = "", dice, terms }: Rolled) {
  const fate =
    terms?.flatMap((term) => term.dice.map(() => term.kind === "FATE_DICE")) ??
    dice.map((die) => looksFate(formula, die));
  return (
    <span class="dice">
      {dice.slice(0, MAX_SHOWN).map((die, index) => (
        <DieFace isFate={fate[index]} {...die} />
      ))}
      {dice.length > MAX_SHOWN && ` and ${dice.length - MAX_SHOWN} more`}
    </span>
  );
}

/** Rolls, each with its total and, if given, a caption. */
export const Tray = ({ rolls, captions = [] }: { rolls: Rolled[]; captions?: string[] }) =>
  rolls.length ? (
    <ol class="tray" aria-label="Dice, in the order rolled">
      {rolls.map((roll, index) => (
        <li>
          <Dice {...roll} />
          <span class="sum">
            {captions[index] && <small>{captions[index]}</small>}
            <b>{roll.total}</b>
          </span>
        </li>
      ))}
    </ol>
  ) : null;
