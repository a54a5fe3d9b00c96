"""The two fields that an Apollo Federation gateway calls."""

import asyncio
from typing import Annotated, Any

from msgspec.msgpack import encode

from rollwright import limits
from rollwright.callers import holding
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded
from rollwright.memory import Charge
from rollwright.play.service import Service
from rollwright.play.session_log import Session
from rollwright.rules.system import GameSystem
from rollwright.text import quoted

_READ_TOGETHER = 16
_SESSION_BYTES = 3_000
_DECODED_PER_STORED_BYTE = 10
_Key = tuple[str, str] | None
_Entity = GameSystem | Session | RollwrightError


async def entities(
    self: Service, representations: Annotated[list[Any], "Each has a `__typename` and an `id`."]
) -> list[GameSystem | Session | RollwrightError]:
    """For gateways: game systems and sessions by id."""
    wanted = [_key_of(each) for each in representations[: limits.ENTITIES]]
    read: dict[_Key, _Entity] = {}
    found: list[_Entity] = []
    step_bytes = 0

    async def read_one(key: _Key) -> None:
        nonlocal step_bytes
        entity = read[key] = await _entity(self, key)
        if isinstance(entity, Session):
            step_bytes += len(encode(entity.character.steps))
        charge.resize(_SESSION_BYTES * len(read) + _DECODED_PER_STORED_BYTE * step_bytes)

    with holding(charge := Charge(0)):
        while len(found) < len(wanted) and step_bytes < limits.ENTITY_STEP_BYTES:
            group = wanted[len(found) : len(found) + _READ_TOGETHER]
            await asyncio.gather(*map(read_one, set(group) - read.keys()))
            found += map(read.__getitem__, group)
    # A gateway cannot split its list, so those past a limit fail alone.
    too_many = limit_exceeded(f"Only the first {len(found):,} entities fit in one request.")
    return found + [too_many] * (len(representations) - len(found))


def _key_of(representation: Any) -> _Key:
    match representation:
        case {"__typename": str(type_name), "id": str(entity_id)}:
            return type_name, entity_id
    return None


async def _entity(service: Service, key: _Key) -> _Entity:
    match key:
        case "GameSystem", system_id:
            # A key is exact, unlike a name that somebody types.
            return service.catalog.get(system_id) or RollwrightError(
                Code.UNKNOWN_SYSTEM, f"There is no game system with the id {quoted(system_id)}."
            )
        case "Session", session_id:
            try:
                return await service.sessions.session(session_id)
            except RollwrightError as error:
                if error.code is Code.STORE_UNAVAILABLE:
                    raise
                return RollwrightError(error.code, error.message, **error.details)
    return invalid_input("An entity is a GameSystem or a Session, with its id as a string.")
