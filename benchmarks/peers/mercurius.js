import compression from "@fastify/compress";
import cors from "@fastify/cors";
import Fastify from "fastify";
import mercurius from "mercurius";
import { address, compress, gzip } from "./options.js";
import { resolvers, typeDefs } from "./schema.js";

const app = Fastify();
await app.register(cors, { origin: "*" });
if (compress) {
  const { threshold, level } = gzip;
  await app.register(compression, { encodings: ["gzip"], threshold, zlibOptions: { level } });
}
await app.register(mercurius, { schema: typeDefs, resolvers, jit: 1 });
await app.listen(address);
