import { bundle } from "../tools.js";

const banner = { js: "// Rollwright for Foundry VTT (MIT). Bundled libraries: licenses.txt" };

export default () => bundle({ "foundry/rollwright": "foundry/src/main.ts" }, { banner });
