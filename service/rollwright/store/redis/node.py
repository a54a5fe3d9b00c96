"""One Redis primary: a pipeline for everyday commands, and one that may block in WAIT."""

import asyncio

from rollwright.store.failures import UnavailableError
from rollwright.store.interface import StoreStatus
from rollwright.store.redis.commands import PING, TOUCH, Command, Words
from rollwright.store.redis.pipelines import ConfirmingPipeline, Pipeline
from rollwright.store.redis.server_info import ServerInfo
from rollwright.store.urls import RedisAddress


class Node:
    def __init__(self, address: RedisAddress, is_importing: bool = False) -> None:
        self.info = ServerInfo(address)
        self._shared = Pipeline(self.info, is_importing)
        self._confirming = ConfirmingPipeline(self.info, is_importing)

    def send(self, command: Command, arguments: Words) -> asyncio.Future[object]:
        pipeline = self._confirming if command is TOUCH else self._shared
        return pipeline.submit(command, arguments)

    async def ping(self) -> StoreStatus:
        self.info.needs_probe = True
        try:
            await self.send(PING, (self.info.scratch_key, 0, 0))
        except UnavailableError as error:
            return error.as_status()
        return self.info.status()

    async def close(self) -> None:
        await asyncio.gather(self._shared.close(), self._confirming.close())
