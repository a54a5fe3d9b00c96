"""What each use case and list costs against a request's budget. A plain field costs 1."""

from collections.abc import Iterable, Sized
from math import ceil
from typing import Any

from rollwright import limits
from rollwright.characters.actors import ActorInput
from rollwright.characters.method_odds import MethodOddsInput, set_cost
from rollwright.characters.methods import RollCharacterInput
from rollwright.dice import odds_cost, parse
from rollwright.planner import Prices
from rollwright.play.rooms import OpenedRoom
from rollwright.play.service import Service
from rollwright.rooms.events import Transcript
from rollwright.rooms.room import Room
from rollwright.rules.catalog import Catalog

Estimate = tuple[int, int]
"""Further work, and the number of values that the selection is applied to."""

LOOKUP = 100
SHEET = 500
DICE = 500
EVENT = 2_000
ODDS = 2_000
CHECK = 5_000
RECEIPT = 5_000
SESSION = 8_000
SEAT = 9_000
ROOM = 100_000
_DIE = 8
_MEMBER = 50
_LONG_TEXT = 6
_USUAL_LIST = 4


def prices(catalog: Catalog) -> Prices:
    games = list(catalog.values())
    attributes = [attribute for game in games for attribute in game.attributes]

    def longest(lists: Iterable[Sized]) -> int:
        return max(map(len, lists), default=0)

    def mean(lists: Iterable[Sized]) -> int:
        lengths = list(map(len, lists))
        return ceil(sum(lengths) / len(lengths))

    scores = longest(game.attributes for game in games)
    sizes = {
        "Query.systems": len(games),
        "Query.roomEvents": limits.SEATS,
        "Query._entities": 1,
        "Mutation.rollParty": 1,
        "GameSystem.attributes": scores,
        "GameSystem.checks": longest(game.checks for game in games),
        "GameSystem.derived": longest(game.derived for game in games),
        "Method.costs": longest(method.costs for game in games for method in game.methods),
        "Attribute.table": longest(attribute.table for attribute in attributes),
        "Attribute.optionalTable": longest(attribute.optional_table for attribute in attributes),
        "Attribute.columns": longest(attribute.columns for attribute in attributes),
        "AttributeScore.modifiers": max(mean(a.columns for a in g.attributes) for g in games),
        "Sheet.attributes": scores,
        "Sheet.scores": scores,
        "Sheet.derived": longest(game.derived for game in games),
        "Character.rolls": scores,
        "Character.history": 1,
        "Character.receipt": 4 * _LONG_TEXT,
        "HistoryEntry.rolls": scores,
        "Roll.terms": 1,
        "Room.seats": limits.SEATS,
        "Seat.attempts": 2,
        "Transcript.events": limits.LOG_ENTRIES,
        "Odds.outcomes": 20,
        "Column.description": _LONG_TEXT,
        "Credit.attribution": 4 * _LONG_TEXT,
        "ModifierValue.note": _LONG_TEXT,
        "_Service.sdl": limits.REQUEST_BUDGET // 20,
        "__Schema.types": 100,
        "__Type.fields": 6,
        **dict.fromkeys(["__Type.inputFields", "__Type.enumValues", "__Field.args"], 1),
        **dict.fromkeys(["__Type.interfaces", "__Type.possibleTypes"], 1),
    }
    return Prices(sizes, _USUAL_LIST)


def _house_dice(service: Service, wish: RollCharacterInput) -> int:
    if wish.formula is None:
        return 0
    formula = parse(wish.formula)
    draws = min(formula.expected_draws, limits.DICE_PER_SCORE) + len(formula.text) / 4
    return int(_DIE * draws * len(service.catalog[wish.system].attributes))


def of_character(service: Service, input: RollCharacterInput, **_: Any) -> Estimate:
    return (0 if input.formula is None else _house_dice(service, input) + RECEIPT), 1


def of_party(service: Service, input: RollCharacterInput, size: int) -> Estimate:
    if size > limits.PARTY_SIZE:
        return 0, 1
    return max(size, 0) * (_MEMBER + _house_dice(service, input) // 2), size


def of_receipt(_service: Service, receipt: str, **_: Any) -> Estimate:
    return len(receipt), 1


def of_actor(_service: Service, actor: ActorInput | None = None, **_: Any) -> Estimate:
    return (RECEIPT + len(actor.receipt) if actor and actor.receipt else 0), 1


def of_dice(service: Service, formula: str, actor: ActorInput | None = None, **_: Any) -> Estimate:
    dice = int(_DIE * parse(formula).expected_draws) + 4 * len(formula)
    return dice + of_actor(service, actor)[0], 1


def of_odds(service: Service, formula: str, actor: ActorInput | None = None) -> Estimate:
    cost = odds_cost(service.formula_for(formula, actor))
    return (cost if cost <= limits.ODDS_COST else 0) + of_actor(service, actor)[0], 1


def of_method_odds(service: Service, input: MethodOddsInput) -> Estimate:
    game = service.catalog[input.system]
    if input.formula is None:
        return 0, 1
    game.check_score_formula(formula := parse(input.formula), game.chosen_options(input.options))
    cost = set_cost(formula, len(game.attributes))
    return (cost if cost <= limits.ODDS_COST else 0), 1


def of_entities(_service: Service, representations: list[Any]) -> Estimate:
    count = len(representations) if len(representations) <= limits.ENTITIES else 0
    return count * SESSION, count


def share_of_room(room: Room) -> float:
    return sum(1 if seat.rolled or seat.submission else 0.02 for seat in room.seats) / limits.SEATS


def share_of_opening(opened: OpenedRoom) -> float:
    return share_of_room(opened.room)


def share_of_events(updates: Sized) -> float:
    return len(updates) / limits.SEATS


def share_of_transcript(transcript: Transcript) -> float:
    return len(transcript.events) / limits.LOG_ENTRIES
