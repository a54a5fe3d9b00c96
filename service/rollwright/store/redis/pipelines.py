"""Sends a batch of commands to one Redis server as one pipeline."""

import asyncio
from contextlib import suppress
from typing import Any

from redis import exceptions

from rollwright.store.batches import Batch, Batcher
from rollwright.store.failures import Cause, UnavailableError
from rollwright.store.redis import commands, connections
from rollwright.store.redis.commands import Command, Words, pack
from rollwright.store.redis.connections import RedirectedError, ask_if_allowed, ask_replication
from rollwright.store.redis.server_info import ServerInfo, forbidden_error
from rollwright.turns import next_turn

IDLE_SECONDS = 0.002
WAIT_MILLISECONDS = 1_000
# Unless WAIT asks them to, replicas report once a second. A batch may wait behind one other.
WITHOUT_WAIT_SECONDS = 2.6
REPLICA_POLL_SECONDS = 0.025
ASKING = pack((b"ASKING",))

Commands = Batch[Command, Words]


class Pipeline(Batcher[Command, Words]):
    def __init__(self, info: ServerInfo, is_importing: bool) -> None:
        """`is_importing` is for a cluster node that is being handed the slots of these keys."""
        super().__init__()
        self._connection = connections.new_connection(info.address)
        self._info = info
        self._is_importing = is_importing
        self._must_reconnect = False
        self._last_used = 0.0

    async def run(self, batch: Commands) -> list[Any]:
        try:
            if not await self._is_usable(batch.loop.time() - self._last_used):
                await self._reconnect()
            batch.may_have_run = True
            results = await self.exchange(batch)
        except BaseException:
            # Replies may still be on their way, and must not reach the next batch.
            await self._connection.disconnect(nowait=True)
            raise
        if self._must_reconnect:
            await self._connection.disconnect(nowait=True)
        self._last_used = batch.loop.time()
        return results

    def diagnose(self, error: Exception) -> UnavailableError:
        return connections.diagnose(error)

    async def close(self) -> None:
        await super().close()
        await connections.hang_up(self._connection)

    async def exchange(self, batch: Commands) -> list[Any]:
        calls = batch.calls
        results = await self._send(calls)
        # A batch that might fill the store goes in parts, with a look at the store between them.
        while len(results) < len(calls):
            await self._info.check(self._connection)
            results += await self._send(calls[len(results) :])
        for index, result in enumerate(results):
            if isinstance(result, exceptions.ResponseError):
                results[index] = await self._recover(calls[index], result)
        return results

    async def _send(self, calls: list[tuple[Command, Words]]) -> list[Any]:
        """Sends as many as the server allows before its next check, and at least one."""
        info, last = self._info, None
        packed: list[bytes] = []
        refusals: list[UnavailableError | None] = []
        for command, arguments in calls:
            if command is not last:
                last, missing = command, info.missing_for(command)
                before, after = info.words(command)
            refusals.append(forbidden_error(missing) if missing else None)
            if not missing:
                packed.append(pack(before + arguments + after))
                if command.writes:
                    info.bytes_until_check -= len(packed[-1])
                    if info.bytes_until_check <= 0:
                        break
        replies = iter(await self._ask(packed) if packed else ())
        return [
            refusal or self._result(command, next(replies))
            for refusal, (command, _) in zip(refusals, calls, strict=False)
        ]

    async def _ask(self, packed: list[bytes]) -> list[Any]:
        if self._is_importing:
            packed = [each for command in packed for each in (ASKING, command)]
        await self._connection.send_packed_command(b"".join(packed), check_health=False)
        replies = await connections.read_replies(self._connection, len(packed))
        if not self._is_importing:
            return replies
        if any(isinstance(reply, exceptions.ResponseError) for reply in replies[::2]):
            raise forbidden_error({"ASKING"})
        return replies[1::2]

    def _result(self, command: Command, reply: Any) -> object:
        if isinstance(reply, Exception):
            if not isinstance(reply, exceptions.ResponseError):
                raise reply  # The connection itself is refused, as while Redis is loading.
            if isinstance(reply, exceptions.NoScriptError) or connections.is_forbidden(reply):
                self._info.needs_probe = True
            return reply
        if command is commands.CREATE:
            if reply > 0:
                self._info.is_ledger_failing = reply > commands.UNCOUNTED
        elif command is commands.DELETE:
            self._info.bytes_until_check = 0  # So that the next write finds the headroom.
        return command.decode(reply) if command.decode else reply

    async def _recover(
        self, call: tuple[Command, Words], error: exceptions.ResponseError
    ) -> object:
        """What to give a call that Redis refused."""
        info, command = self._info, call[0]
        if info.needs_probe:
            await info.check(self._connection)
        if isinstance(error, exceptions.NoScriptError):
            # It did not run, and the probe has loaded it, so sending it again is safe.
            [result] = await self._send([call])
            if not isinstance(result, exceptions.ResponseError):
                return result
            error = result
        if isinstance(error, exceptions.AskError):
            return RedirectedError(error)
        if missing := info.missing_for(command):
            return forbidden_error(missing, command.writes)  # A script may have stopped halfway.
        failure = connections.diagnose(error)
        if failure.cause is Cause.READ_ONLY:
            # After a failover, the host's name may lead to the new primary.
            self._must_reconnect = True
        if failure.cause is Cause.FULL:
            info.bytes_until_check = 0
        else:
            self.outages.fail(failure.reason)
        return failure

    async def _is_usable(self, idle_seconds: float) -> bool:
        """Finds a dead connection before anything that cannot be repeated is sent on it."""
        if not self._connection.is_connected:
            return False
        if idle_seconds > IDLE_SECONDS:
            await next_turn()  # Lets the event loop notice that Redis has hung up.
        with suppress(exceptions.ConnectionError, UnavailableError):
            if await self._connection.can_read():
                return False
            if self._info.needs_check():
                await self._info.check(self._connection)
            return True
        return False

    async def _reconnect(self) -> None:
        await self._connection.disconnect(nowait=True)
        await connections.connect(self._connection)
        self._must_reconnect, self._info.needs_probe = False, True
        await self._info.check(self._connection)


class ConfirmingPipeline(Pipeline):
    """Ends each batch with one WAIT, which blocks its connection and counts only its writes."""

    def timeout(self) -> float:
        return WITHOUT_WAIT_SECONDS if "WAIT" in self._info.forbidden else super().timeout()

    async def exchange(self, batch: Commands) -> list[Any]:
        results = await super().exchange(batch)
        replication = await ask_replication(self._connection)
        wanted = self._info.address.replicas
        if wanted is None:
            if replication is None:
                raise UnavailableError(Cause.HIDDEN_REPLICAS)
            wanted = len(replication.acknowledged)
        if not wanted:
            return results
        confirmed = await ask_if_allowed(self._connection, "WAIT", wanted, WAIT_MILLISECONDS)
        if confirmed is None:
            self._info.forbidden.add("WAIT")
            await self._watch_replicas(replication, wanted)
        elif confirmed < wanted:
            raise UnavailableError(Cause.UNCONFIRMED)
        return results

    async def _watch_replicas(self, first: connections.Replication | None, wanted: int) -> None:
        """Does WAIT's work from outside, until the batch's deadline."""
        latest = first
        while first and latest:
            if sum(offset >= first.offset for offset in latest.acknowledged) >= wanted:
                return
            await asyncio.sleep(REPLICA_POLL_SECONDS)
            latest = await ask_replication(self._connection)
        raise forbidden_error({"WAIT"})
