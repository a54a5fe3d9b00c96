import type { CheckResult, GameSystem, StageResult } from "@rollwright/client";
import type { ComponentChildren } from "preact";
import { Tray } from "../dice/Tray";
import { popup, showPopup } from "../store/notices";
import { Button } from "../ui/actions";
import { ErrorMessage, Loading, Note, type Pair, Pairs } from "../ui/layout";
import { decimal, percent, signed } from "../ui/numbers";
import { type CheckRequest, openAttribute, type RollCheck } from "./checks";

function Stage({ name, roll, contributions, total, target, critical, note }: StageResult) {
  const added = contributions.filter((each) => each.value || each.roll || each.note);
  const rolled = [{ name, roll }, ...added].flatMap((each) =>
    each.roll ? { name: each.name, roll: each.roll } : [],
  );
  const figures = added.map((each): Pair => [each.name, signed(each.value)]);
  if (total !== null) figures.push(["Total", total]);
  if (target !== null) figures.push(["Target", decimal(target)]);
  return (
    <>
      <Tray rolls={rolled.map((each) => each.roll)} captions={rolled.map((each) => each.name)} />
      <Pairs kind="derived" pairs={figures} />
      <Note>{critical && `A critical ${critical.toLowerCase()}.`}</Note>
      {[note, ...added.map((each) => each.note)].map((text) => (
        <Note>{text}</Note>
      ))}
    </>
  );
}

export function Outcome({ success, total, chance, fraction, stages, outcome }: CheckResult) {
  const named = stages.at(-1)?.outcomes.find(({ key }) => key === outcome)?.name;
  const plain = success === null ? `Result: ${total}` : success ? "Success" : "Failure";
  return (
    <div class="stack result">
      <p class={`outcome ${success === false ? "bad" : "good"}`}>{named ?? plain}</p>
      {stages.map((stage) => (
        <Stage {...stage} />
      ))}
      <Note>
        Chance of {success === null ? "this result" : "success"}: {percent(chance)} ({fraction}).
      </Note>
    </div>
  );
}

let rolling: unknown;

/** Shows a roll in the popup from its start. Does nothing while another is awaited there. */
export async function rollInPopup(title: string, roll: () => Promise<ComponentChildren>) {
  if (rolling && popup.value === rolling) return;
  showPopup(title, <Loading />);
  rolling = popup.value;
  showPopup(title, await roll().catch((error) => <ErrorMessage error={error} />));
}

/** Rolls a check in the popup, after asking there for an attribute if it needs one. */
export function checkRoller(
  game: GameSystem,
  roll: (request: CheckRequest) => Promise<ComponentChildren>,
): RollCheck {
  return function start(request): unknown {
    const input = openAttribute(game, request);
    if (!input) return rollInPopup(request.title, () => roll(request));
    const using = (value: string) =>
      start({ ...request, inputs: [...request.inputs, { key: input.key, value }] });
    return showPopup(
      `${request.title}, with which ${input.name.toLowerCase()}?`,
      <div class="row">
        {game.attributes.map(({ key, name }) => (
          <Button onPress={() => using(key)}>{name}</Button>
        ))}
      </div>,
    );
  };
}
