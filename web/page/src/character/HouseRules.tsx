// House rules for rolling a set of scores, for one character, a party or a room.

import type { Method } from "@rollwright/client";
import { TextField } from "../ui/fields";
import { numberIn } from "../ui/numbers";

const SET_RULES = {
  rolls: "Totals to roll",
  swaps: "Swaps allowed",
  minTotal: "Least total",
  maxTotal: "Greatest total",
};
const KEYS = Object.keys(SET_RULES) as (keyof typeof SET_RULES)[];

export type TypedRules = Partial<Record<"formula" | keyof typeof SET_RULES, string>>;

/** As the API takes them. */
export function houseRules(typed: TypedRules) {
  const given = KEYS.filter((key) => typed[key]).map((key) => [key, numberIn(typed[key] ?? "")]);
  return {
    formula: typed.formula?.trim() || null,
    setRules: given.length ? Object.fromEntries(given) : null,
  };
}

interface Props {
  method: Method;
  typed: TypedRules;
  onChange: (some: TypedRules) => void;
}

export const HouseRules = ({ method, typed, onChange }: Props) => (
  <>
    <TextField
      kind="code"
      label="House formula"
      placeholder={method.formula}
      value={typed.formula ?? ""}
      onChange={(formula) => onChange({ formula })}
    />
    <div class="grid">
      {KEYS.map((key) => (
        <TextField
          kind="number"
          label={SET_RULES[key]}
          placeholder={method[key]}
          value={typed[key] ?? ""}
          onChange={(text) => onChange({ [key]: text })}
        />
      ))}
    </div>
  </>
);
