// Sends one query five times, then a mutation, and prints what went over the wire.
import { createHash, randomUUID } from "node:crypto";
import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";

const [uri, method] = process.argv.slice(2);
const exchanges = [];

async function recordingFetch(url, options) {
  const response = await fetch(url, options);
  const sent = options.body
    ? JSON.parse(options.body).query
    : new URL(url).searchParams.get("query");
  exchanges.push({
    method: options.method,
    hasQuery: Boolean(sent),
    error: (await response.clone().json()).errors?.[0].message ?? null,
    cache: response.headers.get("x-cache"),
  });
  return response;
}

const link = new PersistedQueryLink({
  sha256: (text) => createHash("sha256").update(text).digest("hex"),
  useGETForHashedQueries: method === "GET",
}).concat(new HttpLink({ uri, fetch: recordingFetch }));
const client = new ApolloClient({ link, cache: new InMemoryCache() });

// A name that no server has seen.
const name = `N${randomUUID().replaceAll("-", "")}`;
const query = gql(`query ${name}($score: Int!) {
  lookup(system: "gist", attribute: "mind", score: $score) { rank }
}`);
const ranks = [];
for (let count = 0; count < 5; count++) {
  const { data } = await client.query({ query, variables: { score: 9 }, fetchPolicy: "no-cache" });
  ranks.push(data.lookup.rank);
}
const queries = exchanges.splice(0);
const { data } = await client.mutate({
  mutation: gql(`mutation ${name} { rollDice(formula: "2d1 + 3") { roll { total } } }`),
});
console.log(
  JSON.stringify({ ranks, queries, mutation: exchanges, total: data.rollDice.roll.total }),
);
