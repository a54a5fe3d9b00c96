import { bundle, read } from "../tools.js";

const COPIED = ["popover.html", "background.html", "action.svg"];

export default async () => ({
  ...(await bundle({
    "owlbear/popover": "owlbear/src/popover.tsx",
    "owlbear/background": "owlbear/src/background.ts",
  })),
  ...Object.fromEntries(COPIED.map((name) => [`owlbear/${name}`, read(`owlbear/${name}`)])),
});
