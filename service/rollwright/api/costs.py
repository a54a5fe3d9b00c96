"""What each use case and list costs against a request's budget. A plain field costs 1."""

from typing import Any

from rollwright import limits
from rollwright.characters.actors import ActorInput
from rollwright.characters.method_odds import MethodOddsInput
from rollwright.characters.methods import RollCharacterInput, SetRulesInput
from rollwright.dice import odds_cost, parse_typed
from rollwright.planner import Prices
from rollwright.play.service import Service

Estimate = tuple[int, int]
"""Further work, and the number of values that the selection is applied to."""

LOOKUP = 100
SHEET = 500
DICE = 500
ENTITY = 1_000
EVENT = 2_000
ODDS = 2_000
CHECK = 5_000
RECEIPT = 5_000
SESSION = 8_000
SEAT = 9_000
ROOM = 100_000
_DIE = 8
_MEMBER = 50
_DECISION = 45
_MOSTLY_EMPTY = [
    *(f"Character.{name}" for name in ("discardedRolls", "choices", "lists", "rolledValues")),
    "Sheet.texts",
    "SetRules.formulas",
    *("RoomEvent.commitments", "RoomEvent.draws", "CheckPlan.stages", "Seat.formerNames"),
]

# Those of the largest built-in game. Longer lists are caught by the meter.
PRICES = Prices(
    lengths={
        **dict.fromkeys(["Query._entities", "Mutation.rollParty", "Character.history"], 1),
        **dict.fromkeys(["Roll.terms", "Seat.attempts"], 1),
        **dict.fromkeys(["GameSystem.attributes", "Sheet.attributes", "Sheet.scores"], 8),
        **dict.fromkeys(["Character.rolls", "HistoryEntry.rolls", "MethodOdds.ranked"], 8),
        **dict.fromkeys(["GameSystem.derived", "Sheet.derived", "Method.costs"], 10),
        **dict.fromkeys(["Attribute.table", "Attribute.optionalTable", "Odds.outcomes"], 25),
        **dict.fromkeys(["Room.seats", "Query.roomEvents", "Transcript.events"], limits.SEATS),
        **dict.fromkeys(["GameSystem.checks", "ChoiceRule.options", "ChoiceMenu.items"], 16),
        **dict.fromkeys(_MOSTLY_EMPTY, 0),
        "__Schema.types": 100,
        "__Type.fields": 6,
        **dict.fromkeys(["__Type.inputFields", "__Type.enumValues", "__Field.args"], 1),
        **dict.fromkeys(["__Type.interfaces", "__Type.possibleTypes"], 1),
    },
    texts={
        **dict.fromkeys(["Column.description", "ModifierValue.note", "HistoryEntry.summary"], 5),
        **dict.fromkeys(["Detail.values", "Skill.name", "Seat.name", "RoomRules.seats"], 10),
        **dict.fromkeys(["Credit.attribution", "Character.receipt"], 20),
        **dict.fromkeys(["RoomEvent.formula", "RoomEvent.label", "RoomEvent.entropy"], 5),
        "_Service.sdl": limits.REQUEST_BUDGET // 20,
    },
    usual_length=4,
)


def _house_rules(service: Service, input: RollCharacterInput | MethodOddsInput) -> tuple[int, int]:
    """The work of one set, and that of its odds. The meter counts the sets that are discarded."""
    if input.formula is None and input.set_rules is None:
        return 0, 0
    game, house = service.catalog[input.system], input.set_rules or SetRulesInput()
    texts = [input.formula or "3d6", *(each.formula for each in house.formulas or ())]
    formulas = map(parse_typed, texts[: limits.ATTRIBUTES + 1])
    draws = max(min(f.expected_draws, limits.DICE_PER_SCORE) + len(f.text) / 4 for f in formulas)
    rolls = min(max(house.rolls or 0, len(game.attributes)), limits.SET_ROLLS)
    return int(_DIE * draws * rolls), RECEIPT if input.set_rules is None else limits.SET_ODDS_COST


def _decisions(service: Service, input: RollCharacterInput) -> int:
    if not input.complete and not input.choices:
        return 0
    return _DECISION * (2 + len(service.catalog[input.system].decision_named))


def of_character(service: Service, input: RollCharacterInput, **_: Any) -> Estimate:
    return sum(_house_rules(service, input)) + _decisions(service, input), 1


def of_party(service: Service, input: RollCharacterInput, size: int) -> Estimate:
    if size > limits.PARTY_SIZE:
        return 0, 1
    dice, odds = _house_rules(service, input)
    return odds + max(size, 0) * (_MEMBER + dice // 2 + _decisions(service, input)), size


def of_receipt(_service: Service, receipt: str | None = None, **_: Any) -> Estimate:
    return len(receipt or ""), 1


def of_actor(_service: Service, actor: ActorInput | None = None, **_: Any) -> Estimate:
    return (RECEIPT + len(actor.receipt) if actor and actor.receipt else 0), 1


def of_dice(service: Service, formula: str, actor: ActorInput | None = None, **_: Any) -> Estimate:
    dice = int(_DIE * service.formula_for(formula, actor).expected_draws) + 4 * len(formula)
    return dice + of_actor(service, actor)[0], 1


def of_odds(service: Service, formula: str, actor: ActorInput | None = None) -> Estimate:
    cost = odds_cost(service.formula_for(formula, actor))
    return (cost if cost <= limits.ODDS_COST else 0) + of_actor(service, actor)[0], 1


def of_method_odds(service: Service, input: MethodOddsInput) -> Estimate:
    """The meter counts the odds themselves, before they are worked out."""
    return sum(_house_rules(service, input)), 1


def of_entities(_service: Service, representations: list[Any]) -> Estimate:
    count = min(len(representations), limits.ENTITIES)
    return count * ENTITY, count
