"""A room, its seats and their rolls, as callers see them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from rollwright.characters.character import Character, make_character
from rollwright.characters.checks import CheckResult, roll_plan
from rollwright.characters.score_steps import is_low_set
from rollwright.dice import Roll
from rollwright.meter import spend
from rollwright.rooms.events import CheckRolled, DiceRolled, RollEvent, RoomRules
from rollwright.rooms.rolling import formula_roll
from rollwright.rooms.state import SeatState
from rollwright.rooms.transcripts import RoomEvent, shown
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Value, published


class Seat(Value, frozen=True):
    """One player's place in a room."""

    id: Annotated[Id, "Unique in the whole service."]
    number: Annotated[int, "From 1."]
    name: Annotated[str, "Its name now."]
    commitment: Annotated[str | None, "Binds its next roll. Null in a room of format 1."]
    roll_count: Annotated[int, "How many rolls it has made, of any kind."]
    former_names: Annotated[Sequence[str], "Oldest first. No other seat may take one."]
    is_retired: Annotated[bool, "Whether the host has retired it. Its rolls stay in the chain."]
    replaced_tickets: Annotated[int, "How often the host has replaced its ticket."]
    reroll_allowed: Annotated[bool, "Whether the host has granted the re-roll."]
    changes_allowed: Annotated[bool, "Whether the host lets its next hand-in differ freely."]
    is_submitted: Annotated[bool, "Whether `character` was handed in by the player."]
    game: GameSystem
    rules: RoomRules
    state: SeatState

    @published
    def session(self) -> Id | None:
        """The session of its unfinished character, whose `editKey` is its ticket.

        Null in a room of format 1.
        """
        return self.id if self.rules.format else None

    @published
    def entropy(self) -> str | None:
        """What the player mixed into its latest set; null until it rolls one."""
        return self.state.sets[-1].entropy if self.state.sets else None

    @published
    def character(self) -> Character | None:
        """The character handed in, or else the latest set, with its changes in play."""
        state = self.state
        return state.character(self.rules, self.game, in_play=True) if state.has_character else None

    @published
    def attempts(self) -> Sequence[Character]:
        """Each set as it was rolled: the first, and the re-roll if it was taken."""
        origins = (self.state.origin(self.rules, at) for at in range(len(self.state.sets)))
        return [make_character(self.game, origin) for origin in origins]

    @published
    def reroll_suggested(self) -> bool:
        """Whether the host could grant the re-roll, and the pack suggests it for this set."""
        if len(self.state.sets) != 1 or self.reroll_allowed or not self.rules.has_reroll:
            return False
        return is_low_set(self.attempts[0].state)

    @published
    def needs_grant(self) -> bool:
        """Whether it has made a check, so that other scores or choices need `allowChanges`."""
        return self.state.has_checked and not self.changes_allowed


def seat_of(rules: RoomRules, game: GameSystem, state: SeatState) -> Seat:
    return Seat(
        f"{rules.room}:{state.number}",
        state.number,
        state.name,
        state.commitment,
        state.rolls,
        state.former_names,
        state.is_retired,
        state.replaced_tickets,
        state.reroll_allowed,
        state.changes_allowed,
        state.is_submitted,
        game,
        rules,
        state,
    )


class Room(Value, frozen=True):
    """A table at which each roll is made against a secret that was fixed beforehand."""

    id: Annotated[Id, "Unguessable; it lets its holder watch."]
    format: Annotated[int, "Of its events: 2, or 1 for a room that only makes characters."]
    commitment: Annotated[str, "The hash of the secret, published before any roll."]
    rules: Annotated[RoomRules, "What was fixed when it opened."]
    seats: Annotated[Sequence[Seat], "In order, retired ones too."]
    head: Annotated[str, "The latest event's hash. Keep it to detect a later rewrite."]
    cursor: Annotated[int, "The latest event's number, from which to follow the feed."]
    expires_at: Annotated[datetime, "When it is forgotten, unless it is written to again."]
    is_door_open: Annotated[bool, "Whether the invite lets its holder join."]
    is_closed: Annotated[bool, "Whether rolling has ended."]
    secret: Annotated[str | None, "Null until the reveal."]


class RoomRoll(Value, frozen=True):
    """A roll in a room, with all that proves it."""

    number: Annotated[int, "Its number among the seat's rolls, from 0."]
    secret: Annotated[str, "Its own secret, whose hash is the commitment that it was made against."]
    seed: Annotated[str, "From that secret and the player's entropy."]
    next_commitment: Annotated[str, "Binds the seat's next roll."]
    stored: RollEvent

    @published
    def roll(self) -> Roll | None:
        """For a formula, unless the roll is void."""
        event = self.stored
        if not isinstance(event, DiceRolled) or not event.faces:
            return None
        spend(len(event.faces[0]))
        return formula_roll(event)

    @published
    def check(self) -> CheckResult | None:
        """For a check, unless the roll is void."""
        event = self.stored
        if not isinstance(event, CheckRolled) or event.is_void:
            return None
        return roll_plan(event.check, event.seed)

    @published
    def event(self) -> RoomEvent:
        """As it stands in the chain."""
        return shown(self.stored)


def room_roll(event: RollEvent) -> RoomRoll:
    assert event.roll is not None and event.secret and event.next_commitment
    return RoomRoll(event.roll, event.secret, event.seed, event.next_commitment, event)
