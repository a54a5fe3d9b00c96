"""What every store promises."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from enum import Enum, StrEnum, auto
from typing import ClassVar, NamedTuple

OPERATION_BYTES = 16


class Entry(NamedTuple):
    operation: bytes
    """Sixteen bytes that name the write, so that repeating it does nothing."""
    data: bytes


class Appended(Enum):
    STORED = auto()
    DUPLICATE = auto()
    """The operation is already in the log, whatever the log's length."""
    MOVED = auto()
    """The log's length is not the one that the caller saw."""
    MISSING = auto()


class StoreState(StrEnum):
    OK = "ok"
    FULL = "full"
    DOWN = "down"


class Store(ABC):
    """Logs by key. Any failure is `STORE_UNAVAILABLE`, raised within 1.5 seconds."""

    kind: ClassVar[str]

    @abstractmethod
    async def create(self, key: str, entry: Entry, ttl: int) -> bool:
        """Start a log that lasts `ttl` seconds. False, with nothing changed, if it exists."""

    @abstractmethod
    async def append(self, key: str, entry: Entry, after: int, ttl: int) -> Appended:
        """Add to a log of exactly `after` entries, and renew its expiry."""

    @abstractmethod
    async def read(self, key: str, start: int = 0) -> list[Entry]:
        """The entries from index `start` on: none if the log is missing or has expired."""

    @abstractmethod
    def follow(self, key: str, start: int) -> AsyncGenerator[list[Entry], None]:
        """Yield each entry from index `start` on, once, in batches, waiting through outages.

        Ends when the log is gone, or no longer holds the entry that was yielded last.
        """

    @abstractmethod
    async def confirm(self, key: str) -> None:
        """Return once every online replica holds all earlier writes to this log."""

    @abstractmethod
    async def ping(self) -> StoreState:
        """Never raises."""

    @abstractmethod
    async def close(self) -> None:
        """Finish the calls in progress, end all followers and let go of the connections."""
