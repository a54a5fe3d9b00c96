import { bundle } from "../tools.js";

const banner = { js: "// Rollwright's client (MIT). Bundled libraries: client/licenses.txt" };

export default () => bundle({ client: "client/src/index.js" }, { banner });
