import { parseArgs } from "node:util";

const text = { type: "string" };
const { values } = parseArgs({
  options: { port: text, store: text, packs: text, compress: { type: "boolean" } },
});

export const address = { host: "127.0.0.1", port: Number(values.port) };
export const { store, packs, compress } = values;
// Rollwright's threshold, and zlib's quickest level.
export const gzip = { threshold: 2048, level: 1 };
