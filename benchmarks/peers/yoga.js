import { createServer } from "node:http";
import { createSchema, createYoga } from "graphql-yoga";
import { gzipOnly } from "./gzip.js";
import { address, compress } from "./options.js";
import { resolvers, typeDefs } from "./schema.js";

const yoga = createYoga({
  schema: createSchema({ typeDefs, resolvers }),
  cors: { origin: "*", credentials: false },
  graphiql: false,
  landingPage: false,
  logging: "error",
});

const compressed = (request, response) =>
  gzipOnly(request, response, () => yoga(request, response));

createServer(compress ? compressed : yoga).listen(address);
