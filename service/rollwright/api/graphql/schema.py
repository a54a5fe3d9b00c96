"""The Strawberry schema: each root field is a use case. Run this module to print it."""

from collections.abc import Callable
from functools import cache
from inspect import getdoc
from typing import Annotated, Any, get_args, get_type_hints

import strawberry
from strawberry.annotation import StrawberryAnnotation
from strawberry.federation.schema import FederationAny
from strawberry.schema.config import StrawberryConfig
from strawberry.types.arguments import StrawberryArgument

from rollwright.api import costs
from rollwright.api.graphql import federation
from rollwright.api.graphql.types import ENTITIES, SCALARS, graphql_type
from rollwright.play.service import Service
from rollwright.shapes import description_of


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
    field = define(
        resolver=use_case,
        name=name,
        description=getdoc(use_case),
        graphql_type=returns or graphql_type(hints["return"]) | None,
        metadata={"work": work, "estimate": estimate, "is_cacheable": is_cacheable},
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
    session = _field(Service.session, costs.SESSION)
    replay = _field(Service.replay, costs.RECEIPT, costs.of_receipt)
    room = _field(Service.room, costs.ROOM)
    room_events = _field(Service.room_events, costs.ROOM)
    room_transcript = _field(Service.room_transcript, costs.ROOM)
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
    roll_character = _field(Service.roll_character, costs.SESSION, costs.of_character)
    build_character = _field(Service.build_character, costs.SESSION)
    restore_session = _field(Service.restore_session, costs.SESSION, costs.of_receipt)
    reroll_scores = _field(Service.reroll_scores, costs.SESSION)
    arrange_scores = _field(Service.arrange_scores, costs.SESSION)
    write_details = _field(Service.write_details, costs.SESSION)
    choose_skills = _field(Service.choose_skills, costs.SESSION)
    raise_score = _field(Service.raise_score, costs.SESSION)
    drop_rank = _field(Service.drop_rank, costs.SESSION)
    recover_scores = _field(Service.recover_scores, costs.SESSION)
    roll_party = _field(Service.roll_party, costs.ODDS, costs.of_party)
    roll_dice = _field(Service.roll_dice, costs.DICE, costs.of_dice)
    roll_check = _field(Service.roll_check, costs.CHECK, costs.of_actor)
    open_room = _field(Service.open_room, costs.ROOM)
    roll_seat = _field(Service.roll_seat, costs.SEAT)
    allow_reroll = _field(Service.allow_reroll, costs.SEAT)
    reroll_seat = _field(Service.reroll_seat, costs.SEAT)
    submit_seat = _field(Service.submit_seat, costs.SEAT, costs.of_receipt)
    reveal_room = _field(Service.reveal_room, costs.ROOM)


@strawberry.type(description="Live feeds, over graphql-transport-ws.")
class Subscription:
    room_events = _field(
        Service.follow_room,
        costs.EVENT,
        returns=graphql_type(get_args(_returned(Service.follow_room))[0]),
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
