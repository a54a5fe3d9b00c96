"""Finding a game, and what can be asked of it."""

from collections.abc import Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, Unpack

from rollwright.characters.actors import Actor
from rollwright.characters.character import make_character
from rollwright.characters.checks import CheckResult
from rollwright.characters.creation import Party, roll_character
from rollwright.characters.method_odds import MethodOdds, MethodOddsInput, method_odds
from rollwright.characters.methods import (
    AttributeDiceInput,
    BuildCharacterInput,
    BuildPreview,
    RollCharacterInput,
    SetRulesInput,
    built_origin,
    preview_build,
)
from rollwright.characters.receipts import read_receipt
from rollwright.errors import invalid_input
from rollwright.library import arguments
from rollwright.library.arguments import (
    CheckInputs,
    Choices,
    Scores,
    Seed,
    Texts,
    checked,
    input_of,
)
from rollwright.library.characters import Character, check_as
from rollwright.rules.attributes import AttributeScore
from rollwright.rules.catalog import built_in_files, catalog_of, load_file, load_folder
from rollwright.rules.loader import absent_system
from rollwright.rules.sheets import Sheet
from rollwright.rules.system import GameSystem, OptionsOn
from rollwright.shapes import Int

Folder = str | PathLike[str] | None


class Rolling(TypedDict, total=False):
    """How scores are rolled. All but `method` and `options` are house rules."""

    method: str | None
    options: Texts | None
    formula: str | None
    dice: Mapping[str, str] | None
    rolls: int | None
    min_total: int | None
    max_total: int | None
    swaps: int | None


class Building(TypedDict, total=False):
    method: str | None
    options: Texts | None
    budget: int | None


class Game:
    """One game: its lookups, and the ways to make its characters. `rollwright.game` gives it."""

    def __init__(self, rules: GameSystem) -> None:
        self.rules = rules
        """Its attributes, methods, choices and checks, as the API's `system` gives them."""
        self.id: str = rules.id
        self.name: str = rules.name

    def lookup(self, attribute: str, score: int, *, options: Texts | None = None) -> AttributeScore:
        """What one score in one attribute gives."""
        found = self.rules.attribute_named[checked("attribute", attribute, str)]
        return self.rules.row(found, checked("score", score, Int), self._options(options))

    def sheet(self, scores: Scores, *, options: Texts | None = None) -> Sheet:
        """Modifiers and derived values. Derived values that lack a score are left out."""
        return self.rules.sheet(arguments.score_inputs(scores), self._options(options))

    def roll(
        self,
        *,
        seed: Seed = None,
        choices: Choices | None = None,
        complete: bool = False,
        **rolling: Unpack[Rolling],
    ) -> Character:
        """Rolls a character. With `complete`, the seed makes every choice that you do not."""
        request = self._roll_input(seed, choices, complete, rolling)
        return Character.of(roll_character(self.rules, request))

    def party(
        self,
        size: int,
        *,
        seed: Seed = None,
        choices: Choices | None = None,
        complete: bool = False,
        **rolling: Unpack[Rolling],
    ) -> list[Character]:
        """Rolls many characters. Member n is rolled from the seed `<seed>/<n>`."""
        request = self._roll_input(seed, choices, complete, rolling)
        return list(map(Character.of, Party(self.rules, request, checked("size", size, Int))))

    def build(self, scores: Scores, **building: Unpack[Building]) -> Character:
        """Makes a character by point-buy or from an array."""
        origin = built_origin(self.rules, self._build_input(scores, **building))
        return Character.of(make_character(self.rules, origin))

    def preview_build(self, scores: Scores, **building: Unpack[Building]) -> BuildPreview:
        """The points and violations of a build, finished or not."""
        return preview_build(self.rules, self._build_input(scores, **building))

    def method_odds(self, *, budget: int | None = None, **rolling: Unpack[Rolling]) -> MethodOdds:
        """The odds of a score, a rank, each ranked score and the total under a method."""
        request = input_of(MethodOddsInput, system=self.id, budget=budget, **_fields(**rolling))
        return method_odds(self.rules, request)

    def check(
        self,
        check: str,
        scores: Scores,
        inputs: CheckInputs | None = None,
        *,
        seed: Seed = None,
        options: Texts | None = None,
    ) -> CheckResult:
        """Rolls a check for plain scores. A character has a `check` of its own."""
        scope = self.rules.scope(arguments.score_inputs(scores), self._options(options))
        return check_as(Actor(self.rules, scope, None), check, inputs, seed)

    def replay(self, receipt: str) -> Character:
        """The character of this game that a receipt stands for."""
        origin, steps = read_receipt(checked("receipt", receipt, str))
        if origin.system != self.id:
            raise invalid_input(f"The receipt is of the game {origin.system}, not {self.id}.")
        return Character.of(make_character(self.rules, origin, steps))

    def __repr__(self) -> str:
        return f"Game(id={self.id!r}, name={self.name!r})"

    def _options(self, options: Texts | None) -> OptionsOn:
        return self.rules.chosen_options(arguments.texts("options", options)) if options else ()

    def _roll_input(
        self, seed: Seed, choices: Choices | None, complete: bool, rolling: Rolling
    ) -> RollCharacterInput:
        return input_of(
            RollCharacterInput,
            system=self.id,
            seed=seed,
            choices=arguments.choice_inputs(choices),
            complete=complete,
            **_fields(**rolling),
        )

    def _build_input(
        self,
        scores: Scores,
        method: str | None = None,
        options: Texts | None = None,
        budget: int | None = None,
    ) -> BuildCharacterInput:
        return input_of(
            BuildCharacterInput,
            system=self.id,
            scores=arguments.score_inputs(scores),
            method=method,
            options=arguments.texts("options", options),
            budget=budget,
        )


def _fields(
    method: str | None = None,
    options: Texts | None = None,
    formula: str | None = None,
    dice: Mapping[str, str] | None = None,
    rolls: int | None = None,
    min_total: int | None = None,
    max_total: int | None = None,
    swaps: int | None = None,
) -> dict[str, Any]:
    """`Rolling`, as the fields of the API's inputs."""
    own = [AttributeDiceInput(*pair) for pair in arguments.pairs("dice", dice, str)]
    numbers = {"rolls": rolls, "min_total": min_total, "max_total": max_total, "swaps": swaps}
    house = input_of(SetRulesInput, formulas=own or None, **numbers)
    return {
        "method": method,
        "options": arguments.texts("options", options),
        "formula": formula,
        "set_rules": None if house == SetRulesInput() else house,
    }


def game(name: str | PathLike[str], *, packs: Folder = None) -> Game:
    """A game by its id or name, or the pack in a `.toml` file. `packs` is a folder of your own."""
    if isinstance(name, PathLike) or checked("name", name, str).lower().endswith(".toml"):
        return Game(load_file(Path(name)))
    own = _own(packs)
    return Game(own.get(name) or _built_in(name) or catalog_of(_all_built_in() | own)[name])


def games(*, packs: Folder = None) -> list[Game]:
    """The built-in games, and those in the folder `packs`."""
    return list(map(Game, (_all_built_in() | _own(packs)).values()))


def replay(receipt: str, *, packs: Folder = None) -> Character:
    """The character that a receipt stands for. If its game is unknown, it has only its scores."""
    origin, steps = read_receipt(checked("receipt", receipt, str))
    key = origin.system
    rules = _own(packs).get(key) or _built_in(key) or absent_system(key)
    return Character.of(make_character(rules, origin, steps))


def _own(packs: Folder) -> dict[str, GameSystem]:
    return load_folder(Path(packs)) if packs else {}


_load_once = cache(load_file)


def _built_in(system_id: str) -> GameSystem | None:
    """Loads only that game, since loading all six would be a third of a command's time."""
    file = built_in_files().get(system_id)
    return _load_once(file) if file else None


def _all_built_in() -> dict[str, GameSystem]:
    return {system_id: _load_once(file) for system_id, file in built_in_files().items()}
