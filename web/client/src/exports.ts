// The package as TypeScript sees it. JavaScript has no way to export the types as well.

export type { FeedOptions, FeedState } from "./feed.js";
export * from "./index.js";
export type { SeededRoll } from "./roller.js";
export type * from "./types.js";
export type { SeatVerdict, Verdict } from "./verifier.js";
