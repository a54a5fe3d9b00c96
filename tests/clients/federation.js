// Composes the service with a subgraph that extends Session and GameSystem, and runs one query.
import { once } from "node:events";
import { createServer } from "node:http";
import { ApolloServer } from "@apollo/server";
import { buildSubgraphSchema } from "@apollo/subgraph";
import { parse } from "graphql";
import { createHandler } from "graphql-http/lib/use/http";

// Before the gateway loads: otherwise it probes cloud metadata addresses and reports to Apollo.
process.env.APOLLO_TELEMETRY_DISABLED = "true";
const { ApolloGateway, IntrospectAndCompose } = await import("@apollo/gateway");

const [url, query, sessionId] = process.argv.slice(2);
const typeDefs = parse(`
  extend schema
    @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key", "@external", "@requires"])
  type Query { campaign: Campaign! }
  type Campaign { hero: Session, lost: Session, game: GameSystem }
  type Session @key(fields: "id") { id: ID!, portrait: String! }
  type GameSystem @key(fields: "id") {
    id: ID!
    name: String! @external
    banner: String! @requires(fields: "name")
  }
`);
const resolvers = {
  Query: {
    campaign: () => ({
      hero: { id: sessionId },
      lost: { id: "0".repeat(32) },
      game: { id: "gist" },
    }),
  },
  Session: { portrait: ({ id }) => `${id}.png` },
  GameSystem: { banner: ({ name }) => `Play ${name}` },
};
const schema = buildSubgraphSchema([{ typeDefs, resolvers }]);
const campaigns = createServer(createHandler({ schema })).listen(0, "127.0.0.1");
await once(campaigns, "listening");

const subgraphs = [
  { name: "rollwright", url },
  { name: "campaigns", url: `http://127.0.0.1:${campaigns.address().port}` },
];
const gateway = new ApolloGateway({ supergraphSdl: new IntrospectAndCompose({ subgraphs }) });
const server = new ApolloServer({ gateway });
console.log(JSON.stringify((await server.executeOperation({ query })).body.singleResult));
await server.stop();
campaigns.close();
