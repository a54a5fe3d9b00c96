"""Who made the request that is being answered."""

from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

from msgspec import Struct

from rollwright.memory import Account, Charge

_OVERDRAFT = 1.25


class Caller(Struct, frozen=True):
    """A library call has none of these, and so no share of the store or of memory."""

    address: str | None = None
    account: Account | None = None
    """What its connection holds. Only `rollwright serve` has those."""
    request_id: bytes = b""


current_caller = ContextVar("current_caller", default=Caller())  # noqa: B039 (it is frozen)
"""The server sets this for each request and each WebSocket."""


def holding(charge: Charge) -> AbstractContextManager[None]:
    """Charges the current caller for the length of a `with` block. A library call has none."""
    account = current_caller.get().account
    return account.holding(charge) if account else nullcontext()


def is_overdrawn() -> bool:
    """Dropping has not helped, as when callers hang up on requests that still wait their turn."""
    account = current_caller.get().account
    return account is not None and account.limit.used > _OVERDRAFT * account.limit.capacity


def caller_is_gone() -> bool:
    account = current_caller.get().account
    return account is not None and not account.is_open
