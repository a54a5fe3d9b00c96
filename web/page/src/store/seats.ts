// The fields of a seat that the page draws. Each event of a room comes with its seat, so it asks for no more.

import type { Character, Choice, RoomView, Seat, Sheet } from "@rollwright/client";

const OF_SEAT = [
  "number",
  "name",
  "session",
  "isRetired",
  "replacedTickets",
  "isSubmitted",
  "rerollAllowed",
  "rerollSuggested",
  "changesAllowed",
  "needsGrant",
] as const;
const OF_CHARACTER = [
  "receipt",
  "houseRule",
  "departures",
  "missing",
  "details",
  "skills",
] as const;

export const SEAT_FIELDS = [
  ...OF_SEAT,
  ...[...OF_CHARACTER, "choices.list", "choices.names", "sheet.scores"].map(
    (path) => `character.${path}`,
  ),
  "attempts.seed",
];

interface SeatCharacter extends Pick<Character, (typeof OF_CHARACTER)[number]> {
  choices: Pick<Choice, "list" | "names">[];
  sheet: Pick<Sheet, "scores">;
}

export interface ShownSeat extends Pick<Seat, (typeof OF_SEAT)[number]> {
  character: SeatCharacter | null;
  attempts: Pick<Character, "seed">[];
}

export type ShownView = Omit<RoomView, "seats"> & { seats: ShownSeat[] };
