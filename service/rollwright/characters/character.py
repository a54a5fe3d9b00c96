"""A character: a pure function of an origin and its steps."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any

from rollwright import limits
from rollwright.characters.choice_views import (
    Choice,
    HeldList,
    RolledValue,
    held_lists,
    made_choices,
    rolled_values,
)
from rollwright.characters.edits import Edit, amended, can_undo
from rollwright.characters.history import (
    HistoryEntry,
    granted_reroll,
    history,
    origin_departures,
    step_departures,
)
from rollwright.characters.methods import house_rule, points_spent
from rollwright.characters.origin import Origin, SeatClaim
from rollwright.characters.receipts import (
    Steps,
    damaged,
    fits_a_receipt,
    read_receipt,
    write_receipt,
)
from rollwright.characters.review import Review
from rollwright.characters.score_steps import RerollScores, allowed_swaps, can_arrange, is_low_set
from rollwright.characters.state import State, begin
from rollwright.dice import Roll, fraction_text
from rollwright.errors import limit_exceeded, rule_violation
from rollwright.meter import spend
from rollwright.rules.attributes import AttributeScore
from rollwright.rules.catalog import Catalog, system_or_stand_in
from rollwright.rules.set_odds import totals_of
from rollwright.rules.sets import SetRules
from rollwright.rules.sheets import Sheet
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Value, published


class Detail(Value, frozen=True):
    """Something that the player wrote down."""

    key: Annotated[Id, "The detail's key."]
    name: Annotated[str, "The detail's name."]
    values: Annotated[Sequence[str], "The player's text."]


class Skill(Value, frozen=True):
    """A skill that the player chose."""

    name: Annotated[str, "The player's text."]
    level: Annotated[int, "What it adds to a check."]
    level_name: Annotated[str | None, "The game's word for that level."]


class Character(Value, frozen=True, dict=True):
    """A character, as its receipt rebuilds it."""

    system: Annotated[Id, "The game's id."]
    seed: Annotated[str | None, "The normalised seed. Null for a bought character."]
    rolls: Annotated[Sequence[Roll], "The current set, in the order rolled; empty if bought."]
    state: State
    steps: Steps

    @cached_property
    def review(self) -> Review:
        return Review(self.state)

    @published
    def receipt(self) -> str:
        """URL-safe text from which any server rebuilds this character, with no store."""
        return write_receipt(self.state.origin, self.steps)

    @published
    def sheet(self) -> Sheet:
        """Scores, modifiers and derived values by today's pack."""
        state = self.state
        game, origin, current = state.game, state.origin, state.current
        rows: list[Any] = list(map(dict.get, game.rows, current))
        if current is state.bases and origin.attributes == game.attribute_keys and all(rows):
            inputs = (*current, *current, origin.options)
        else:
            rows, inputs = list(_rows_by_key(state)), state.inputs(current, state.bases)
        scope = self.review.scope if state.picks or state.values else None
        return game.sheets.sheet(rows, inputs, state.bases, state.assigned, scope)

    @published
    def departures(self) -> Sequence[str]:
        """Its house rules, and all that today's pack would refuse or give otherwise."""
        return [*origin_departures(self.state), *step_departures(self.state, self.steps)]

    @published
    def method(self) -> Id:
        """The key of the method that gave its scores."""
        return self.state.origin.method

    @published
    def options(self) -> Sequence[Id]:
        """The options that are on."""
        return self.state.origin.options

    @published
    def set_rules(self) -> SetRules | None:
        """How its set was rolled. Null for a bought character."""
        return self.state.origin.rules

    @published
    def discarded_rolls(self) -> Sequence[Roll]:
        """Totals that were dropped, and whole sets that missed their total, in the order rolled."""
        return self.state.rolled.discarded

    @published
    def house_rule(self) -> str | None:
        """Its house dice, budget or re-roll, if any. Show this wherever the character is shown."""
        state = self.state
        method, origin = state.method, state.origin
        if not method:
            return None
        rules = house_rule(state.game, method, origin.rules, origin.budget), granted_reroll(state)
        return " ".join(filter(None, rules)) or None

    @published
    def seat(self) -> SeatClaim | None:
        """The room roll that it says it came from."""
        return self.state.origin.seat

    @published
    def unspent_points(self) -> int | None:
        """For a point-buy: the points left over."""
        origin, method = self.state.origin, self.state.method
        if origin.budget is None or not method:
            return None
        return max(-limits.TOTAL, origin.budget - points_spent(method, origin.bought or ()))

    @published
    def total(self) -> int:
        """The sum of its scores before adjustments, bonuses and drops."""
        return sum(self.state.assigned)

    @property
    def _share_no_better(self) -> Fraction | None:
        origin = self.state.origin
        totals = origin.rules and totals_of(origin.rules, origin.attributes)
        return totals.at_or_below.get(self.total) if totals else None

    @published
    def percentile(self) -> float | None:
        """The percentage of sets rolled this way whose total is no higher.

        Null for a bought character, and for dice whose odds are too costly.
        """
        share = self._share_no_better
        return None if share is None else 100 * share.numerator / share.denominator

    @published
    def percentile_fraction(self) -> str | None:
        """The same share exactly, as a fraction of 1."""
        share = self._share_no_better
        return None if share is None else fraction_text(share)

    @published
    def can_reroll(self) -> bool:
        """Whether `rerollScores` would be allowed."""
        return not any(RerollScores().violations(self.state))

    @published
    def reroll_refusal(self) -> str | None:
        """Why `rerollScores` would be refused, in a game that has the re-roll."""
        reasons = RerollScores().violations(self.state) if self.state.game.reroll else ()
        return " ".join(reasons) or None

    @published
    def reroll_suggested(self) -> bool:
        """Whether the re-roll is allowed, and the pack suggests it. The GM decides."""
        return is_low_set(self.state) and self.can_reroll

    @published
    def can_arrange(self) -> bool:
        """Whether `arrangeScores` is allowed."""
        return can_arrange(self.state)

    @published
    def swaps(self) -> int | None:
        """How many pairs of its first scores may be swapped; null if any order is allowed."""
        return allowed_swaps(self.state)

    @published
    def can_undo(self) -> bool:
        """Whether `undoStep` has a decision to take back."""
        return can_undo(self.steps)

    @published
    def choices(self) -> Sequence[Choice]:
        """The choices made so far. `choiceMenus` tells what is on offer."""
        return [*made_choices(self.state)]

    @published
    def lists(self) -> Sequence[HeldList]:
        """What it has of each of the game's lists, such as skills or gear."""
        return [*held_lists(self.state, self.review.held)] if self.state.picks else ()

    @published
    def rolled_values(self) -> Sequence[RolledValue]:
        """The dice behind values such as hit points and gold."""
        return [*rolled_values(self.state)]

    @published
    def details(self) -> Sequence[Detail]:
        """What the player has written down, such as a name."""
        written = self.state.details
        names = {rule.key: rule.name for rule in self.state.game.details}
        keys = [key for key in names if key in written] + sorted(written.keys() - names.keys())
        return [Detail(key, names.get(key, key), written[key]) for key in keys]

    @published
    def skills(self) -> Sequence[Skill]:
        """The skills that the player has named, in a game whose skills are free text."""
        rule = self.state.game.skills
        names = {known.level: known.name for known in rule.levels} if rule else {}
        return [Skill(name, level, names.get(level)) for name, level in self.state.skills]

    @published
    def missing(self) -> Sequence[Id]:
        """What it still needs to be finished: keys of the game's `parts`."""
        state = self.state
        game = state.game
        missing = [*self.review.missing] if game.decision_named else []
        for rule in game.details:
            if rule.required and len(state.details.get(rule.key, ())) < rule.count:
                missing.append(rule.key)
        return [*missing, game.skills.key] if game.skills and not state.skills else missing

    @published
    def notes(self) -> Sequence[str]:
        """Rulings and remarks that bear on this character in particular."""
        return [*dict.fromkeys(filter(None, self._notes()))]

    def _notes(self) -> Iterator[str | None]:
        state = self.state
        game, revision = state.game, state.origin.revision
        if game.attributes and revision != game.revision:
            yield f"Made with revision {revision} of the pack, which is now at {game.revision}."
        for key, options in self.review.held.items() if state.picks else ():
            if key in state.picks and options and (choice := game.choice_named.get(key)):
                yield choice.note
            yield from (option.note for option in options)
        for note in game.notes:
            yield self.review.scope.value_of(note)
        if game.skills and game.advised_skill_total and state.skills:
            advised = self.review.scope.value_of(game.advised_skill_total)
            if advised is not None and sum(level for _, level in state.skills) > advised:
                yield game.skills.advice

    @published
    def history(self) -> Sequence[HistoryEntry]:
        """How it got its scores, and every step since that still stands."""
        return list(history(self.state, self.steps))

    def after(self, edit: Edit) -> Character:
        """This character one edit on, if the rules allow it."""
        state, steps = self.state, amended(self.steps, edit)
        if edit.undo:
            return make_character(state.game, state.origin, steps)
        fits = len(steps) < limits.STEPS
        for step in edit.steps:
            if violations := list(step.violations(state)):
                raise rule_violation(violations)
            fits = fits and step.fits(state)
            state = step.applied(state) if fits else state
        if not fits or not fits_a_receipt(state.origin, steps):
            raise limit_exceeded(
                f"A character has at most {limits.STEPS:,} history entries, in a receipt"
                f" of at most {limits.RECEIPT_LENGTH:,} characters. This one is full."
            )
        return Character(self.system, self.seed, state.rolled.kept, state, steps)


def _rows_by_key(state: State) -> Iterator[AttributeScore]:
    """A score that today's tables lack is shown without modifiers."""
    for key, score in zip(state.origin.attributes, state.current, strict=True):
        attribute = state.game.attribute_named.get(key)
        row = attribute.rows.get(score) if attribute else None
        yield row or AttributeScore(key, score, None, ())


def make_character(game: GameSystem, origin: Origin, steps: Steps = ()) -> Character:
    """Applies the steps as recorded, whatever today's pack thinks of them."""
    state = begin(game, origin)
    for step in steps:
        spend(6)
        if not step.fits(state):
            raise damaged()
        state = step.applied(state)
    return Character(origin.system, origin.seed, state.rolled.kept, state, steps)


def replay(catalog: Catalog, receipt: str) -> Character:
    origin, steps = read_receipt(receipt)
    return make_character(system_or_stand_in(catalog, origin.system), origin, steps)
