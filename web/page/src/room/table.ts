import type { GameSystem, RoomClient, RoomRules } from "@rollwright/client";
import type { ShownSeat, ShownView } from "../store/seats";

/** What every part of a room's view is given. */
export interface Table {
  room: RoomClient;
  view: ShownView;
  rules: RoomRules;
  game: GameSystem;
}

/** For the parts that only a player sees. */
export interface Seated extends Table {
  seat: ShownSeat;
}

/** Rooms of format 1 have no door, and no rolls but the characters' own. */
export const isFormat1 = ({ view }: Table) => view.format === 1;

export const seatName = ({ view }: Table, number: number | null) =>
  view.verdict.seats.find((seat) => seat.number === number)?.name ?? `Seat ${number}`;
