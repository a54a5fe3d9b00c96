"""A room and its seats, as its events leave them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from msgspec.structs import replace

from rollwright.characters.character import Character, make_character
from rollwright.characters.origin import Origin, SeatClaim
from rollwright.characters.receipts import read_receipt
from rollwright.characters.score_steps import is_low_set
from rollwright.errors import invalid_input
from rollwright.rooms.events import RoomEvent, RoomEventKind, RoomRules
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Value, published


def rolled_origin(rules: RoomRules, event: RoomEvent) -> Origin:
    set_rules = next(method.rules for method in rules.methods if method.key == event.method)
    return Origin(
        rules.system,
        rules.revision,
        tuple(rules.attributes),
        event.method or "",
        tuple(rules.options),
        set_rules,
        event.seed,
        SeatClaim(rules.room, event.seat or 0, event.attempt or 0),
    )


class Seat(Value, frozen=True):
    """One player's place in a room."""

    id: Annotated[Id, "Unique in the whole service."]
    number: Annotated[int, "From 1."]
    name: Annotated[str, "The name that the host gave it."]
    game: GameSystem
    rules: RoomRules
    entropy: Annotated[str | None, "What the player mixed in; null until the roll."] = None
    reroll_allowed: Annotated[bool, "Whether the host has granted the re-roll."] = False
    rolled: tuple[RoomEvent, ...] = ()
    submission: str | None = None
    submissions: int = 0

    @published
    def character(self) -> Character | None:
        """The character handed in, or else the latest roll."""
        if self.submission is not None:
            return make_character(self.game, *read_receipt(self.submission))
        return self._as_rolled(self.rolled[-1]) if self.rolled else None

    @published
    def attempts(self) -> Sequence[Character]:
        """Each set as it was rolled: the first, and the re-roll if it was taken."""
        return [self._as_rolled(event) for event in self.rolled]

    @published
    def is_submitted(self) -> bool:
        """Whether `character` was handed in by the player."""
        return self.submission is not None

    @published
    def reroll_suggested(self) -> bool:
        """Whether the host could grant the re-roll, and the pack suggests it for this set."""
        if len(self.rolled) != 1 or self.reroll_allowed or not self.rules.has_reroll:
            return False
        return is_low_set(self._as_rolled(self.rolled[0]).state)

    def _as_rolled(self, event: RoomEvent) -> Character:
        return make_character(self.game, rolled_origin(self.rules, event))

    def after(self, event: RoomEvent) -> "Seat":
        if event.kind is RoomEventKind.ROLLED:
            rolled = (*self.rolled, event)
            return replace(self, rolled=rolled, entropy=event.entropy, submission=None)
        if event.kind is RoomEventKind.SUBMITTED:
            return replace(self, submission=event.receipt, submissions=self.submissions + 1)
        return replace(self, reroll_allowed=True)


class Room(Value, frozen=True):
    """A table at which each seat rolls once, against a secret that was fixed beforehand."""

    id: Annotated[Id, "Unguessable; it lets its holder watch."]
    commitment: Annotated[str, "The hash of the secret, published before any roll."]
    rules: Annotated[RoomRules, "What was fixed when it opened."]
    seats: Annotated[Sequence[Seat], "In order."]
    head: Annotated[str, "The latest event's hash. Keep it to detect a later rewrite."]
    cursor: Annotated[int, "The latest event's number, from which to follow the feed."]
    expires_at: Annotated[datetime, "When it is forgotten, unless it is written to again."]
    is_closed: Annotated[bool, "Whether rolling has ended."] = False
    secret: Annotated[str | None, "Null until the reveal."] = None

    def seat(self, number: int | None) -> Seat:
        if number is None or not 1 <= number <= len(self.seats):
            raise invalid_input(f"The room's seats are numbered 1 to {len(self.seats)}.")
        return self.seats[number - 1]

    def after(self, event: RoomEvent) -> "Room":
        seats = self.seats
        if event.seat is not None:
            seats = list(seats)
            seats[event.seat - 1] = self.seat(event.seat).after(event)
        return replace(
            self,
            seats=seats,
            head=event.hash,
            cursor=event.number,
            is_closed=self.is_closed or event.kind is RoomEventKind.CLOSED,
            secret=self.secret or event.secret,
        )


def opened_room(game: GameSystem, rules: RoomRules, head: str, expires_at: datetime) -> Room:
    seats = [
        Seat(f"{rules.room}:{number}", number, name, game, rules)
        for number, name in enumerate(rules.seats, 1)
    ]
    return Room(rules.room, rules.commitment, rules, seats, head, 1, expires_at)
