import { roll as rollHere } from "@rollwright/client";
import { client } from "../store/service";
import { CACHE, read, storedForm, write } from "../store/storage";
import { TextField } from "../ui/fields";
import { Card, Note } from "../ui/layout";
import { DicePad } from "./DicePad";
import { type Rolled, Tray } from "./Tray";

const MAX_ROLLS = 10;
const ROLLS = `${CACHE}rolls`;

type Logged = Rolled & { formula: string; caption?: string | null; seed: string; number: number };

const Result = ({ formula, caption, ...rolled }: Logged) => (
  <Tray
    rolls={[{ formula, ...rolled }]}
    captions={[caption ? `${formula} # ${caption}` : formula]}
  />
);

/** The same dice either way. The server explains a mistyped formula, and a tap works offline. */
async function rolled(formula: string, seed: string | undefined, isTyped: boolean) {
  if (!isTyped) return rollHere(formula, { seed });
  const answer = await client.rollDice({ formula, seed });
  return { ...answer.roll, seed: answer.seed };
}

export function DiceView() {
  const [form, setForm] = storedForm("dice-seed", { seed: "" });
  const [latest, ...earlier] = read<Logged[]>(ROLLS) ?? [];
  async function roll(formula: string, isTyped: boolean) {
    const result = await rolled(formula, form.seed.trim() || undefined, isTyped);
    const before = read<Logged[]>(ROLLS) ?? [];
    const number = (before[0]?.number ?? 0) + 1;
    write(ROLLS, [{ ...result, number }, ...before].slice(0, MAX_ROLLS));
  }
  return (
    <div class="desk">
      <div class="maker">
        <section class="card">
          <h1 class="unseen">Dice</h1>
          <div class="latest" role="status">
            {latest ? (
              <div class="stack result" key={latest.number}>
                <Result {...latest} />
                <Note>Seed: {latest.seed}</Note>
              </div>
            ) : (
              <p class="missing">Tap a die to roll it.</p>
            )}
          </div>
          <DicePad onRoll={roll}>
            <TextField
              kind="code"
              label="Seed"
              placeholder="Random"
              value={form.seed}
              onChange={(seed) => setForm({ seed })}
            />
          </DicePad>
        </section>
      </div>
      <div class="stage">
        <Card title="Earlier rolls">
          {earlier.length === 0 && <Note>Your last rolls will be listed here.</Note>}
          <ol class="earlier">
            {earlier.map((each) => (
              <li key={each.number} title={`Seed: ${each.seed}`}>
                <Result {...each} />
              </li>
            ))}
          </ol>
        </Card>
      </div>
    </div>
  );
}
