"""Modifier lookups, reproducible character rolls and exact odds for tabletop games.

>>> import rollwright
>>> rollwright.roll("3d1000", seed=42).total
818
>>> hero = rollwright.games()[0].roll(seed="tavern")
>>> rollwright.replay(hero.receipt) == hero
True
"""

from os import PathLike
from typing import TYPE_CHECKING

from rollwright.characters.checks import CheckResult
from rollwright.dice import Odds, Roll
from rollwright.errors import Code, RollwrightError
from rollwright.library.characters import Character
from rollwright.library.formulas import odds, roll
from rollwright.library.games import Game, game, games, replay
from rollwright.library.rooms import verify
from rollwright.play.stateless import SeededRoll
from rollwright.rooms.verification import Verdict
from rollwright.rules.attributes import AttributeScore
from rollwright.rules.errors import PackError
from rollwright.rules.sheets import Sheet
from rollwright.shapes import plain
from rollwright.version import __version__

if TYPE_CHECKING:
    from starlette.types import ASGIApp

__all__ = [
    "AttributeScore",
    "Character",
    "CheckResult",
    "Code",
    "Game",
    "Odds",
    "PackError",
    "Roll",
    "RollwrightError",
    "SeededRoll",
    "Sheet",
    "Verdict",
    "__version__",
    "create_app",
    "game",
    "games",
    "odds",
    "plain",
    "replay",
    "roll",
    "verify",
]


def create_app(**settings: str | int | bool | PathLike[str]) -> ASGIApp:
    """The whole service as an ASGI application, to mount in another or to test against.

    It takes the settings of `rollwright serve` as keywords, such as `store="sqlite:///./a.db"`,
    and reads none from the environment.
    """
    from rollwright.server.app import create_app  # Slow to import, and needed only here.

    return create_app(**settings)
