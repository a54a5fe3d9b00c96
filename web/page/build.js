import { bundle, read } from "../tools.js";

export default async () => ({
  ...(await bundle({ "page/page": "page/src/main.tsx", worker: "page/src/worker.ts" })),
  "index.html": read("page/index.html"),
  "styles/icon.svg": read("page/icon.svg"),
});
