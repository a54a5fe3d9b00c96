"""Connections to Redis, and the meaning of their errors."""

import ssl
from contextlib import suppress
from typing import Any

from redis import exceptions
from redis.asyncio.connection import Connection, SSLConnection

from rollwright.store.failures import Problem, UnavailableError
from rollwright.store.urls import RedisAddress

CONNECT_SECONDS = 1.0
PROBLEMS = (
    (exceptions.AuthenticationError, Problem.CREDENTIALS),
    (exceptions.NoPermissionError, Problem.CREDENTIALS),
    (exceptions.OutOfMemoryError, Problem.FULL),
    (exceptions.ReadOnlyError, Problem.READ_ONLY),
    (exceptions.TimeoutError, Problem.SLOW),
    (exceptions.ClusterDownError, Problem.UNREACHABLE),
    (exceptions.ResponseError, Problem.REFUSED),
)


class RedirectedError(UnavailableError):
    """A cluster node did not run the command, and named the node that will."""

    def __init__(self, reply: exceptions.AskError) -> None:
        super().__init__(Problem.REDIRECTED)
        self.host: str = reply.host
        self.port: int = reply.port
        self.is_migrating = not isinstance(reply, exceptions.MovedError)


def connection_options(address: RedisAddress) -> dict[str, Any]:
    return {
        "host": address.host,
        "port": address.port,
        "protocol": 2,
        "driver_info": None,
        "socket_connect_timeout": CONNECT_SECONDS,
        **address.options,
    }


def new_connection(address: RedisAddress) -> Connection:
    """It never retries, and has no read timeout: callers set one for a whole exchange."""
    connection_class = SSLConnection if address.is_tls else Connection
    return connection_class(socket_timeout=None, **connection_options(address))


async def hang_up(connection: Connection) -> None:
    with suppress(exceptions.TimeoutError):
        await connection.disconnect()


async def ask(connection: Connection, *command: str | int) -> Any:
    await connection.send_command(*command)
    return await connection.read_response()


async def ask_info(connection: Connection, section: str) -> dict[str, str]:
    lines = (await ask(connection, "INFO", section)).decode().splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


def diagnose(error: BaseException) -> Problem:
    for kind, problem in PROBLEMS:
        if isinstance(error, kind):
            return problem
    if "Cluster mode is not enabled" in str(error):
        return Problem.NOT_A_CLUSTER
    if isinstance(error, ssl.SSLCertVerificationError):
        return Problem.CERTIFICATE
    return diagnose(error.__cause__) if error.__cause__ else Problem.UNREACHABLE
