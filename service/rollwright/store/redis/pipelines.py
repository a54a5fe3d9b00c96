"""Sends a batch of packed commands to one Redis server as one pipeline."""

import asyncio
from contextlib import suppress
from typing import Any

from redis import exceptions

from rollwright.store.batches import Batch, Batcher
from rollwright.store.failures import Problem, UnavailableError
from rollwright.store.redis import commands, connections
from rollwright.store.redis.capacity import Capacity
from rollwright.store.redis.commands import Command, pack
from rollwright.store.redis.connections import RedirectedError, ask, ask_info
from rollwright.store.urls import RedisAddress

IDLE_SECONDS = 0.002
WAIT_MILLISECONDS = 1_000
ASKING = pack((b"ASKING",))

Commands = Batch[Command, bytes]


class Pipeline(Batcher[Command, bytes]):
    def __init__(self, address: RedisAddress, capacity: Capacity, is_importing: bool) -> None:
        """`is_importing` is for a cluster node that is being handed the slots of these keys."""
        super().__init__()
        self._connection = connections.new_connection(address)
        self._capacity = capacity
        self._is_importing = is_importing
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
        if self._connection.should_reconnect():  # type: ignore[no-untyped-call]
            await self._connection.disconnect(nowait=True)
        self._last_used = batch.loop.time()
        return results

    def diagnose(self, error: Exception) -> Problem:
        return connections.diagnose(error)

    async def close(self) -> None:
        await super().close()
        await connections.hang_up(self._connection)

    async def exchange(self, batch: Commands) -> list[Any]:
        packed = batch.arguments
        if self._capacity.fullness.is_failing:
            packed = list(map(_without_creating, batch.actions, packed))
        results = await self._send(batch.actions, packed)
        # Scripts that Redis has forgotten did not run, so sending them again is safe.
        if forgotten := [index for index, result in enumerate(results) if result is None]:
            await self._load_scripts()
            for index in forgotten:
                [result] = await self._send([batch.actions[index]], [packed[index]])
                results[index] = UnavailableError(Problem.REFUSED) if result is None else result
        return results

    async def _send(self, actions: list[Command], packed: list[bytes]) -> list[Any]:
        is_importing = self._is_importing
        payload = ASKING + ASKING.join(packed) if is_importing else b"".join(packed)
        self._capacity.allowance -= len(payload)
        await self._connection.send_packed_command(payload, check_health=False)
        read_response = self._connection.read_response
        results = []
        for command in actions:
            if is_importing:
                await read_response()
            try:
                results.append(command.decode(await read_response()))
            except exceptions.NoScriptError:
                results.append(None)
            except exceptions.ResponseError as error:
                results.append(self._refusal(error))
        return results

    def _refusal(self, error: exceptions.ResponseError) -> UnavailableError:
        if isinstance(error, exceptions.AskError):
            return RedirectedError(error)
        problem = connections.diagnose(error)
        if problem is Problem.READ_ONLY:
            # After a failover, the host's name may lead to the new primary.
            self._connection.mark_for_reconnect()  # type: ignore[no-untyped-call]
        if problem is Problem.FULL:
            self._capacity.allowance = 0
        else:
            self.condition.fail(problem)
        return UnavailableError(problem)

    async def _is_usable(self, idle_seconds: float) -> bool:
        """Finds a dead connection before anything that cannot be repeated is sent on it."""
        if not self._connection.is_connected:
            return False
        if idle_seconds > IDLE_SECONDS:
            await asyncio.sleep(0)  # Lets the event loop notice that Redis has hung up.
        with suppress(exceptions.ConnectionError, UnavailableError):
            if await self._connection.can_read():
                return False
            if self._capacity.needs_check():
                await self._check_server()
            return True
        return False

    async def _reconnect(self) -> None:
        await self._connection.disconnect(nowait=True)
        await self._connection.connect()  # type: ignore[no-untyped-call]
        await self._check_server()
        await self._load_scripts()

    async def _check_server(self) -> None:
        # A replica may lag, and would then report a stored log as missing.
        if (await ask_info(self._connection, "replication")).get("role") == "slave":
            raise UnavailableError(Problem.READ_ONLY)
        self._capacity.update(await ask_info(self._connection, "memory"))

    async def _load_scripts(self) -> None:
        loads = [pack(("SCRIPT", "LOAD", script)) for script in commands.SCRIPTS]
        await self._connection.send_packed_command(loads)
        for _ in loads:
            await self._connection.read_response()


class ConfirmingPipeline(Pipeline):
    """Ends each batch with one WAIT, which blocks its connection and counts only its writes."""

    async def exchange(self, batch: Commands) -> list[Any]:
        results = await super().exchange(batch)
        replication = await ask_info(self._connection, "replication")
        replicas = sum("state=online" in value for value in replication.values())
        if replicas and await ask(self._connection, "WAIT", replicas, WAIT_MILLISECONDS) < replicas:
            raise UnavailableError(Problem.UNCONFIRMED)
        return results


def _without_creating(command: Command, packed: bytes) -> bytes:
    if command is not commands.CREATE:
        return packed
    return packed.replace(commands.CREATE_SHA, commands.CREATE_WHEN_FULL_SHA, 1)
