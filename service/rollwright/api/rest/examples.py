"""Requests for the API reference to offer, filled in from a game that the server knows."""

from typing import Any

from rollwright.rules.format import MethodKind
from rollwright.rules.system import GameSystem

Examples = dict[tuple[str, str], dict[str, Any]]


def examples(game: GameSystem) -> Examples:
    """By method and root field."""
    score = (game.min_score + game.max_score) // 2
    attribute = game.attributes[0].key
    scores = [{"attribute": key, "score": score} for key in game.attribute_keys]
    system = {"system": game.id}
    found: Examples = {
        ("GET", "lookup"): {**system, "attribute": attribute, "score": score},
        ("GET", "system"): {"id": game.id},
        ("GET", "sheet"): {**system, "scores": [f"{attribute}:{score}"]},
        ("POST", "sheet"): {**system, "scores": scores},
        ("GET", "methodOdds"): system,
        ("GET", "odds"): {"formula": "4d6kh3"},
        ("POST", "odds"): {
            "formula": f"1d20 + @{attribute}",
            "actor": {**system, "scores": scores},
        },
        ("POST", "rollDice"): {"formula": "2d20kh1 + 5", "seed": "tavern"},
    }
    kinds = {method.kind for method in game.methods}
    if MethodKind.ROLL in kinds:
        found["POST", "rollCharacter"] = {**system, "seed": "tavern"}
        found["POST", "rollParty"] = {**system, "seed": "tavern", "size": 3}
        found["POST", "openRoom"] = {**system, "seats": ["North", "South"]}
    if MethodKind.POINT_BUY in kinds:
        found["POST", "previewBuild"] = {**system, "scores": scores}
    return found
