"""Which primary of a Redis Cluster serves which slot."""

from bisect import bisect_left
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from redis import exceptions
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from rollwright.store.failures import Cause, UnavailableError
from rollwright.store.redis.connections import ask, connect, is_forbidden, new_connection
from rollwright.store.redis.server_info import forbidden_error, ledger_prefix
from rollwright.store.urls import RedisAddress


class Server(NamedTuple):
    host: str
    port: int


class SlotMap:
    def __init__(self, ranges: list[Any], asked_host: str) -> None:
        """`ranges` is the reply to CLUSTER SLOTS, where an empty host is the one that was asked."""
        if sum(last - first + 1 for first, last, *_ in ranges) != REDIS_CLUSTER_HASH_SLOTS:
            raise UnavailableError(Cause.UNREACHABLE)
        self.servers: set[Server] = set()
        self._last_slots: list[int] = []
        self._owners: list[Server] = []
        for _, last, *nodes in sorted(ranges):
            servers = [
                Server((host or b"").decode() or asked_host, port) for host, port, *_ in nodes
            ]
            self.servers.update(servers)
            self._last_slots.append(last)
            self._owners.append(servers[0])
        # A ledger lies in its primary's last slot, since resharding moves the first ones first.
        last_slots = dict(zip(self._owners, self._last_slots, strict=True))
        self.ledgers = {owner: _ledger_in(slot) for owner, slot in last_slots.items()}

    @property
    def primaries(self) -> list[Server]:
        return list(self.ledgers)

    def owner(self, name: bytes) -> Server:
        return self._owners[bisect_left(self._last_slots, key_slot(name))]


@cache
def _ledger_in(slot: int) -> bytes:
    return ledger_prefix(next(tag for tag in count() if key_slot(b"%d" % tag) == slot))


async def ask_slots(address: RedisAddress) -> SlotMap:
    connection = new_connection(address)
    try:
        await connect(connection)
        return SlotMap(await ask(connection, "CLUSTER", "SLOTS"), address.host)
    except exceptions.ResponseError as error:
        if "cluster support disabled" in str(error):
            raise UnavailableError(Cause.NOT_A_CLUSTER) from None
        if is_forbidden(error):
            raise forbidden_error({"CLUSTER SLOTS"}) from None
        raise
    finally:
        await connection.disconnect(nowait=True)
