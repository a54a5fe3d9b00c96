import json
from contextlib import contextmanager

from websockets.sync.client import connect


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def receive(self):
        return json.loads(self.connection.recv(timeout=20))

    def subscribe(self, query, id="1", **variables):
        self.send(type="subscribe", id=id, payload={"query": query, "variables": variables})


@contextmanager
def graphql_socket(server, **options):
    protocols = ["graphql-transport-ws"]
    with connect(server.socket_url, subprotocols=protocols, proxy=None, **options) as connection:
        socket = Socket(connection)
        socket.send(type="connection_init")
        assert socket.receive() == {"type": "connection_ack"}
        yield socket
