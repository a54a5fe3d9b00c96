// What every tool for one character is given.

import { type Character, type GameSystem, RollwrightError } from "@rollwright/client";
import type { Change } from "../store/changes";
import { sheetOf } from "../store/characters";
import { change, editsOf, problemsOf, save, waiting } from "../store/edits";
import { Button } from "../ui/actions";
import { type Parent, Problems } from "../ui/layout";

export interface Draft {
  /** Of the saved character. */
  id: string;
  game: GameSystem;
  character: Character;
  /** A room's own way to roll what the character's seed otherwise would. */
  dice?: { rollFor(key: string): Promise<unknown>; complete(): Promise<unknown> };
}

/** The character with all that has been typed. Throws if some of that cannot be saved. */
export async function whenSaved({ id, character }: Draft) {
  await save(id);
  const [edit] = editsOf(id);
  if (!edit) return sheetOf(id) ?? character;
  const reason = edit.problems?.join(" ") ?? "The server does not answer.";
  throw new RollwrightError("INVALID_INPUT", `A change is not saved yet. ${reason}`);
}

interface ButtonProps extends Parent {
  id: string;
  made: Change;
  kind?: string;
}

/** Makes a change, and not the same again until it is answered. */
export function ChangeButton({ id, made, kind = "quiet", children }: ButtonProps) {
  const isWaiting = () =>
    waiting(id).some(
      ({ call, values }) =>
        call === made.call && JSON.stringify(values) === JSON.stringify(made.values),
    );
  return (
    <button
      type="button"
      class={kind}
      aria-busy={isWaiting()}
      onClick={() => isWaiting() || change(id, made)}
    >
      {children}
    </button>
  );
}

export function RollForButton({ id, dice, part, children }: Draft & Parent & { part: string }) {
  if (dice) return <Button onPress={() => dice.rollFor(part)}>{children}</Button>;
  return (
    <ChangeButton id={id} made={{ subject: part, call: "rollFor", values: { keys: [part] } }}>
      {children}
    </ChangeButton>
  );
}

export function CompleteButton({ id, dice, children }: Draft & Parent) {
  if (dice) return <Button onPress={dice.complete}>{children}</Button>;
  return (
    <ChangeButton id={id} made={{ subject: "complete", call: "completeCharacter", values: {} }}>
      {children}
    </ChangeButton>
  );
}

export const ProblemsOf = ({ id, subject }: { id: string; subject: string }) => (
  <Problems texts={problemsOf(id, subject)} />
);
