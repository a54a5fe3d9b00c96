"""One Redis primary: a pipeline for everyday commands, and one that may block in WAIT."""

import asyncio

from rollwright.store.failures import UnavailableError
from rollwright.store.interface import StoreState
from rollwright.store.redis.capacity import Capacity
from rollwright.store.redis.commands import PING, TOUCH, Command, pack
from rollwright.store.redis.pipelines import ConfirmingPipeline, Pipeline
from rollwright.store.urls import RedisAddress


class Node:
    def __init__(self, address: RedisAddress, is_importing: bool = False) -> None:
        self._capacity = Capacity()
        self._shared = Pipeline(address, self._capacity, is_importing)
        self._confirming = ConfirmingPipeline(address, self._capacity, is_importing)

    def send(self, command: Command, packed: bytes) -> asyncio.Future[object]:
        pipeline = self._confirming if command is TOUCH else self._shared
        return pipeline.submit(command, packed)

    async def ping(self) -> StoreState:
        self._capacity.allowance = 0
        try:
            await self.send(PING, pack((b"PING",)))
        except UnavailableError as error:
            return error.state
        return StoreState.FULL if self._capacity.fullness.is_failing else StoreState.OK

    async def close(self) -> None:
        await asyncio.gather(self._shared.close(), self._confirming.close())
