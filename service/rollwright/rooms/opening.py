"""Fixes a room's rules."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from rollwright import limits
from rollwright.characters.methods import (
    Budget,
    HouseFormula,
    HouseSetRules,
    OptionKeys,
    SystemId,
    house_budget,
    house_rule,
    house_set_rules,
    usual_method,
)
from rollwright.errors import invalid_input, limit_exceeded
from rollwright.rooms.commitments import commitment_to, roll_commitment
from rollwright.rooms.events import FORMAT, RoomMethod, RoomOpened, RoomRules
from rollwright.rules.format import Method, MethodKind
from rollwright.rules.sets import SetRules
from rollwright.rules.system import GameSystem, OptionsOn, check_list
from rollwright.shapes import Id, Input
from rollwright.text import clean_text, quoted, same_text

_PICTURES = range(0x1F300, 0x1FB00)


class OpenRoomInput(Input, frozen=True):
    """The rules of a new room."""

    system: SystemId
    seats: Annotated[
        list[str] | None, "Seats to start with, behind a closed door. With none, players join."
    ] = None
    methods: Annotated[list[Id] | None, "Those allowed; by default only the usual roll."] = None
    formula: HouseFormula = None
    budget: Budget = None
    options: OptionKeys = None
    set_rules: HouseSetRules = None


def opening_event(game: GameSystem, request: OpenRoomInput, room: str, secret: str) -> RoomOpened:
    options = game.chosen_options(request.options)
    check_list(request.methods or (), "methods")
    methods = [game.method_named[name] for name in request.methods or ()]
    methods = list(dict.fromkeys(methods)) or [usual_method(game, *MethodKind)]
    kinds = {method.kind for method in methods}
    if (request.formula is not None or request.set_rules) and MethodKind.ROLL not in kinds:
        raise invalid_input("A house rule for dice needs a roll among the room's methods.")
    if request.budget is not None and MethodKind.POINT_BUY not in kinds:
        raise invalid_input("A budget needs a point-buy among the room's methods.")
    rules = RoomRules(
        room=room,
        commitment=commitment_to(secret),
        system=game.id,
        revision=game.revision,
        attributes=game.attribute_keys,
        methods=[_allowed(game, method, request, options) for method in methods],
        options=options,
        has_reroll=game.reroll is not None,
        seats=_seat_names(request.seats or ()),
        format=FORMAT,
    )
    commitments = [roll_commitment(secret, at + 1, 0) for at in range(len(rules.seats))]
    return RoomOpened(rules, commitments).chained(1, "")


def _allowed(
    game: GameSystem, method: Method, request: OpenRoomInput, options: OptionsOn
) -> RoomMethod:
    rules = None
    if method.formula is not None:
        rules = house_set_rules(game, method, request.formula, request.set_rules, options)
    budget = None if method.budget is None else house_budget(method, request.budget)
    swaps = game.swaps(method, options) if not rules or rules.swaps is None else rules.swaps
    return RoomMethod(
        method.key,
        method.kind,
        rules.formula if rules else None,
        budget,
        house_rule(game, method, rules, budget),
        method.costs or None,
        method.scores or None,
        rules if rules and rules != SetRules(rules.formula) else None,
        in_order=swaps == 0,
        swaps=swaps if swaps and swaps < len(game.attributes) - 1 else None,
    )


def clean_name(typed: str) -> str:
    name = clean_text(typed, "seat's name", limits.TEXT_LENGTH)
    if not same_text(name):
        raise invalid_input("Each seat needs a name.")
    for character in name:
        # A verifier with newer Unicode tables might fold it into another seat's name.
        if unicodedata.category(character) == "Cn" and ord(character) not in _PICTURES:
            raise invalid_input(f"The seat's name holds U+{ord(character):04X}, which is unknown.")
    return name


def _seat_names(typed: Sequence[str]) -> list[str]:
    if len(typed) > limits.SEATS:
        raise limit_exceeded(f"A room has at most {limits.SEATS} seats.")
    names = list(map(clean_name, typed))
    for name, uses in Counter(map(same_text, names)).items():
        if uses > 1:
            raise invalid_input(f"Two seats are named {quoted(name)}. Give each a name of its own.")
    return names
