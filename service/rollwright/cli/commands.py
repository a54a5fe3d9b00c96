"""The subcommands. Each docstring is its help, and each returns the exit status."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

import rollwright
from rollwright.characters.trial import try_pack
from rollwright.cli import display
from rollwright.cli.verdict import verdict_text
from rollwright.errors import invalid_input
from rollwright.rooms.verification import Status
from rollwright.rules.catalog import load_file
from rollwright.rules.errors import PackError
from rollwright.rules.pack import pack_schema
from rollwright.server.settings import read_settings
from rollwright.shapes import plain
from rollwright.text import quoted

Command = Callable[[Namespace], int]
NOT_REVEALED_STATUS = 3
NEWER_STATUS = 4
_ROLL_FLAGS = ("seed", "complete", "method", "formula", "rolls", "min_total", "max_total", "swaps")


def _packs(arguments: Namespace) -> str | None:
    return arguments.packs or os.environ.get("ROLLWRIGHT_PACKS")


def _game(arguments: Namespace) -> rollwright.Game:
    return rollwright.game(arguments.system, packs=_packs(arguments))


def _character(arguments: Namespace) -> rollwright.Character:
    return rollwright.replay(arguments.receipt, packs=_packs(arguments))


def _print_json(data: object) -> int:
    print(msgspec.json.format(msgspec.json.encode(data)).decode())
    return 0


def _show(arguments: Namespace, value: Any, as_text: Callable[[Any], str]) -> int:
    if arguments.json:
        return _print_json(plain(value))
    print(as_text(value))
    return 0


def serve(arguments: Namespace) -> int:
    """Run the service."""
    settings = read_settings(vars(arguments), os.environ)
    from rollwright.server.serving import serve  # Slow to import, and needed only here.

    serve(settings)
    return 0


def systems(arguments: Namespace) -> int:
    """List the games."""
    games = rollwright.games(packs=_packs(arguments))
    return _show(arguments, [game.rules for game in games], display.systems)


def lookup(arguments: Namespace) -> int:
    """Show what one score in one attribute gives."""
    game = _game(arguments)
    row = game.lookup(arguments.attribute, arguments.score, options=arguments.option)
    return _show(arguments, row, partial(display.row, game.rules))


def roll(arguments: Namespace) -> int:
    """Roll a character. Nothing is stored: its receipt restores it on any server."""
    request = {name: getattr(arguments, name) for name in _ROLL_FLAGS}
    request |= {
        "options": arguments.option,
        "choices": _choices(arguments.choose),
        "dice": _own_dice(arguments.dice),
    }
    game = _game(arguments)
    if arguments.party is None:
        return _show(arguments, game.roll(**request), str)
    party = game.party(arguments.party, **request)
    return _show(arguments, party, lambda members: "\n\n\n".join(map(str, members)))


def _pair(text: str, flag: str, example: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise invalid_input(f"Write {flag} as in {example}, and not {quoted(text)}.")
    return key, value


def _choices(texts: list[str]) -> dict[str, list[str]]:
    choices: dict[str, list[str]] = {}
    for key, value in (_pair(text, "--choose", "class=wizard") for text in texts):
        choices.setdefault(key, []).extend(filter(str.strip, value.split(",")))
    return choices


def _own_dice(texts: list[str]) -> dict[str, str]:
    formulas = dict(_pair(text, "--dice", "strength=4d6kh3") for text in texts)
    if len(formulas) < len(texts):
        raise invalid_input("Give --dice at most once for each attribute.")
    return formulas


def replay(arguments: Namespace) -> int:
    """Show the character that a receipt stands for."""
    return _show(arguments, _character(arguments), str)


def dice(arguments: Namespace) -> int:
    """Roll a formula."""
    roll = rollwright.roll if arguments.receipt is None else _character(arguments).roll
    rolled = roll(" ".join(arguments.formula), seed=arguments.seed)
    return _show(arguments, rolled, display.seeded_roll)


def odds(arguments: Namespace) -> int:
    """Chart the exact odds of a formula."""
    odds_of = rollwright.odds if arguments.receipt is None else _character(arguments).odds
    return _show(arguments, odds_of(" ".join(arguments.formula)), display.odds)


def verify(arguments: Namespace) -> int:
    """Check a room's transcript offline. Exits 1 if wrong, 3 if not yet proved, 4 if newer."""
    source = sys.stdin.buffer.read() if arguments.file == "-" else Path(arguments.file)
    found = rollwright.verify(source, head=arguments.head)
    if found.status is Status.NEWER:
        print("The transcript cannot be checked.", *found.faults, sep="\n")
        return NEWER_STATUS
    if found.faults:
        print("The transcript is WRONG.", *found.faults, sep="\n")
        return 1
    print(verdict_text(found, arguments.head))
    return 0 if found else NOT_REVEALED_STATUS


def check_packs(arguments: Namespace) -> int:
    """Check rule packs, and report each error with its place."""
    status = 0
    for file in arguments.files:
        try:
            game = load_file(Path(file))
        except PackError as error:
            print(error, file=sys.stderr)
            status = 1
        else:
            print(f"{file}: {game.id} is sound, at revision {game.revision}.")
    return status


def try_a_pack(arguments: Namespace) -> int:
    """Complete many characters. Exits 1 if one cannot be finished, or an option cannot be had."""
    if arguments.count < 1:
        raise invalid_input("--count is 1 or more.")
    trial = try_pack(load_file(Path(arguments.file)), arguments.count, arguments.option or ())
    print(display.trial(trial, arguments.count))
    return int(bool(trial.unfinished or trial.closed))


def print_pack_schema(_: Namespace) -> int:
    """Print the JSON Schema of a rule pack, for editors."""
    return _print_json(pack_schema())
