// Follows a room while rolling in it over the same socket, then catches up on a new socket.
import { createClient } from "graphql-ws";
import WebSocket from "ws";

const connect = () =>
  createClient({ url: process.argv[2], webSocketImpl: WebSocket, lazy: false, retryAttempts: 0 });
const client = connect();
const once = async (query, variables) => (await client.iterate({ query, variables }).next()).value;

const { data } = await once(`mutation {
  openRoom(input: { system: "gist", seats: ["first", "second"] }) { room { id } tickets }
}`);
const room = data.openRoom.room.id;
const follow = (through, after) =>
  through.iterate({
    query: `subscription ($room: ID!, $after: Int) {
      roomEvents(room: $room, after: $after) { cursor event { kind } seat { name } }
    }`,
    variables: { room, after },
  });
const next = async (feed) => (await feed.next()).value.data.roomEvents;

const feed = follow(client, 0);
const live = [await next(feed)];
for (const ticket of data.openRoom.tickets) {
  await once(
    "mutation ($room: ID!, $ticket: String!) { rollSeat(room: $room, ticket: $ticket) { id } }",
    {
      room,
      ticket,
    },
  );
  live.push(await next(feed));
}
const refusal = await once("{ noSuchField }").catch((errors) => errors[0].extensions.code);

const returning = connect();
const resumed = await next(follow(returning, live[1].cursor));
console.log(JSON.stringify({ live, resumed, refusal }));
process.exit(0);
