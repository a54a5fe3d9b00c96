import { ApolloServer } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import { startStandaloneServer } from "@apollo/server/standalone";
import { expressMiddleware } from "@as-integrations/express5";
import cors from "cors";
import express from "express";
import { gzipOnly } from "./gzip.js";
import { address, compress } from "./options.js";
import { resolvers, typeDefs } from "./schema.js";

const plugins = [
  // These two would wrap the resolver of every field.
  ApolloServerPluginCacheControlDisabled(),
  ApolloServerPluginInlineTraceDisabled(),
  ApolloServerPluginLandingPageDisabled(),
  ApolloServerPluginSchemaReportingDisabled(),
  ApolloServerPluginUsageReportingDisabled(),
];

const server = new ApolloServer({ typeDefs, resolvers, plugins });

if (compress) {
  // The standalone server takes no middleware.
  await server.start();
  const app = express().set("etag", false);
  app.use(gzipOnly, cors(), express.json(), expressMiddleware(server));
  app.listen(address);
} else {
  // It allows every origin.
  await startStandaloneServer(server, { listen: address });
}
