"""Connections to Redis, and the meaning of their errors."""

import re
import ssl
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from redis import exceptions
from redis._parsers.hiredis import NOT_ENOUGH_DATA
from redis.asyncio.connection import Connection, SSLConnection

from rollwright.store.failures import Cause, UnavailableError
from rollwright.store.urls import RedisAddress

CONNECT_SECONDS = 1.0
# OpenSSL's codes from X509_V_ERR_SIGNATURE_ALGORITHM_INCONSISTENCY to ..._EC_KEY_EXPLICIT_PARAMS,
# but for X509_V_ERR_INVALID_CA.
STRICT_X509_FAULTS = {78, *range(80, 95)}
CAUSES = (
    (exceptions.AuthenticationError, Cause.CREDENTIALS),
    (exceptions.OutOfMemoryError, Cause.FULL),
    (exceptions.ReadOnlyError, Cause.READ_ONLY),
    (exceptions.TimeoutError, Cause.SLOW),
    (exceptions.ClusterDownError, Cause.UNREACHABLE),
    (exceptions.ResponseError, Cause.REFUSED),
)


class RedirectedError(UnavailableError):
    """A cluster node did not run the command, and named the node that will."""

    def __init__(self, reply: exceptions.AskError) -> None:
        super().__init__(Cause.REDIRECTED)
        self.host: str = reply.host
        self.port: int = reply.port
        self.is_migrating = not isinstance(reply, exceptions.MovedError)


class Replication(NamedTuple):
    is_replica: bool
    offset: int
    acknowledged: list[int]
    """The offset that each online replica last reported."""


def new_connection(address: RedisAddress) -> Connection:
    """It never retries, and has no read timeout: callers set one for a whole exchange."""
    connection_class = SSLConnection if address.is_tls else Connection
    return connection_class(
        host=address.host,
        port=address.port,
        protocol=2,
        driver_info=None,
        socket_connect_timeout=CONNECT_SECONDS,
        socket_timeout=None,
        **address.options,
    )


async def connect(connection: Connection) -> None:
    try:
        await connection.connect()  # type: ignore[no-untyped-call]
    except exceptions.ResponseError as error:
        if not is_forbidden(error):
            raise
        # Connecting sends only these two. A reply may quote the password, so it is only searched.
        command = "AUTH" if "auth" in str(error).lower() else "SELECT"
        raise UnavailableError(Cause.FORBIDDEN_COMMAND, detail=command) from None


async def hang_up(connection: Connection) -> None:
    with suppress(exceptions.TimeoutError):
        await connection.disconnect()


async def ask(connection: Connection, *command: str | int) -> Any:
    await connection.send_command(*command)
    return await connection.read_response()


async def read_replies(connection: Connection, count: int) -> list[Any]:
    """A refused command's reply is its error.

    `read_response` makes six Python calls for each reply, so this goes to its hiredis reader.
    """
    parser: Any = connection._parser
    replies: list[Any] = []
    while True:
        replies += islice(iter(parser._reader.gets, NOT_ENOUGH_DATA), count - len(replies))
        if len(replies) == count:
            return replies
        await parser.read_from_socket()


async def ask_if_allowed(connection: Connection, *command: str | int) -> Any:
    """None if this Redis does not allow the command."""
    try:
        return await ask(connection, *command)
    except exceptions.ResponseError as error:
        if is_forbidden(error):
            return None
        raise


async def ask_info(connection: Connection, section: str) -> dict[str, str]:
    lines = (await ask_if_allowed(connection, "INFO", section) or b"").decode().splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


async def ask_replication(connection: Connection) -> Replication | None:
    info = await ask_info(connection, "replication")
    if info.get("role") == "slave":
        return Replication(True, 0, [])
    if "master_repl_offset" in info:
        offsets = re.findall(r"state=online,offset=(\d+)", " ".join(info.values()))
        return Replication(False, int(info["master_repl_offset"]), list(map(int, offsets)))
    match await ask_if_allowed(connection, "ROLE"):
        case [b"master", offset, replicas]:
            return Replication(False, offset, [int(replica[2]) for replica in replicas])
        case [b"slave", *_]:
            return Replication(True, 0, [])
    return None


def is_forbidden(error: exceptions.ResponseError) -> bool:
    """An access rule answers NOPERM. A renamed or unsupported command gets a plain ERR."""
    return error.status_code in ("NOPERM", "ERR")


def diagnose(error: BaseException) -> UnavailableError:
    if isinstance(error, UnavailableError):
        return error
    if isinstance(error, ssl.SSLCertVerificationError):
        return UnavailableError(Cause.CERTIFICATE, detail=_certificate_fault(error))
    for kind, problem in CAUSES:
        if isinstance(error, kind):
            return UnavailableError(problem)
    cause = error.__cause__ or error.__context__
    return diagnose(cause) if cause else UnavailableError(Cause.UNREACHABLE)


def _certificate_fault(error: ssl.SSLCertVerificationError) -> str:
    # OpenSSL's words are fixed, but Python adds the host's name to a mismatch.
    fault = error.verify_message.partition(", certificate is not valid")[0]
    if error.verify_code in STRICT_X509_FAULTS:
        return (
            f"{fault}. Python holds certificates strictly to X.509:"
            " issue them anew, or add ssl_strict=false to the store's URL"
        )
    return fault
