// One choice: each option with what it gives, or why it is closed.

import type { ChoiceMenu, ChoiceOption, GameSystem, MenuItem } from "@rollwright/client";
import { Tray } from "../dice/Tray";
import { nameOf } from "../names";
import { queueChange, unsaved } from "../store/edits";
import { Button } from "../ui/actions";
import { Disclosure, Note } from "../ui/layout";
import { signed } from "../ui/numbers";
import { ChangeErrors, type Draft, RollForButton } from "./draft";

export function givenBy(game: GameSystem, { primary, adjustments, values, grants }: ChoiceOption) {
  const attribute = (key: string) => nameOf(game.attributes, key);
  return [
    ...adjustments.map((each) => `${attribute(each.attribute)} ${signed(each.amount)}`),
    ...values.flatMap(({ name, text }) => (name && text !== "0" ? `${name}: ${text}` : [])),
    ...grants.map(({ name, names }) => `${name}: ${names.join(", ")}`),
    ...(primary.length ? [`Relies on ${primary.map(attribute).join(", ")}`] : []),
  ].join(" · ");
}

function Options({ id, game, character, menu }: Draft & { menu: ChoiceMenu }) {
  const { key: subject, count, repeats, items } = menu;
  const picked =
    unsaved(id, subject, "choose")?.choices[0].values ??
    character.choices.find(({ key }) => key === subject)?.values ??
    [];
  const timesOf = (key: string) => picked.filter((each) => each === key).length;
  const isFull = picked.length >= (count ?? 0);
  const choose = (values: string[]) =>
    queueChange(id, { subject, call: "choose", values: { choices: [{ key: subject, values }] } });

  function toggle(key: string) {
    if (count === 1) return timesOf(key) || choose([key]);
    const isAdded = !isFull && timesOf(key) < repeats;
    return choose(isAdded ? [...picked, key] : picked.filter((each) => each !== key));
  }

  const closedRank = ({ reasons, option }: MenuItem) =>
    Number(reasons.length > 0 && !timesOf(option.key));
  const openFirst = items.toSorted((one, other) => closedRank(one) - closedRank(other));
  const isPlain = items.every(({ option }) => !option.note && !givenBy(game, option));
  return (
    <>
      {count !== 1 && (
        <p class="note" role="status">
          {picked.length} of {count} picked.
          {repeats > 1 && !isFull && " Tap an option again to take it twice."}
          {isFull && " Tap one of them to give it up."}
        </p>
      )}
      <div class={isPlain ? "options names" : "options"}>
        {openFirst.map(({ option, isOpen, reasons }) => {
          const times = timesOf(option.key);
          const isClosed = !times && (!isOpen || (count !== 1 && isFull));
          return (
            <button
              type="button"
              key={option.key}
              aria-pressed={times > 0}
              aria-disabled={isClosed}
              data-repeats={repeats > 1 && count !== 1 ? "" : undefined}
              onClick={() => isClosed || toggle(option.key)}
            >
              <b>{times > 1 ? `${option.name} × ${times}` : option.name}</b>
              <small>{givenBy(game, option)}</small>
              <small>{option.note}</small>
              <small class="reason">{times ? "" : reasons.join(" ")}</small>
            </button>
          );
        })}
      </div>
      {picked.length > 0 && (
        <Button kind="plain" onPress={() => choose([])}>
          Clear
        </Button>
      )}
    </>
  );
}

export function ChoiceStep(props: Draft & { menu: ChoiceMenu }) {
  const { id, game, character, menu } = props;
  const subject = menu.key;
  const made = character.choices.find(({ key }) => key === subject);
  if (menu.count === null) return <Note>This waits for an earlier choice.</Note>;
  return (
    <>
      <Note>{game.choices.find(({ key }) => key === subject)?.note}</Note>
      <Tray rolls={made?.rolls ?? []} />
      {!made?.rolls.length && (menu.roll || !props.dice) && (
        <RollForButton {...props} part={subject}>
          {menu.roll ? `Roll ${menu.roll}` : "Pick at random"}
        </RollForButton>
      )}
      <ChangeErrors id={id} subject={subject} />
      {menu.mustRoll ? (
        <Disclosure title="Pick instead, as a house rule">
          <Options {...props} />
        </Disclosure>
      ) : (
        <Options {...props} />
      )}
    </>
  );
}
