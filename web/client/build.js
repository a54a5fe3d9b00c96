import { bundle, read } from "../tools.js";

const banner = { js: "// Rollwright's client (MIT). Bundled libraries: client/licenses.txt" };

export default async () => ({
  ...(await bundle({ client: "client/src/index.js" }, { banner })),
  "client/types.d.ts": read("client/src/types.d.ts"),
});
