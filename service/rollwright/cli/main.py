"""Reads the command line, and reports errors."""

import argparse
import os
import re
import sys
from typing import Any, NoReturn

from msgspec.structs import fields

from rollwright.cli import commands
from rollwright.errors import RollwrightError
from rollwright.rules.errors import PackError
from rollwright.server.settings import SettingError, Settings, flag_of, variables_of
from rollwright.shapes import public_fields
from rollwright.version import __version__

USAGE_STATUS = 2


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USAGE_STATUS, f"{self.prog}: {message}. See {self.prog} --help.\n")

    def _parse_optional(self, text: str) -> Any:
        # `-1d8` is a formula, and not an option.
        return None if re.match(r"-[\d(]|-d[\d%fF]", text) else super()._parse_optional(text)


def _parser() -> argparse.ArgumentParser:
    parser = _ArgumentParser(
        prog="rollwright", description="Dice and characters for tabletop games."
    )
    parser.add_argument("--version", action="version", version=f"rollwright {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(parent: Any, name: str, run: commands.Command) -> argparse.ArgumentParser:
        made: argparse.ArgumentParser = parent.add_parser(
            name, help=run.__doc__, description=run.__doc__
        )
        made.set_defaults(run=run)
        return made

    def query(name: str, run: commands.Command, *, of_game: bool) -> argparse.ArgumentParser:
        made = command(subparsers, name, run)
        made.add_argument("--json", action="store_true", help="print what the REST API answers")
        made.add_argument("--packs", metavar="DIR", help="a folder of your own rule packs")
        if of_game:
            made.add_argument("system", help="a game's id or name, or a pack's file")
            made.add_argument("--option", action="append", help="turn on one of the game's options")
        return made

    _add_settings(command(subparsers, "serve", commands.serve))
    query("systems", commands.systems, of_game=False)
    lookup = query("lookup", commands.lookup, of_game=True)
    lookup.add_argument("attribute")
    lookup.add_argument("score", type=int)
    _add_roll_flags(roll := query("roll", commands.roll, of_game=True))
    query("replay", commands.replay, of_game=False).add_argument("receipt")
    dice = query("dice", commands.dice, of_game=False)
    for made in (dice, query("odds", commands.odds, of_game=False)):
        made.add_argument("formula", nargs="+", help="such as 4d6kh3")
        made.add_argument("--receipt", help="the character that names such as @strength refer to")
    for made in (roll, dice):
        made.add_argument("--seed", help="the same seed gives the same dice")
    verify = command(subparsers, "verify", commands.verify)
    verify.add_argument("file", help="a room's transcript as JSON, or - for standard input")
    verify.add_argument("--head", help="an event's hash that you saw earlier")
    packs = subparsers.add_parser("packs", help="Work with rule packs.")
    actions = packs.add_subparsers(required=True, metavar="ACTION")
    command(actions, "check", commands.check_packs).add_argument("files", nargs="+", metavar="FILE")
    trial = command(actions, "try", commands.try_a_pack)
    trial.add_argument("file", metavar="FILE")
    trial.add_argument("--count", type=int, default=1000, help="how many; default 1000")
    trial.add_argument("--option", action="append", help="turn on one of the game's options")
    command(actions, "schema", commands.print_pack_schema)
    return parser


def _add_roll_flags(parser: argparse.ArgumentParser) -> None:
    repeated: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--method", help="one of the game's roll methods")
    parser.add_argument("--party", type=int, metavar="SIZE", help="roll this many")
    parser.add_argument("--complete", action="store_true", help="make every open decision")
    parser.add_argument("--choose", metavar="KEY=OPTION,...", help="make a choice", **repeated)
    house = parser.add_argument_group("house rules").add_argument
    house("--formula", help="the dice of one score")
    house("--dice", metavar="ATTRIBUTE=FORMULA", help="the dice of one attribute", **repeated)
    house("--rolls", type=int, metavar="N", help="roll this many totals, and drop the lowest")
    house("--min-total", type=int, metavar="N", help="roll a set with a lower total again")
    house("--max-total", type=int, metavar="N", help="roll a set with a higher total again")
    house("--swaps", type=int, metavar="N", help="how many pairs of scores may be swapped")


def _add_settings(parser: argparse.ArgumentParser) -> None:
    defaults = {field.name: field.default for field in fields(Settings)}
    for field in public_fields(Settings):
        default = defaults[field.name]
        sources = " or ".join(variables_of(field.name)) + (f"; default {default}" * bool(default))
        switch: dict[str, Any] = {"action": "store_const", "const": "true"}
        parser.add_argument(
            flag_of(field.name),
            help=f"{field.description} ({sources})",
            **(switch if isinstance(default, bool) else {}),
        )


def main() -> NoReturn:
    arguments = _parser().parse_args()
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        status = arguments.run(arguments)
        sys.stdout.flush()
    except RollwrightError as error:
        sys.exit(f"rollwright: {error.code}: {error.message}")
    except (PackError, SettingError) as error:
        sys.exit("\n".join(f"rollwright: {line}" for line in str(error).split("\n")))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(status)
