"""Redis Cluster. redis-py's cluster client keeps the map of slots; each node has our pipelines."""

import asyncio
import random
from contextlib import suppress
from contextvars import Context
from dataclasses import replace
from typing import Any, NamedTuple

from redis.asyncio.cluster import RedisCluster
from redis.crc import key_slot
from redis.exceptions import RedisClusterException, RedisError

from rollwright.store.failures import Condition, Problem, UnavailableError
from rollwright.store.followers import stop
from rollwright.store.interface import StoreState
from rollwright.store.redis.commands import Command
from rollwright.store.redis.connections import RedirectedError, connection_options, diagnose
from rollwright.store.redis.node import Node
from rollwright.store.redis.store import RedisStore
from rollwright.store.urls import RedisAddress

# For a whole call, with its discovery and its redirections.
TIMEOUT_SECONDS = 1.35
DISCOVERY_SECONDS = 0.5
REDISCOVERY_PAUSE_SECONDS = 0.25
REDIRECTIONS = 5
SIGNS_OF_FAILOVER = (Problem.UNREACHABLE, Problem.SLOW, Problem.READ_ONLY)


class Route(NamedTuple):
    host: str
    port: int
    is_importing: bool = False


class ClusterStore(RedisStore):
    def __init__(self, address: RedisAddress) -> None:
        super().__init__()
        self._address = address
        self._client = RedisCluster(
            ssl=address.is_tls,
            socket_timeout=DISCOVERY_SECONDS,
            # Keeps the URL's host, whose name still works when every node has a new address.
            dynamic_startup_nodes=False,
            **connection_options(address),
        )
        self._map = self._client.nodes_manager
        self._nodes: dict[Route, Node] = {}
        self._discovery: asyncio.Task[None] | None = None
        self._next_discovery = 0.0
        self._retiring: set[asyncio.Task[None]] = set()
        self._problem = Problem.UNREACHABLE
        self._condition = Condition("The store's cluster has been found.")
        self._is_closed = False

    async def send(self, name: bytes, command: Command, packed: bytes) -> Any:
        may_have_run = False
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await self._have_map()
                route = self._owner(name)
                for _ in range(REDIRECTIONS):
                    try:
                        may_have_run = command.writes
                        return await self._node(route).send(command, packed)
                    except UnavailableError as error:
                        may_have_run = error.may_have_been_stored
                        route = await self._reroute(name, route, error)
        except TimeoutError:
            self._rediscover()
        raise UnavailableError(Problem.SLOW, may_have_run)

    async def any_server(self) -> RedisAddress:
        """A cluster passes each published message to all of its nodes."""
        await self._have_map()
        return self._address_of(random.choice(self._primaries()))

    async def ping(self) -> StoreState:
        states = [StoreState.DOWN]
        with suppress(TimeoutError, UnavailableError):
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await self._have_map()
                nodes = [self._node(route) for route in self._primaries()]
                states = await asyncio.gather(*(node.ping() for node in nodes))
        if StoreState.DOWN in states:
            self._rediscover()
            return StoreState.DOWN
        return StoreState.FULL if StoreState.FULL in states else StoreState.OK

    async def close(self) -> None:
        await super().close()
        self._is_closed = True
        await stop(self._discovery)
        await asyncio.gather(*(node.close() for node in self._nodes.values()), *self._retiring)
        for nodes in ("nodes_cache", "startup_nodes"):
            with suppress(RedisError):
                await self._map.aclose(nodes)

    async def _reroute(self, name: bytes, tried: Route, error: UnavailableError) -> Route:
        """Where to send a command that certainly did not run. Otherwise raises the error."""
        if isinstance(error, RedirectedError):
            if not error.is_migrating:
                self._rediscover()
            return Route(error.host or tried.host, error.port, error.is_migrating)
        if error.problem not in SIGNS_OF_FAILOVER:
            raise error
        discovery = self._rediscover()
        if error.may_have_been_stored:
            raise error
        await asyncio.wait([discovery])
        if self._owner(name) == tried:
            raise error
        return self._owner(name)

    def _owner(self, name: bytes) -> Route:
        primary = self._map.slots_cache[key_slot(name)][0]
        return Route(primary.host, int(primary.port))

    def _primaries(self) -> list[Route]:
        return [Route(node.host, int(node.port)) for node in self._client.get_primaries()]

    def _address_of(self, route: Route) -> RedisAddress:
        return replace(self._address, host=route.host, port=route.port)

    def _node(self, route: Route) -> Node:
        if self._is_closed:
            raise UnavailableError(Problem.CLOSED)
        if route not in self._nodes:
            self._nodes[route] = Node(self._address_of(route), route.is_importing)
        return self._nodes[route]

    async def _have_map(self) -> None:
        if not self._map.slots_cache:
            await asyncio.wait([self._rediscover()])
        if not self._map.slots_cache:
            raise UnavailableError(self._problem)

    def _rediscover(self) -> asyncio.Task[None]:
        if self._discovery is None or self._discovery.done():
            self._discovery = asyncio.create_task(self._discover(), context=Context())
        return self._discovery

    async def _discover(self) -> None:
        if self._is_closed:
            return
        clock = asyncio.get_running_loop().time
        await asyncio.sleep(self._next_discovery - clock())
        try:
            await self._map.initialize()
        except (RedisError, RedisClusterException) as error:
            self._problem = diagnose(error)
            self._condition.fail(f"{self._problem} No node gave a full map of the cluster.")
            return
        finally:
            self._next_discovery = clock() + REDISCOVERY_PAUSE_SECONDS
        self._condition.recover()
        for route in self._nodes.keys() - set(self._primaries()):
            retiring = asyncio.create_task(self._nodes.pop(route).close())
            self._retiring.add(retiring)
            retiring.add_done_callback(self._retiring.discard)
