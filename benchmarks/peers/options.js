import { parseArgs } from "node:util";

const text = { type: "string" };
const { values } = parseArgs({ options: { port: text, store: text, packs: text } });

export const address = { host: "127.0.0.1", port: Number(values.port) };
export const { store, packs } = values;
