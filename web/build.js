// Usage: node web/build.js [--check]
// Builds each folder that has a build.js into the Python package, or lists what is stale there.

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { licences, WEB } from "./tools.js";

const TARGET = join(WEB, "../service/rollwright/web");
const parts = readdirSync(WEB).filter((folder) => existsSync(join(WEB, folder, "build.js")));
// scripts/vendor writes vendor/, and the API's types are generated in place.
const NOT_BUILT = /^vendor\/|types\.d\.ts$/;

const files = {};
for (const part of parts) {
  const { default: build } = await import(`./${part}/build.js`);
  Object.assign(files, await build());
}
files["client/licenses.txt"] = licences();

const present = readdirSync(TARGET, { recursive: true }).filter(
  (name) => !NOT_BUILT.test(name) && statSync(join(TARGET, name)).isFile(),
);
const isFresh = (name) =>
  name in files &&
  present.includes(name) &&
  readFileSync(join(TARGET, name)).equals(Buffer.from(files[name]));
const stale = [...new Set([...present, ...Object.keys(files)])].filter((name) => !isFresh(name));

if (!process.argv.includes("--check")) {
  for (const name of stale) {
    const path = join(TARGET, name);
    mkdirSync(dirname(path), { recursive: true });
    if (name in files) writeFileSync(path, files[name]);
    else rmSync(path);
  }
} else if (stale.length) {
  console.error(`Run scripts/generate. Stale in service/rollwright/web: ${stale.join(", ")}`);
  process.exitCode = 1;
}
