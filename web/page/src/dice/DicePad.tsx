// One tap rolls a die. The Dice view and a room both use it.

import { RollwrightError } from "@rollwright/client";
import { storedForm } from "../store/storage";
import { Form, useAction } from "../ui/actions";
import { TextField } from "../ui/fields";
import { Errors, type WithChildren } from "../ui/layout";
import { isCount, signed } from "../ui/numbers";
import { Body, Numeral } from "./Tray";

const SIDES = ["4", "6", "8", "10", "12", "20", "100", "F"];

interface Props extends WithChildren {
  /** `isTyped` is false for a tap on a die. */
  onRoll: (formula: string, isTyped: boolean) => Promise<unknown>;
}

export function DicePad({ onRoll, children }: Props) {
  const [form, setForm] = storedForm("dice", { count: "", bonus: "", formula: "" });
  const { run, isBusy, problems } = useAction();
  const bonus = Number(form.bonus) ? signed(Number(form.bonus)) : "";
  const roll = (sides: string) =>
    run(() => {
      if (!isCount(form.count || "1") || !Number.isInteger(Number(form.bonus)))
        throw new RollwrightError(
          "INVALID_INPUT",
          "Give a whole number of dice, 1 or more, and a whole number to add.",
        );
      return onRoll(`${Number(form.count || 1)}d${sides}${bonus}`, false);
    });
  return (
    <>
      <div class="tray pad" aria-busy={isBusy}>
        {SIDES.map((sides) => (
          <button type="button" aria-label={`Roll d${sides}`} onClick={() => roll(sides)}>
            <svg class="die" viewBox="0 0 40 40" aria-hidden="true">
              <Body sides={Number(sides)} />
              <Numeral text={`d${sides}`} sides={Number(sides)} />
            </svg>
          </button>
        ))}
      </div>
      <Errors texts={problems} />
      <div class="grid">
        <TextField
          kind="number"
          label="How many"
          placeholder={1}
          min={1}
          value={form.count}
          onChange={(count) => setForm({ count })}
        />
        <TextField
          kind="number"
          label="Add"
          placeholder={0}
          value={form.bonus}
          onChange={(text) => setForm({ bonus: text })}
        />
      </div>
      <Form submitLabel="Roll formula" kind="quiet" onSubmit={() => onRoll(form.formula, true)}>
        <div class="grid">
          <TextField
            kind="code"
            label="Formula"
            placeholder="2d20kh1+5"
            isRequired
            value={form.formula}
            onChange={(formula) => setForm({ formula })}
          />
          {children}
        </div>
      </Form>
    </>
  );
}
