// What every tool for one character is given.

import { type Character, type GameSystem, RollwrightError } from "@rollwright/client";
import type { Change } from "../store/changes";
import { sheetOf } from "../store/characters";
import { editsOf, errorsOf, queueChange, save, waiting } from "../store/edits";
import { Button } from "../ui/actions";
import { Errors, type WithChildren } from "../ui/layout";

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

interface ButtonProps extends WithChildren {
  id: string;
  change: Change;
}

/** Makes a change, and not the same again until it is answered. */
export function ChangeButton({ id, change, children }: ButtonProps) {
  const isWaiting = () =>
    waiting(id).some(
      ({ call, values }) =>
        call === change.call && JSON.stringify(values) === JSON.stringify(change.values),
    );
  return (
    <button
      type="button"
      class="quiet"
      aria-busy={isWaiting()}
      onClick={() => isWaiting() || queueChange(id, change)}
    >
      {children}
    </button>
  );
}

export function RollForButton({
  id,
  dice,
  part,
  children,
}: Draft & WithChildren & { part: string }) {
  if (dice) return <Button onPress={() => dice.rollFor(part)}>{children}</Button>;
  return (
    <ChangeButton id={id} change={{ subject: part, call: "rollFor", values: { keys: [part] } }}>
      {children}
    </ChangeButton>
  );
}

export function CompleteButton({ id, dice, children }: Draft & WithChildren) {
  if (dice) return <Button onPress={dice.complete}>{children}</Button>;
  return (
    <ChangeButton id={id} change={{ subject: "complete", call: "completeCharacter", values: {} }}>
      {children}
    </ChangeButton>
  );
}

export const ChangeErrors = ({ id, subject }: { id: string; subject: string }) => (
  <Errors texts={errorsOf(id, subject)} />
);
