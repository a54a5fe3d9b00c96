"""The faults of a pack, as its author is told them."""

from collections.abc import Iterator
from contextlib import contextmanager

from rollwright.errors import RollwrightError


class PackError(Exception):
    """Faults in a pack, each as `place: what is wrong`."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class ReportedError(Exception):
    """Work cannot go on, because of a fault that is already among the problems."""


class Problems(list[str]):
    """Gathers a pack's faults, so that its author sees them together."""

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
