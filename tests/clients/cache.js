// Prints what Apollo's normalised cache, with no type policies, holds after later answers.
import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";

const link = new HttpLink({ uri: process.argv[2] });
const client = new ApolloClient({ link, cache: new InMemoryCache() });
const ask = async (query, variables) => (await client.query({ query, variables })).data;
const change = async (mutation, variables) => (await client.mutate({ mutation, variables })).data;
const cached = (query, variables) => client.readQuery({ query, variables });

const ROW = gql`query ($score: Int!) {
  lookup(system: "gaianar", attribute: "strength", score: $score) { modifiers { key text } }
}`;
const rows = [await ask(ROW, { score: 18 }), await ask(ROW, { score: 3 })];
const cachedRows = [cached(ROW, { score: 18 }), cached(ROW, { score: 3 })];

const FIELDS = "id version character { sheet { attributes { attribute score } } }";
const SESSION = gql(`query ($id: ID!) { session(id: $id) { ${FIELDS} } }`);
const ROLL = gql`mutation {
  rollCharacter(input: { system: "gaianar", seed: "tavern" }) { editKey session { id } }
}`;
const REROLL = gql(`mutation ($edit: SessionEdit!) { rerollScores(edit: $edit) { ${FIELDS} } }`);
const [edited, twin] = [(await change(ROLL)).rollCharacter, (await change(ROLL)).rollCharacter];
const { session: before } = await ask(SESSION, { id: edited.session.id });
await ask(SESSION, { id: twin.session.id });
await change(REROLL, { edit: { session: edited.session.id, editKey: edited.editKey } });
const sessions = [edited, twin].map(({ session: { id } }) => cached(SESSION, { id }).session);

console.log(JSON.stringify({ rows, cachedRows, before, sessions }));
