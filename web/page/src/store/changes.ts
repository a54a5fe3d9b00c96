// What a player changes in a character, and the same as an edit that waits to be saved.

import type { Calls } from "@rollwright/client";

export type EditCall = {
  [Name in keyof Calls]: Parameters<Calls[Name]>[0] extends { editKey: string } ? Name : never;
}[Exclude<keyof Calls, "deleteSession">];

export type ValuesOf<Name extends EditCall> = Omit<
  Parameters<Calls[Name]>[0],
  "session" | "editKey"
>;

/** `subject` is the part of the page that shows the change, and its refusal. */
export type Change = {
  [Name in EditCall]: { subject: string; call: Name; values: ValuesOf<Name> };
}[EditCall];

export type Edit = Change & {
  requestKey: string;
  madeAt: number;
  /** The character when the change was made, and what would take the change back. */
  before: { receipt?: string; undos: Change[] };
  /** Set on text that cannot be saved as it is. It stays in its field. */
  problems?: string[];
};

export const isText = ({ call }: Change) => call === "writeDetails" || call === "chooseSkills";
