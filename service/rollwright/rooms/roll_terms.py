"""What a seat asks to roll in play, with its numbers filled in."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Annotated
from unicodedata import normalize

import msgspec

from rollwright import limits
from rollwright.characters.actors import Actor, actor_of
from rollwright.characters.check_inputs import CheckValueInput
from rollwright.characters.check_plans import CheckPlan, Record
from rollwright.characters.checks import plan_check, roll_plan
from rollwright.dice import parse_typed
from rollwright.errors import invalid_input
from rollwright.rooms.drafts import Draft, draft_character, due_draws
from rollwright.rooms.events import (
    CheckRolled,
    DiceRolled,
    Draw,
    RollEvent,
    ValuesRolled,
    canonical,
)
from rollwright.rooms.moves import check_has_character, conflict
from rollwright.rooms.room import Seat
from rollwright.shapes import Id, Input, published
from rollwright.text import clean_text


class RollTermsInput(Input, frozen=True):
    """What to roll: one of `formula`, `check` and `values`."""

    formula: Annotated[str | None, "A formula. Its names are those of the seat's character."] = None
    check: Annotated[Id | None, "One of the game's `checks`."] = None
    inputs: Annotated[list[CheckValueInput] | None, "What the check asks for."] = None
    values: Annotated[
        list[Id] | None, "Values and choices of the seat's session; if empty, all that are due."
    ] = None


class RoomRollInput(RollTermsInput, frozen=True, kw_only=True):
    """A roll in a room: one of `formula`, `check` and `values`."""

    commitment: Annotated[str, "The seat's, as the caller last saw it."]
    entropy: Annotated[str, "The player's own random text, new for each roll."]
    label: Annotated[str | None, "What it is for. By default the formula's caption."] = None
    digest: Annotated[str | None, "From `previewRoll`. Other numbers are then a CONFLICT."] = None


class RollTerms(Record, frozen=True):
    """What a roll would record, before any dice."""

    formula: Annotated[str | None, "For a formula."] = None
    check: Annotated[CheckPlan | None, "For a check."] = None
    draws: Annotated[Sequence[Draw] | None, "For values: those that are due."] = None

    @published
    def digest(self) -> str:
        """The hex SHA-256 of the other fields, written as an event is."""
        return sha256(canonical(self)).hexdigest()


def _actor(seat: Seat) -> Actor:
    check_has_character(seat.state)
    return actor_of(seat.state.character(seat.rules, seat.game, in_play=True))


def roll_terms(seat: Seat, draft: Draft | None, asked: RollTermsInput) -> RollTerms:
    if [asked.formula, asked.check, asked.values].count(None) != 2:
        raise invalid_input("Give one of formula, check and values.")
    if asked.inputs and asked.check is None:
        raise invalid_input("Only a check takes inputs.")
    if asked.formula is not None:
        formula = parse_typed(asked.formula)
        terms = RollTerms((_actor(seat).bound(formula) if formula.names else formula).text)
    elif asked.check is not None:
        actor = _actor(seat)
        plan = plan_check(actor, actor.game.check_named[asked.check], asked.inputs or ())
        roll_plan(plan, "trial")  # Odds that are too costly must show before the real dice do.
        terms = RollTerms(check=plan)
    else:
        character = draft_character(seat, draft)
        terms = RollTerms(draws=due_draws(character.state, asked.values or ()) if character else ())
    # A room's texts are all NFC, so that a verifier can undo what an editor did to a transcript.
    return msgspec.json.decode(normalize("NFC", canonical(terms).decode()), type=RollTerms)


def clean_entropy(typed: str | None) -> str:
    return clean_text(typed or "", "entropy", limits.SEED_LENGTH)


def asked_roll(seat: Seat, draft: Draft | None, asked: RoomRollInput) -> RollEvent:
    """The event to roll, before its dice are drawn."""
    terms, entropy = roll_terms(seat, draft, asked), clean_entropy(asked.entropy)
    if asked.digest is not None and asked.digest.strip().lower() != terms.digest:
        message = (
            "This roll has other numbers than you sent, so nothing was rolled. Preview it again."
        )
        raise conflict(message, digest=terms.digest)
    typed = asked.label or (asked.formula and parse_typed(asked.formula).caption)
    label = clean_text(typed or "", "label", limits.TEXT_LENGTH) or None
    if terms.formula is not None:
        return DiceRolled(seat.number, terms.formula, label, entropy=entropy)
    if terms.check is not None:
        return CheckRolled(seat.number, terms.check, label, entropy=entropy)
    return ValuesRolled(seat.number, tuple(terms.draws or ()), label, entropy=entropy)
