"""Requests for the API reference to offer, filled in from a game that the server knows.

A value goes by its parameter's name, so a new route gets an example with no entry here.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from graphql import get_named_type, get_nullable_type, is_list_type, is_non_null_type

from rollwright.api.rest.bindings import Binding
from rollwright.characters.creation import roll_character
from rollwright.characters.methods import RollCharacterInput
from rollwright.errors import RollwrightError
from rollwright.rules.format import MethodKind
from rollwright.rules.system import GameSystem

_SEED = "tavern"
_SHOWN_IF_OPTIONAL = {"seed"}
_BY_TYPE = {"Int": 1, "Float": 1, "Boolean": True}
_QUOTED_EXAMPLE = re.compile(r"such as `([^`]+)`")


class Examples:
    def __init__(self, games: Iterable[GameSystem]) -> None:
        game = max(games, key=_features)
        score = (game.min_score + game.max_score) // 2
        for method in game.methods:
            if method.kind is MethodKind.POINT_BUY:
                score = min(score, method.costs[len(method.costs) // 3].score)
        scores = [{"attribute": key, "score": score} for key in game.attribute_keys]
        self._by_name: dict[str, Any] = {
            "system": game.id,
            "attribute": game.attribute_keys[0],
            "score": score,
            "scores": scores,
            "actor": {"system": game.id, "scores": scores},
            "seed": _SEED,
            "formula": "4d6kh3",
            "size": 3,
            "seats": ["North", "South"],
            "name": "Climbing",
            "details": [{"key": each.key, "values": ["Wren"]} for each in game.details[:1]],
            "check": next((each.key for each in game.checks if not each.inputs), None),
            "keys": [each.key for each in game.choices[:1]],
            **_of_a_character(game),
        }

    def request(self, binding: Binding) -> dict[str, Any]:
        """The values of a route's path, and of its query or body."""
        values = self._members({**binding.in_path, **binding.others})
        if binding.route.field == "system":
            values["id"] = self._by_name["system"]
        if binding.route.method == "GET" and "scores" in values:
            values["scores"] = [f"{each['attribute']}:{each['score']}" for each in values["scores"]]
        return values

    def _members(self, declared: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: self._by_name.get(name) or self._value(name, each)
            for name, each in declared.items()
            if is_non_null_type(each.type) or name in _SHOWN_IF_OPTIONAL
        }

    def _value(self, name: str, declared: Any) -> Any:
        named: Any = get_named_type(declared.type)
        value: Any
        if hasattr(named, "fields"):
            value = self._members(named.fields)
        elif hasattr(named, "values"):
            value = next(iter(named.values))
        elif quoted := _QUOTED_EXAMPLE.search(declared.description or ""):
            value = _BY_TYPE.get(named.name, quoted[1])
        else:  # An id or a key, which only an earlier answer can give.
            value = _BY_TYPE.get(named.name, f"<{name}>")
        return [value] if is_list_type(get_nullable_type(declared.type)) else value


def _features(game: GameSystem) -> int:
    """How many kinds of call a game can show."""
    kinds = {method.kind for method in game.methods} & {MethodKind.ROLL, MethodKind.POINT_BUY}
    has_plain_check = any(not check.inputs for check in game.checks)
    return len(kinds) + has_plain_check + sum(map(bool, (game.choices, game.details)))


def _of_a_character(game: GameSystem) -> dict[str, Any]:
    try:
        character = roll_character(game, RollCharacterInput(game.id, _SEED, complete=True))
    except RollwrightError:  # An operator's game need not have a roll.
        return {}
    return {
        "receipt": character.receipt,
        "actor": {"receipt": character.receipt},
        "choices": [{"key": each.key, "values": each.values} for each in character.choices[:1]],
    }
