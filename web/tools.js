// What each folder's build.js makes its files with.

import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const WEB = fileURLToPath(new URL(".", import.meta.url));

/** @typedef {Record<string, string | Uint8Array>} Files Contents, by path in the Python package's web/. */

/** The folders of the npm packages that any bundle holds. */
const bundled = new Set();

/** A source file as it is. @param {string} path From web/. */
export const read = (path) => readFileSync(join(WEB, path));

/**
 * Bundles and minifies.
 * @param {Record<string, string>} entryPoints Sources from web/, by output path less its extension.
 * @param {import("esbuild").BuildOptions} [options]
 * @returns {Promise<Files>}
 */
export async function bundle(entryPoints, options = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: WEB,
    entryPoints,
    outdir: ".",
    allowOverwrite: true,
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    charset: "utf8",
    legalComments: "none",
    tsconfig: "tsconfig.base.json",
    ...options,
  });
  for (const input of Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs),
  )) {
    const [folder] = input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/) ?? [];
    if (folder) bundled.add(folder);
  }
  return Object.fromEntries(outputFiles.map((file) => [relative(WEB, file.path), file.contents]));
}

/** The licence and notices of each package bundled so far. */
export function licences() {
  const notices = [...bundled].sort().map((folder) => {
    const { name, version } = JSON.parse(read(`${folder}/package.json`));
    const files = readdirSync(join(WEB, folder)).filter((file) => /^licen[cs]e|notice/i.test(file));
    if (!files.some((file) => /^licen[cs]e/i.test(file))) {
      throw new Error(`${name} has no licence file, so it cannot be shipped.`);
    }
    const texts = files.map((file) => String(read(`${folder}/${file}`)).trim());
    return `==== ${name} ${version} ====\n\n${texts.join("\n\n")}\n`;
  });
  return notices.join("\n");
}
