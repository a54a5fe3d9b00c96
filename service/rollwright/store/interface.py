"""What every store promises."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Mapping, Sequence
from enum import Enum, StrEnum, auto
from typing import ClassVar, NamedTuple

from msgspec import Struct

from rollwright.errors import Code, RollwrightError
from rollwright.store.space import Usage

OPERATION_BYTES = 16
TOMBSTONE = b"rw1-deleted-log:"
"""The operation id of the one entry that a deleted log keeps."""


class Entry(Struct, frozen=True, gc=False):
    operation: bytes
    """Sixteen bytes that name the write, so that a retry can find it in the log."""
    data: bytes


class IndexValues(NamedTuple):
    """Part of a log's index, as it stood at one moment."""

    length: int
    """The log's; 0 if it is missing or deleted."""
    revision: int
    """How many writes the index has had."""
    values: list[bytes | None]


class IndexChange(NamedTuple):
    revision: int
    """The one that the writer saw."""
    values: Mapping[bytes, bytes]


class DeletedError(RollwrightError):
    """The log was deleted. `note` is what the deleter left in its tombstone."""

    def __init__(self, note: bytes) -> None:
        super().__init__(Code.NOT_FOUND, "This session or room has been deleted.")
        self.note = note


class Appended(Enum):
    STORED = auto()
    STALE = auto()
    """The log's length, or its index's revision, is not the one that the caller saw."""
    MISSING = auto()


class StoreState(StrEnum):
    """From best to worst."""

    OK = "ok"
    LIMITED = "limited"
    """Some kinds of write are refused, whatever room there is."""
    FULL = "full"
    DOWN = "down"


class StoreStatus(NamedTuple):
    state: StoreState
    problems: tuple[str, ...] = ()
    """What an operator should know, even of a store that works."""
    usage: Usage | None = None


class Store(ABC):
    """Logs by key. A call fails with `STORE_FULL`, or within 1.5 seconds as `STORE_UNAVAILABLE`.

    A log has an index: values by name, which are written, renewed and deleted with it.
    A write counts against the share of its `client`, if it has one.
    """

    kind: ClassVar[str]

    @abstractmethod
    async def create(self, key: str, entry: Entry, ttl: int, client: int | None = None) -> bool:
        """Start a log that lasts `ttl` seconds. False, with nothing changed, if it exists."""

    @abstractmethod
    async def append(
        self,
        key: str,
        entry: Entry | None,
        after: int,
        ttl: int,
        client: int | None = None,
        index: IndexChange | None = None,
        size: int | None = None,
    ) -> Appended:
        """Add to a log of exactly `after` entries, or only to its index, and renew its expiry.

        Once a log has an index, each write must bring an `index`, if only an empty one.
        `size` is counted in place of the bytes written, so that a refusal tells nothing of them.
        """

    @abstractmethod
    async def look_up(self, key: str, names: Sequence[bytes]) -> IndexValues: ...

    @abstractmethod
    async def delete(self, key: str, note: bytes, after: int | None = None) -> bool:
        """Replace a log with a tombstone, which keeps its key taken until the log's expiry.

        Works on a full store. False, with nothing changed, if the log is missing, is already
        deleted, or does not have `after` entries.
        """

    @abstractmethod
    async def read(self, key: str, start: int = 0, count: int | None = None) -> list[Entry]:
        """Up to `count` entries from position `start` on: none if the log is missing.

        A deleted log has none either, and reading it from the start raises `DeletedError`.
        """

    @abstractmethod
    def follow(self, key: str, start: int) -> AsyncGenerator[list[Entry]]:
        """Yield each entry from position `start` on, once, in batches, waiting through outages.

        Ends when the log is gone, or no longer holds the entry that was yielded last.
        Raises `DeletedError` if it is deleted.
        """

    @abstractmethod
    async def confirm(self, key: str, position: int = 0, operation: bytes = b"") -> None:
        """Return once every online replica holds all earlier writes to this log.

        Fails if the entry at `position` is no longer `operation`, as after a failover.
        """

    @abstractmethod
    async def ping(self) -> StoreStatus:
        """Never raises."""

    @abstractmethod
    async def close(self) -> None:
        """Finish the calls in progress, end all followers and let go of the connections."""
