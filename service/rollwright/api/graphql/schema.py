"""The Strawberry schema: each root field is a use case. Run this module to print it."""

from collections.abc import Callable
from functools import cache, partial, wraps
from inspect import getdoc
from operator import attrgetter
from types import MethodType
from typing import Annotated, Any, get_args, get_type_hints

import strawberry
from strawberry.annotation import StrawberryAnnotation
from strawberry.federation.schema import FederationAny
from strawberry.schema.config import StrawberryConfig
from strawberry.types.arguments import StrawberryArgument

from rollwright.api import costs
from rollwright.api.graphql import federation
from rollwright.api.graphql.types import ENTITIES, SCALARS, graphql_type
from rollwright.play.hosting import Hosting
from rollwright.play.rooms import Rooms
from rollwright.play.seat_sessions import SeatSessions
from rollwright.play.seats import Seats
from rollwright.play.service import Service
from rollwright.play.sessions import Sessions
from rollwright.shapes import description_of

_PARTS = {
    Sessions: attrgetter("sessions"),
    Rooms: attrgetter("rooms"),
    Hosting: attrgetter("hosting"),
    Seats: attrgetter("seats"),
    SeatSessions: attrgetter("seat_sessions"),
}


def _bound(use_case: Callable[..., Any], service: Service) -> Callable[..., Any]:
    """A resolver gets the whole service, and a use case may belong to one of its parts."""
    parts = (get(service) for owner, get in _PARTS.items() if use_case in vars(owner).values())
    return MethodType(use_case, next(parts, service))


def _field(
    use_case: Callable[..., Any],
    work: int,
    estimate: Callable[..., costs.Estimate] | None = None,
    *,
    is_cacheable: bool = False,
    returns: Any = None,
    takes: Any = None,
    name: str | None = None,
    define: Any = strawberry.field,
) -> Any:
    """Nullable unless `returns` says otherwise, so that one bad alias spares its neighbours."""
    hints = get_type_hints(use_case, include_extras=True)
    bind = partial(_bound, use_case)

    @wraps(use_case)
    def resolve(self: Service, **arguments: Any) -> Any:
        return bind(self)(**arguments)

    field = define(
        resolver=resolve,
        name=name,
        description=getdoc(use_case),
        graphql_type=returns or graphql_type(hints["return"]) | None,
        metadata={"work": work, "estimate": estimate, "is_cacheable": is_cacheable, "bind": bind},
    )
    field.arguments = [
        StrawberryArgument(
            argument,
            None,
            StrawberryAnnotation(takes or graphql_type(hint)),
            description=description_of(hint),
        )
        for argument, hint in hints.items()
        if argument not in ("self", "return")
    ]
    return field


def _returned(use_case: Callable[..., Any]) -> Any:
    return get_type_hints(use_case, include_extras=True)["return"]


@strawberry.type(name="_Service", description="For gateways: this subgraph.")
class Subgraph:
    sdl: str = strawberry.field(description="Its schema.")


@cache
def _subgraph(self: Service) -> Subgraph:
    """For gateways: this subgraph's schema."""
    return Subgraph(sdl=schema.as_str())


_Entity: Any = Annotated[
    graphql_type(ENTITIES[0]) | graphql_type(ENTITIES[1]),
    strawberry.union("_Entity", description="For gateways: what can be fetched by id."),
]


@strawberry.type(description="Lookups and reads. None of them changes anything.")
class Query:
    systems = _field(
        Service.systems,
        costs.LOOKUP,
        is_cacheable=True,
        returns=graphql_type(_returned(Service.systems)),
    )
    system = _field(Service.system, costs.LOOKUP, is_cacheable=True)
    lookup = _field(Service.lookup, costs.LOOKUP, is_cacheable=True)
    sheet = _field(Service.sheet, costs.SHEET, is_cacheable=True)
    preview_build = _field(Service.preview_build, costs.SHEET, is_cacheable=True)
    odds = _field(Service.odds, costs.ODDS, costs.of_odds, is_cacheable=True)
    method_odds = _field(Service.method_odds, costs.ODDS, costs.of_method_odds, is_cacheable=True)
    session = _field(Sessions.session, costs.SESSION)
    replay = _field(Service.replay, costs.RECEIPT, costs.of_receipt)
    choice_menus = _field(Service.choice_menus, costs.RECEIPT, costs.of_receipt)
    room = _field(Rooms.room, costs.ROOM)
    room_events = _field(Rooms.room_events, costs.ROOM)
    room_transcript = _field(Rooms.room_transcript, costs.ROOM)
    hosted_room = _field(Rooms.hosted_room, costs.ROOM)
    own_seat = _field(Seats.own_seat, costs.SEAT)
    preview_roll = _field(Seats.preview_roll, costs.SEAT)
    subgraph = _field(_subgraph, costs.LOOKUP, returns=Subgraph, name="_service")
    entities = _field(
        federation.entities,
        costs.LOOKUP,
        costs.of_entities,
        returns=list[_Entity | None],
        takes=list[FederationAny],
        name="_entities",
    )


@strawberry.type(description="Rolls and writes. They run in the order written.")
class Mutation:
    roll_character = _field(Sessions.roll_character, costs.SESSION, costs.of_character)
    build_character = _field(Sessions.build_character, costs.SESSION)
    restore_session = _field(Sessions.restore_session, costs.SESSION, costs.of_receipt)
    reroll_scores = _field(Sessions.reroll_scores, costs.SESSION)
    arrange_scores = _field(Sessions.arrange_scores, costs.SESSION)
    choose = _field(Sessions.choose, costs.SESSION)
    roll_for = _field(Sessions.roll_for, costs.SESSION)
    complete_character = _field(Sessions.complete_character, costs.SESSION)
    undo_step = _field(Sessions.undo_step, costs.SESSION)
    write_details = _field(Sessions.write_details, costs.SESSION)
    choose_skills = _field(Sessions.choose_skills, costs.SESSION)
    raise_score = _field(Sessions.raise_score, costs.SESSION)
    lower_score = _field(Sessions.lower_score, costs.SESSION)
    drop_rank = _field(Sessions.drop_rank, costs.SESSION)
    recover_scores = _field(Sessions.recover_scores, costs.SESSION)
    delete_session = _field(Sessions.delete_session, costs.SESSION)
    roll_party = _field(Service.roll_party, costs.ODDS, costs.of_party)
    roll_dice = _field(Service.roll_dice, costs.DICE, costs.of_dice)
    roll_check = _field(Service.roll_check, costs.CHECK, costs.of_actor)
    open_room = _field(Rooms.open_room, costs.ROOM)
    join_room = _field(Hosting.join_room, costs.SEAT)
    add_seat = _field(Hosting.add_seat, costs.SEAT)
    rename_seat = _field(Hosting.rename_seat, costs.SEAT)
    retire_seat = _field(Hosting.retire_seat, costs.SEAT)
    replace_ticket = _field(Hosting.replace_ticket, costs.SEAT)
    set_door = _field(Hosting.set_door, costs.ROOM)
    replace_invite = _field(Hosting.replace_invite, costs.SEAT)
    allow_reroll = _field(Hosting.allow_reroll, costs.SEAT)
    allow_changes = _field(Hosting.allow_changes, costs.SEAT)
    roll_seat = _field(Seats.roll_seat, costs.SEAT)
    reroll_seat = _field(Seats.reroll_seat, costs.SEAT)
    build_seat = _field(SeatSessions.build_seat, costs.SEAT)
    submit_seat = _field(Seats.submit_seat, costs.SEAT, costs.of_receipt)
    roll_in_room = _field(Seats.roll_in_room, costs.SEAT)
    reveal_room = _field(Hosting.reveal_room, costs.ROOM)
    delete_room = _field(Rooms.delete_room, costs.ROOM)


@strawberry.type(description="Live feeds, over graphql-transport-ws.")
class Subscription:
    room_events = _field(
        Rooms.follow_room,
        costs.EVENT,
        returns=graphql_type(get_args(_returned(Rooms.follow_room))[0]),
        define=strawberry.subscription,
    )


schema = strawberry.federation.Schema(
    Query,
    Mutation,
    Subscription,
    config=StrawberryConfig(scalar_map=SCALARS),
    federation_version="2.4",
)

if __name__ == "__main__":
    print(schema.as_str())
