import { createServer } from "node:http";
import { createSchema, createYoga } from "graphql-yoga";
import { address } from "./options.js";
import { resolvers, typeDefs } from "./schema.js";

const yoga = createYoga({
  schema: createSchema({ typeDefs, resolvers }),
  cors: { origin: "*", credentials: false },
  graphiql: false,
  landingPage: false,
  logging: "error",
});

createServer(yoga).listen(address);
