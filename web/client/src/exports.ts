// The package as TypeScript sees it. JavaScript has no way to export the types as well.

export type { FeedOptions, FeedState } from "./feed.js";
export * from "./index.js";
export type { Receipt } from "./receipts.js";
export type { LocalRoll } from "./roller.js";
export type { OwnRoll, RoomClient, SeatEdit } from "./room/client.js";
export type { RoomKeys, RoomOptions } from "./room/connection.js";
export type { RollRequest } from "./room/requests.js";
export type { RoomView, WatchOptions } from "./room/watch.js";
export type { KeyValueStorage } from "./storage.js";
export type * from "./types.js";
export type { RollResult, RollVerdict, Status } from "./verifier/state.js";
export type { SeatVerdict, Verdict } from "./verifier/verifier.js";
