"""A caller's connection: the bytes in its buffers, and how long it may keep the worker waiting."""

import asyncio
from math import inf
from time import monotonic

from starlette.types import Scope

from rollwright import limits
from rollwright.callers import Caller, current_caller
from rollwright.memory import Account, Charge, MemoryLimit
from rollwright.server.slots import Slots

CONNECTION = "rollwright.connection"
"""Its key in `scope["state"]`."""
_IDLE_BYTES = 8 * 1024
"""What a connection takes with a small request and no unsent answer."""
_FULL_READ_BYTES = 250_000
_CHECKS_PER_STALL = 10


class Connection(Account):
    """Lasts from the accept to the close, through an upgrade to a WebSocket too."""

    def __init__(
        self,
        limit: MemoryLimit,
        slots: Slots,
        stall_seconds: float,
        transport: asyncio.Transport,
        address: str,
    ) -> None:
        super().__init__(limit, address)
        self._transport = transport
        self._stall_seconds = stall_seconds
        self.idle_bytes = _IDLE_BYTES
        self._buffers = Charge(_IDLE_BYTES)
        self._unsent = 0
        self._unfinished = 0
        self._kept = 0
        self._progressed = monotonic()
        self._flow_changed = -inf
        self._check_later()
        self._slots = slots
        self.hold(self._buffers)
        if self.is_open and not slots.take(self.drop, address):
            self.drop()

    def note_received(self, unfinished: int, kept: int) -> None:
        """The bytes so far of a request that is not yet whole, and the memory of all input."""
        steps, steps_before = (n // limits.PROGRESS_BYTES for n in (unfinished, self._unfinished))
        is_new = unfinished and not 0 < self._unfinished <= unfinished
        if (steps > steps_before or is_new) and not self._unsent:
            self._progressed = monotonic()
        self._unfinished, self._kept = unfinished, kept
        self._count_buffers()

    def pace_reading(self, data: bytes) -> None:
        """uvloop reads a busy socket 32 times in a row, and waits for the interpreter each time."""
        if len(data) >= _FULL_READ_BYTES and self.is_open and self._transport.is_reading():
            self._transport.pause_reading()
            asyncio.get_running_loop().call_soon(self._resume_reading)

    def _resume_reading(self) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()

    def note_sent(self) -> None:
        """The transport's buffer has filled, or has drained."""
        self._progressed = self._flow_changed = monotonic()
        self._count_buffers()

    def was_sending_within(self, seconds: float) -> bool:
        return bool(self._unsent) or monotonic() - self._flow_changed < seconds

    def _count_buffers(self) -> None:
        if self.is_open:
            # The peak, since a transport frees a large message only when all of it has gone.
            unsent = self._transport.get_write_buffer_size()
            size = self.idle_bytes + self._kept + unsent
            self._buffers.resize(max(size, self._buffers.size) if unsent else size)

    def stalled_seconds(self) -> float:
        unsent, unsent_before = self._transport.get_write_buffer_size(), self._unsent
        self._unsent = unsent
        if unsent < unsent_before or not (unsent or self._unfinished):
            self._progressed = monotonic()
        return monotonic() - self._progressed

    def _check_later(self) -> None:
        delay = self._stall_seconds / _CHECKS_PER_STALL
        self._timer = asyncio.get_running_loop().call_later(delay, self._check)

    def _check(self) -> None:
        self._check_later()
        if self.stalled_seconds() > self._stall_seconds:
            self.drop()
        self._count_buffers()

    def drop(self) -> None:
        self.close()
        self._transport.abort()

    def close(self) -> None:
        if self.is_open:
            super().close()
            self._slots.release(self.drop)
            self._timer.cancel()
            del self._timer  # Its context may refer to this connection.
            self.release(self._buffers)


def enter_request(scope: Scope, address: str, request_id: bytes = b"") -> Connection | None:
    """Sets the current caller, and gives its connection if this is `rollwright serve`."""
    connection: Connection | None = scope["state"].get(CONNECTION) if "state" in scope else None
    if connection:
        connection.address = address
    current_caller.set(Caller(address, connection, request_id))
    return connection
