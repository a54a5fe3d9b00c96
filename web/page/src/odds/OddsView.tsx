// Compares formulas' exact odds. All that is asked stands in the address, so a link shows the same.

import type { CallOptions, GameSystem } from "@rollwright/client";
import { type Address, address, linkTo, replaceAddress } from "../store/address";
import { client, useQuery } from "../store/service";
import { Button, copy } from "../ui/actions";
import { Select, TextField } from "../ui/fields";
import { Card, ErrorMessage, Loading, Note } from "../ui/layout";
import { numberIn } from "../ui/numbers";
import { Comparison } from "./Comparison";

const FIELDS = ["f1", "f2", "f3", "f4"];
const TYPING_PAUSE = 400;
const MEASURES = [
  { key: "probability", name: "Exactly" },
  { key: "atLeast", name: "At least" },
];

/** The exact fractions can have thousands of digits each. */
const DRAWN_FIELDS = { fields: "-outcomes.fraction,-percentiles" } as CallOptions;

const useOdds = (formula: string) =>
  useQuery(
    formula,
    async () => (formula.trim() ? client.odds({ formula }, DRAWN_FIELDS) : null),
    TYPING_PAUSE,
  );

export function OddsView({ game }: { game: GameSystem }) {
  const at = address.value;
  const defaults = [
    ...new Set([...game.methods.flatMap((each) => each.formula ?? []), "3d6", "4d6kh3"]),
  ];
  // `measure` marks a form that was emptied, which the usual formulas must not fill again.
  const hasOwn = [...FIELDS, "measure"].some((name) => at[name]);
  const formulas = FIELDS.map((name, slot) => (hasOwn ? at[name] : defaults[slot]) ?? "");
  const measure = at.measure === "atLeast" ? "atLeast" : "probability";
  const whole: Address = {
    view: "odds",
    game: game.id,
    ...Object.fromEntries(FIELDS.map((name, slot) => [name, formulas[slot]])),
    measure,
    least: at.least,
  };
  const setAddress = (some: Address) => replaceAddress({ ...whole, ...some });

  const answers = formulas.map(useOdds);
  const all = answers.flatMap(({ value }, slot) => (value ? { ...value, slot } : []));
  const isLoading = answers.some((answer) => answer.isLoading);
  const least = numberIn(at.least ?? "");
  return (
    <div class="desk odds">
      <div class="maker">
        <Card title="Compare formulas">
          <div class="grid">
            {FIELDS.map((name, slot) => (
              <TextField
                kind="code"
                label={`Formula ${slot + 1}`}
                value={formulas[slot]}
                onChange={(text) => setAddress({ [name]: text })}
              />
            ))}
          </div>
          {answers.map(({ error }) => (
            <ErrorMessage error={error} />
          ))}
          <Note>
            kh3 keeps the highest three, rr1 re-rolls ones, x explodes, and cs&gt;=5 counts
            successes. {"{1d8, 1d6}kh"} keeps the better total, and if(1d20+5 &gt;= 15, 2d6, 0)
            rolls damage on a hit.
          </Note>
        </Card>
      </div>
      <div class="stage">
        <section class="card">
          <h1>Exact odds</h1>
          <div class="grid">
            <TextField
              kind="number"
              label="Chance of at least"
              placeholder="A total"
              value={at.least ?? ""}
              onChange={(text) => setAddress({ least: text })}
            />
            <Select
              label="Chart and table"
              items={MEASURES}
              value={measure}
              onChange={(key) => setAddress({ measure: key })}
            />
          </div>
          <div class="stack" aria-busy={isLoading}>
            {all.length > 0 && (
              <Comparison all={all} measure={measure} least={Number.isNaN(least) ? null : least} />
            )}
            {!all.length &&
              (isLoading ? <Loading /> : <Note>Type a formula to see its odds.</Note>)}
          </div>
          <Button onPress={() => copy(linkTo(whole))}>Copy link</Button>
        </section>
      </div>
    </div>
  );
}
