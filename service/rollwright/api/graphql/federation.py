"""The two fields that an Apollo Federation gateway calls."""

from typing import Annotated, Any

from rollwright import limits
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded
from rollwright.play.service import Service
from rollwright.play.session_log import Session
from rollwright.rules.system import GameSystem


async def entities(
    self: Service, representations: Annotated[list[Any], "Each has a `__typename` and an `id`."]
) -> list[GameSystem | Session | RollwrightError]:
    """For gateways: game systems and sessions by id."""
    if len(representations) > limits.ENTITIES:
        raise limit_exceeded(f"Ask for at most {limits.ENTITIES} entities at once.")
    found: list[GameSystem | Session | RollwrightError] = []
    for representation in representations:
        try:
            found.append(await _entity(self, representation))
        except RollwrightError as error:
            if error.code is Code.STORE_UNAVAILABLE:
                raise
            found.append(error)
    return found


async def _entity(service: Service, representation: Any) -> GameSystem | Session:
    match representation:
        case {"__typename": "GameSystem", "id": str(system_id)}:
            return service.system(system_id)
        case {"__typename": "Session", "id": str(session_id)}:
            return await service.sessions.session(session_id)
    raise invalid_input("An entity is a GameSystem or a Session, with its id as a string.")
