"""The subcommands. Each docstring is its help, and each returns the exit status."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from rollwright.characters.actors import ActorInput
from rollwright.characters.choosing import ChoiceInput
from rollwright.characters.methods import AttributeDiceInput, RollCharacterInput, SetRulesInput
from rollwright.characters.trial import try_pack
from rollwright.cli import display
from rollwright.cli.verdict import verdict
from rollwright.errors import invalid_input
from rollwright.play.stateless import Stateless
from rollwright.rooms.verification import find_faults, read_transcript, revealed_secret
from rollwright.rules.catalog import load_catalog, load_file
from rollwright.rules.pack import pack_schema
from rollwright.rules.problems import PackError
from rollwright.server.settings import read_settings
from rollwright.shapes import plain
from rollwright.text import quoted

Command = Callable[[Namespace], int]
NOT_REVEALED_STATUS = 3


def _service(arguments: Namespace) -> Stateless:
    folder = arguments.packs or os.environ.get("ROLLWRIGHT_PACKS")
    return Stateless(load_catalog(Path(folder) if folder else None))


def _print_json(data: object) -> int:
    print(msgspec.json.format(msgspec.json.encode(data)).decode())
    return 0


def _show(arguments: Namespace, value: Any, as_text: Callable[[Any], str]) -> int:
    if arguments.json:
        return _print_json(plain(value))
    print(as_text(value))
    return 0


def _actor(arguments: Namespace) -> ActorInput | None:
    return None if arguments.receipt is None else ActorInput(arguments.receipt)


def serve(arguments: Namespace) -> int:
    """Run the service."""
    settings = read_settings(vars(arguments), os.environ)
    from rollwright.server.serving import serve  # Slow to import, and needed only here.

    serve(settings)
    return 0


def systems(arguments: Namespace) -> int:
    """List the games."""
    return _show(arguments, _service(arguments).systems(), display.systems)


def lookup(arguments: Namespace) -> int:
    """Show what one score in one attribute gives."""
    service = _service(arguments)
    row = service.lookup(arguments.system, arguments.attribute, arguments.score, arguments.option)
    return _show(arguments, row, lambda row: display.row(service.system(arguments.system), row))


def roll(arguments: Namespace) -> int:
    """Roll a character. Nothing is stored: its receipt restores it on any server."""
    service = _service(arguments)
    request = RollCharacterInput(
        arguments.system,
        arguments.seed,
        arguments.method,
        arguments.formula,
        arguments.option,
        _set_rules(arguments),
        _choices(arguments.choose),
        arguments.complete,
    )
    if arguments.party is None:
        return _show(arguments, service.roll_unstored(request), display.character)
    party = service.roll_party(request, arguments.party)
    return _show(arguments, party, lambda members: "\n\n\n".join(map(display.character, members)))


def _pair(text: str, flag: str, example: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise invalid_input(f"Write {flag} as in {example}, and not {quoted(text)}.")
    return key, value


def _choices(texts: list[str]) -> list[ChoiceInput]:
    values: dict[str, list[str]] = {}
    for key, value in (_pair(text, "--choose", "class=wizard") for text in texts):
        values.setdefault(key, []).extend(filter(str.strip, value.split(",")))
    return [ChoiceInput(key, options) for key, options in values.items()]


def _set_rules(arguments: Namespace) -> SetRulesInput | None:
    own = [AttributeDiceInput(*_pair(text, "--dice", "strength=4d6kh3")) for text in arguments.dice]
    rules = SetRulesInput(
        arguments.rolls, arguments.min_total, arguments.max_total, own or None, arguments.swaps
    )
    return None if rules == SetRulesInput() else rules


def replay(arguments: Namespace) -> int:
    """Show the character that a receipt stands for."""
    return _show(arguments, _service(arguments).replay(arguments.receipt), display.character)


def dice(arguments: Namespace) -> int:
    """Roll a formula."""
    formula = " ".join(arguments.formula)
    rolled = _service(arguments).roll_dice(formula, arguments.seed, _actor(arguments))
    return _show(arguments, rolled, display.seeded_roll)


def odds(arguments: Namespace) -> int:
    """Chart the exact odds of a formula."""
    found = _service(arguments).odds(" ".join(arguments.formula), _actor(arguments))
    return _show(arguments, found, display.odds)


def verify(arguments: Namespace) -> int:
    """Check a room's transcript offline. Exits 1 if it is wrong, 3 if it is not yet revealed."""
    try:
        content = (
            sys.stdin.buffer.read() if arguments.file == "-" else Path(arguments.file).read_bytes()
        )
    except OSError as error:
        raise invalid_input(f"{arguments.file}: {error.strerror}.") from None
    transcript = read_transcript(content)
    if faults := list(find_faults(transcript, arguments.head)):
        print("The transcript is WRONG.", *faults, sep="\n")
        return 1
    is_revealed = revealed_secret(transcript) is not None
    print(verdict(transcript, is_revealed=is_revealed, head=arguments.head))
    return 0 if is_revealed else NOT_REVEALED_STATUS


def check_packs(arguments: Namespace) -> int:
    """Check rule packs, and report each fault with its place."""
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
