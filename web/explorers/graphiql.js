import { createClient } from "../client.js";
import {
  createElement,
  createRoot,
  createSocketClient,
  createTransport,
  GraphiQL,
} from "../vendor/graphiql.js";
import { examples } from "./examples.js";

const url = new URL("graphql", location.href).href;
const transport = createTransport({
  url,
  method: "POST",
  supportedMethods: ["GET", "POST"],
  enableIncrementalDelivery: false,
  subscriptionClient: createSocketClient({ url: url.replace(/^http/, "ws") }),
});
const { systems } = await createClient().graphql(
  "{ systems { id attributes { key minScore maxScore } methods { kind } } }",
);

createRoot(document.getElementById("graphiql")).render(
  createElement(GraphiQL, {
    transport,
    defaultTabs: examples(systems).map((query) => ({ query })),
  }),
);
