import { createClient } from "../client.js";
import { examples } from "./examples.js";

const url = new URL("graphql", location.href).href;
const wsClient = graphqlWs.createClient({ url: url.replace(/^http/, "ws") });
const { systems } = await createClient().graphql(
  "{ systems { id attributes { key minScore maxScore } methods { kind } } }",
);

ReactDOM.createRoot(document.getElementById("graphiql")).render(
  React.createElement(GraphiQL, {
    fetcher: GraphiQL.createFetcher({ url, wsClient, enableIncrementalDelivery: false }),
    defaultTabs: examples(systems).map((query) => ({ query })),
  }),
);
