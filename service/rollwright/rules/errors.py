"""The errors in a pack, as its author is told them."""

from collections.abc import Iterator
from contextlib import contextmanager

from rollwright.errors import RollwrightError


class PackError(Exception):
    """Errors in a pack, each as `place: what is wrong`."""

    def __init__(self, *errors: str) -> None:
        super().__init__("\n".join(errors))
        self.errors = errors


class ReportedError(Exception):
    """Work cannot go on, because of an error that is already in the list."""


class ErrorList(list[str]):
    """Gathers the errors of a pack, so that its author sees them together."""

    def add(self, place: str, message: str) -> None:
        self.append(f"{place}: {message}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except RollwrightError as error:
            self.add(place, error.message)
        except ReportedError:
            pass

    def raise_any(self) -> None:
        if self:
            raise PackError(*dict.fromkeys(self))
