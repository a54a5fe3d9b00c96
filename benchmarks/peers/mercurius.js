import cors from "@fastify/cors";
import Fastify from "fastify";
import mercurius from "mercurius";
import { address } from "./options.js";
import { resolvers, typeDefs } from "./schema.js";

const app = Fastify();
await app.register(cors, { origin: "*" });
await app.register(mercurius, { schema: typeDefs, resolvers, jit: 1 });
await app.listen(address);
