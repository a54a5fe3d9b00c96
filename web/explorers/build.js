import { bundle, read } from "../tools.js";

export default async () => ({
  ...(await bundle(
    {
      "explorers/docs": "explorers/docs.js",
      "explorers/graphiql": "explorers/graphiql.js",
      "explorers/explorers": "explorers/explorers.css",
    },
    { external: ["../client.js", "../vendor/graphiql.js"] },
  )),
  "docs.html": read("explorers/docs.html"),
  "graphiql.html": read("explorers/graphiql.html"),
});
