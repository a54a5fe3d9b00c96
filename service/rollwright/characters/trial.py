"""Tries a pack by completing many characters, to find what its author cannot see by reading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from rollwright.characters.character import Character, make_character
from rollwright.characters.choice_steps import GiveSeed
from rollwright.characters.choosing import ChoiceInput
from rollwright.characters.completion import completion
from rollwright.characters.edits import edit_of
from rollwright.characters.method_odds import MethodOddsInput, method_odds
from rollwright.characters.methods import (
    BuildCharacterInput,
    RollCharacterInput,
    built_origin,
    rolled_origin,
)
from rollwright.errors import RollwrightError
from rollwright.rules.choices import ChoiceOption, ChoiceRule
from rollwright.rules.sheets import ScoreInput
from rollwright.rules.system import GameSystem

_SEEDS_FOR_AN_OPTION = 100


class Trial(NamedTuple):
    unfinished: dict[tuple[str, ...], list[str]]
    """The seeds of the characters that could not be finished, by what they lack."""
    free_text: list[str]
    """What is left to players, since the pack has no list to fill it from."""
    unreached: dict[str, list[str]]
    """By choice: options that no character came to have, but that a player can ask for."""
    closed: dict[str, list[str]]
    """By choice: options that could not be had even by asking, with every switch on."""
    unshown: list[str]
    """The keys of the numbers and texts that were on no sheet."""


def try_pack(game: GameSystem, count: int, options: Sequence[str]) -> Trial:
    free_text = [rule.key for rule in game.details if rule.required and not rule.suggestions]
    if game.skills and len(game.skills.suggestions) < game.skills.count:
        free_text.append(game.skills.key)
    unfinished = defaultdict(list)
    reached: set[ChoiceOption] = set()
    shown: set[str] = set()
    for seed in _seeds(count):
        character = _completed(game, seed, options, ())
        shown.update(each.key for each in character.sheet.derived)
        shown.update(each.key for each in character.sheet.texts)
        reached.update(*character.review.held.values())
        if missing := tuple(key for key in character.missing if key not in free_text):
            unfinished[missing].append(seed)
    unreached: dict[str, list[str]] = defaultdict(list)
    closed: dict[str, list[str]] = defaultdict(list)
    for choice in game.choices:
        for option in choice.options:
            if option not in reached:
                can_be_had = any(
                    _can_be_had(game, each, option) for each in _offering(game, option)
                )
                (unreached if can_be_had else closed)[choice.key].append(option.key)
                reached.add(option)
    unshown = [key for key in game.sheets.keys if key not in shown]
    return Trial(unfinished, free_text, unreached, closed, unshown)


def _seeds(count: int) -> Iterator[str]:
    return (f"try/{number}" for number in range(1, count + 1))


def _offering(game: GameSystem, option: ChoiceOption) -> Iterator[ChoiceRule]:
    return (choice for choice in game.choices if option in choice.options)


def _can_be_had(game: GameSystem, choice: ChoiceRule, option: ChoiceOption) -> bool:
    asked = [ChoiceInput(choice.key, [option.key])]
    for number, seed in enumerate(_seeds(_SEEDS_FOR_AN_OPTION)):
        with suppress(RollwrightError):
            character = _completed(game, seed, list(game.option_named) * (number % 2), asked)
            if not character.review.missing:
                return True
    return False


def _completed(
    game: GameSystem, seed: str, options: Sequence[str], choices: Sequence[ChoiceInput]
) -> Character:
    """By the usual roll or, in a game without one, from its first method's most even scores."""
    if game.set_rules:
        request = RollCharacterInput(game.id, seed, options=list(options))
        character = make_character(game, rolled_origin(game, request))
    else:
        even = method_odds(game, MethodOddsInput(game.id))
        scores = list(map(ScoreInput, game.attribute_keys, even.fixed_scores, strict=True))
        build = BuildCharacterInput(game.id, scores, even.method, options=list(options))
        character = make_character(game, built_origin(game, build), (GiveSeed(seed),))
    return character.after(edit_of(*completion(character.state, choices)))
