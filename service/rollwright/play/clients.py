"""Who is calling, so that the store can share its space fairly."""

from contextvars import ContextVar

client_address: ContextVar[str | None] = ContextVar("client_address", default=None)
"""The server sets this for each request. Without it, as in a library call, no share applies."""
