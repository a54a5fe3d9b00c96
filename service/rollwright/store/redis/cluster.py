"""Redis Cluster. redis-py's cluster client sends each command alone, for three times the CPU."""

import asyncio
import random
from contextvars import Context
from dataclasses import replace
from typing import Any, NamedTuple

from redis.exceptions import RedisError

from rollwright.store.failures import Cause, OutageLog, UnavailableError
from rollwright.store.followers import stop
from rollwright.store.interface import StoreState, StoreStatus
from rollwright.store.redis.commands import TOUCH, Command
from rollwright.store.redis.connections import RedirectedError, diagnose
from rollwright.store.redis.node import Node
from rollwright.store.redis.pipelines import WITHOUT_WAIT_SECONDS
from rollwright.store.redis.slots import Server, SlotMap, ask_slots
from rollwright.store.redis.store import RedisStore
from rollwright.store.urls import RedisAddress

# For a whole call, with its discovery and its redirections.
TIMEOUT_SECONDS = 1.35
DISCOVERY_SECONDS = 0.5
REDISCOVERY_PAUSE_SECONDS = 0.25
REDIRECTIONS = 5
SIGNS_OF_FAILOVER = (Cause.UNREACHABLE, Cause.SLOW, Cause.READ_ONLY)


class Destination(NamedTuple):
    server: Server
    is_importing: bool = False


class ClusterStore(RedisStore):
    def __init__(self, address: RedisAddress) -> None:
        super().__init__()
        self._address = address
        self._map: SlotMap | None = None
        self._nodes: dict[Destination, Node] = {}
        self._discovery: asyncio.Task[None] | None = None
        self._next_discovery = 0.0
        self._retiring: set[asyncio.Task[None]] = set()
        self._failure = UnavailableError(Cause.UNREACHABLE)
        self._condition = OutageLog("The store's cluster has been found.")
        self._is_closed = False

    async def send(self, command: Command, name: bytes, *arguments: bytes | int) -> Any:
        may_have_run = False
        # The node's own deadline for a confirmation is the shorter one, where it allows WAIT.
        seconds = WITHOUT_WAIT_SECONDS if command is TOUCH else TIMEOUT_SECONDS
        try:
            async with asyncio.timeout(seconds):
                destination = Destination((await self._slots()).owner(name))
                for _ in range(REDIRECTIONS):
                    try:
                        may_have_run = command.writes
                        return await self._node(destination).send(command, (name, *arguments))
                    except UnavailableError as error:
                        may_have_run = error.may_have_been_stored
                        destination = await self._reroute(name, destination, error)
        except TimeoutError:
            self._rediscover()
        raise UnavailableError(Cause.SLOW, may_have_run)

    async def any_server(self) -> RedisAddress:
        """A cluster passes each published message to all of its nodes."""
        return self._address_of(random.choice((await self._slots()).primaries))

    async def ping_primaries(self) -> list[StoreStatus]:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                nodes = [self._node(Destination(each)) for each in (await self._slots()).primaries]
                statuses = await asyncio.gather(*(node.ping() for node in nodes))
        except TimeoutError:
            statuses = [UnavailableError(Cause.SLOW).as_status()]
        except UnavailableError as error:
            statuses = [error.as_status()]
        if any(status.state is StoreState.DOWN for status in statuses):
            self._rediscover()
        return statuses

    async def close(self) -> None:
        await super().close()
        self._is_closed = True
        await stop(self._discovery)
        await asyncio.gather(*(node.close() for node in self._nodes.values()), *self._retiring)

    async def _reroute(
        self, name: bytes, tried: Destination, error: UnavailableError
    ) -> Destination:
        """Where to send a command that certainly did not run. Otherwise raises the error."""
        if isinstance(error, RedirectedError):
            if not error.is_migrating:
                self._rediscover()
            return Destination(
                Server(error.host or tried.server.host, error.port), error.is_migrating
            )
        if error.cause not in SIGNS_OF_FAILOVER:
            raise error
        discovery = self._rediscover()
        if error.may_have_been_stored:
            raise error
        await asyncio.wait([discovery])
        destination = Destination((await self._slots()).owner(name))
        if destination == tried:
            raise error
        return destination

    def _address_of(self, server: Server) -> RedisAddress:
        return replace(self._address, host=server.host, port=server.port)

    def _node(self, destination: Destination) -> Node:
        if self._is_closed:
            raise UnavailableError(Cause.CLOSED)
        if destination not in self._nodes:
            self._nodes[destination] = Node(
                self._address_of(destination.server), destination.is_importing
            )
        node = self._nodes[destination]
        if self._map and (ledger := self._map.ledgers.get(destination.server)):
            node.info.ledger = ledger
        return node

    async def _slots(self) -> SlotMap:
        if self._map is None:
            await asyncio.wait([self._rediscover()])
        if self._map is None:
            raise self._failure.for_call(False)
        return self._map

    def _rediscover(self) -> asyncio.Task[None]:
        if self._discovery is None or self._discovery.done():
            self._discovery = asyncio.create_task(self._discover(), context=Context())
        return self._discovery

    async def _discover(self) -> None:
        if self._is_closed:
            return
        clock = asyncio.get_running_loop().time
        await asyncio.sleep(self._next_discovery - clock())
        found = await self._ask_each_server()
        self._next_discovery = clock() + REDISCOVERY_PAUSE_SECONDS
        if found is None:
            self._condition.fail(f"{self._failure.reason} No node gave a full map of the cluster.")
            return
        self._map = found
        self._condition.recover()
        for destination in self._nodes.keys() - set(map(Destination, found.primaries)):
            retiring = asyncio.create_task(self._nodes.pop(destination).close())
            self._retiring.add(retiring)
            retiring.add_done_callback(self._retiring.discard)

    async def _ask_each_server(self) -> SlotMap | None:
        # The URL's host stays among them: its name still works when every node has a new address.
        named = Server(self._address.host, self._address.port)
        servers = list({named, *(self._map.servers if self._map else ())})
        random.shuffle(servers)
        for server in servers:
            try:
                async with asyncio.timeout(DISCOVERY_SECONDS):
                    return await ask_slots(self._address_of(server))
            except (RedisError, OSError, UnavailableError) as error:
                self._failure = diagnose(error)
        return None
