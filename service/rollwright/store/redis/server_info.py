"""What one Redis primary allows, and how full it is. Managed services refuse some commands."""

import time

from redis import exceptions
from redis.asyncio.connection import Connection

from rollwright.memory import MEGABYTE
from rollwright.store.failures import Cause, FullnessLog, UnavailableError, logger
from rollwright.store.interface import StoreState, StoreStatus
from rollwright.store.redis import commands
from rollwright.store.redis.commands import Command, Words, pack
from rollwright.store.redis.connections import ask_info, ask_replication, is_forbidden
from rollwright.store.space import CROWDED, NEARLY_FULL, Usage
from rollwright.store.urls import RedisAddress

CHECK_SECONDS = 1.0
# Other workers are filling the same space, and Redis needs more bytes than it is sent.
PART_OF_HEADROOM = 1 / 16
LEAST_BYTES_BETWEEN_CHECKS = 16 * 1024
ASSUMED_MEGABYTES = 256
# Memory that comes and goes, and says nothing of how much is stored.
BUFFERS = ("mem_not_counted_for_evict", "mem_clients_normal")

LEDGER_COMMANDS = {"HDEL", "HINCRBY", "ZADD", "ZREM", "ZRANGEBYSCORE"}
BY_DIGEST = {"EVALSHA", "SCRIPT LOAD"}


def _probes(key: bytes) -> list[Words]:
    """Each command that is relied on, used so as to leave nothing behind."""
    return [
        *(("SCRIPT", "LOAD", command.script) for command in commands.SCRIPTED),
        ("EVALSHA", "0" * 40, 1, key),
        ("EVAL", "return 0", 1, key),
        ("WAIT", 0, 1),
        ("PUBLISH", key, ""),
        *((name, key) for name in ("EXISTS", "LLEN", "PTTL")),
        *((name, key, 0, 0) for name in ("LRANGE", "ZRANGEBYSCORE", "HSET", "HINCRBY")),
        *((name, key, 0) for name in ("HGET", "HDEL", "ZREM")),
        ("ZADD", key, "XX", 0, 0),
        *((name, key, 0) for name in ("RPUSH", "PEXPIRE", "EXPIRE")),
    ]


class ServerInfo:
    def __init__(self, address: RedisAddress) -> None:
        self.address = address
        self.ledger = ledger_prefix(0)
        self.forbidden: set[str] = set()
        self.is_ledger_failing = False
        self.needs_probe = True
        self.bytes_until_check = 0.0
        self._next_check = 0.0
        self._usage = Usage(0, 0)
        self._memory: dict[str, str] = {}
        self._hides_replicas = False
        self._fullness = FullnessLog()
        self._logged: set[str] = set()

    @property
    def scratch_key(self) -> bytes:
        return self.ledger + b"probe"

    def needs_check(self) -> bool:
        is_due = self.bytes_until_check <= 0 or time.monotonic() >= self._next_check
        return is_due or self.needs_probe

    async def check(self, connection: Connection) -> None:
        replication = await ask_replication(connection)
        # A replica may lag, and would then report a stored log as missing.
        if replication and replication.is_replica:
            raise UnavailableError(Cause.READ_ONLY)
        self._hides_replicas = replication is None and self.address.replicas is None
        self._measure(await ask_info(connection, "memory"))
        if self.needs_probe or any(map(self.missing_for, commands.SCRIPTED)):
            await self._probe(connection)
        problems = self._problems()
        for problem in problems:
            if problem not in self._logged:
                logger.warning(problem)
        self._logged = set(problems)

    def missing_for(self, command: Command) -> set[str]:
        missing = self.forbidden & command.needs
        if command.script and "EVAL" in self.forbidden and self.forbidden & BY_DIGEST:
            missing |= self.forbidden & {"EVAL", *BY_DIGEST}
        return missing

    def words(self, command: Command) -> tuple[Words, Words]:
        """What goes before and after a command's own arguments, as things stand."""
        if not command.script:
            return command.words, ()
        before = ("EVAL", command.script, 1) if self.forbidden & BY_DIGEST else command.words
        if not command.writes:
            return before, ()
        free, share = self._usage.allowance(is_new_log=command is commands.CREATE)
        return before, (
            self.ledger,
            b"%d" % time.time(),
            b"%d" % free,
            b"" if share is None else b"%d" % share,
        )

    def status(self) -> StoreStatus:
        state = StoreState.OK
        if self.missing_for(commands.CREATE) or self.missing_for(commands.APPEND):
            state = StoreState.DOWN
        elif self._usage.is_nearly_full:
            state = StoreState.FULL
        elif self._hides_replicas or any(map(self.missing_for, commands.SCRIPTED)):
            state = StoreState.LIMITED
        usage = self._usage if "used_memory" in self._memory else None
        return StoreStatus(state, self._problems(), usage)

    def _measure(self, memory: dict[str, str]) -> None:
        self._memory = memory
        stated = (int(memory.get("maxmemory", 0)), (self.address.megabytes or 0) * MEGABYTE)
        # Redis forks to save, so with no limit of its own it is safe in half of the machine.
        guess = int(memory.get("total_system_memory", 0)) // 2 or ASSUMED_MEGABYTES * MEGABYTE
        capacity = min(filter(None, stated), default=guess)
        if "used_memory" in memory:
            used = int(memory["used_memory"]) - sum(int(memory.get(name, 0)) for name in BUFFERS)
        else:
            used = int(capacity * CROWDED) + 1
        self._usage = Usage(used, capacity)
        self._fullness.measure(self._usage)
        headroom = capacity * (1 if self._usage.is_nearly_full else NEARLY_FULL) - used
        self.bytes_until_check = max(headroom * PART_OF_HEADROOM, LEAST_BYTES_BETWEEN_CHECKS)
        self._next_check = time.monotonic() + CHECK_SECONDS

    async def _probe(self, connection: Connection) -> None:
        """Loads the scripts too."""
        probes, forbidden = _probes(self.scratch_key), set()
        await connection.send_packed_command(b"".join(map(pack, probes)))
        for name, *_ in probes:
            try:
                await connection.read_response()
            except exceptions.ReadOnlyError:
                raise UnavailableError(Cause.READ_ONLY) from None
            except exceptions.ResponseError as error:
                if is_forbidden(error):
                    forbidden.add("SCRIPT LOAD" if name == "SCRIPT" else str(name))
        self.forbidden, self.needs_probe = forbidden, False

    def _problems(self) -> tuple[str, ...]:
        problems, memory = [], self._memory
        if missing := set().union(*map(self.missing_for, commands.SCRIPTED)):
            problems.append(forbidden_error(missing).reason)
        if self._hides_replicas:
            problems.append(Cause.HIDDEN_REPLICAS.value)
        for names, effect in (
            ({"WAIT"}, "With replicas, a room move takes up to two seconds."),
            ({"PUBLISH"}, "Live feeds lag by up to a second."),
            (LEDGER_COMMANDS, "One address can fill the store."),
        ):
            if missing := self.forbidden & names:
                problems.append(f"{forbidden_error(missing).reason} {effect}")
        if self.is_ledger_failing and not self.forbidden & {"HGET", "HSET", *LEDGER_COMMANDS}:
            problems.append("The store keeps scripts from the ledger. One address can fill it.")
        if "used_memory" not in memory:
            problems.append(
                "The store does not answer INFO memory, so it is taken to be half full, of"
                f" {self._usage.capacity // MEGABYTE} MB. The URL's megabytes=N sets that size."
            )
        elif not (int(memory.get("maxmemory", 0)) or self.address.megabytes):
            problems.append(
                f"Redis has no maxmemory, so writes stop at {self._usage.capacity // MEGABYTE} MB."
                " Set it, or add megabytes=N to the store's URL."
            )
        if memory.get("maxmemory_policy", "noeviction") != "noeviction":
            problems.append(
                "Redis may evict logs before they expire. Set its maxmemory-policy to noeviction."
            )
        return tuple(problems)


def ledger_prefix(tag: int) -> bytes:
    """In a cluster, the tag in braces chooses the slot."""
    return b"rollwright:shares:1:{%d}:" % tag


def forbidden_error(names: set[str], may_have_been_stored: bool = False) -> UnavailableError:
    detail = ", ".join(sorted(names))
    return UnavailableError(Cause.FORBIDDEN_COMMAND, may_have_been_stored, detail)
