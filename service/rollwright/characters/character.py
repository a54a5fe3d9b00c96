"""A character: a pure function of an origin and its steps."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from rollwright import limits
from rollwright.characters.history import HistoryEntry, history, origin_departures, step_departures
from rollwright.characters.method_odds import share_at_or_below
from rollwright.characters.methods import house_rule, points_spent
from rollwright.characters.origin import Origin, Progress, SeatClaim, begin
from rollwright.characters.receipts import AnyStep, Steps, damaged, read_receipt, write_receipt
from rollwright.characters.score_steps import Reroll
from rollwright.dice import Roll, fraction_text
from rollwright.errors import limit_exceeded, rule_violation
from rollwright.meter import spend
from rollwright.rules.attributes import AttributeScore
from rollwright.rules.catalog import Catalog, system_or_stand_in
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


class Character(Value, frozen=True):
    """A character, as its receipt rebuilds it."""

    system: Annotated[Id, "The game's id."]
    seed: Annotated[str | None, "The normalised seed. Null for a bought character."]
    rolls: Annotated[Sequence[Roll], "The current set, in the order rolled; empty if bought."]
    progress: Progress
    steps: Steps

    @published
    def receipt(self) -> str:
        """URL-safe text from which any server rebuilds this character, with no store."""
        return write_receipt(self.progress.origin, self.steps)

    @published
    def sheet(self) -> Sheet:
        """Scores, modifiers and derived values by today's pack."""
        progress = self.progress
        game = progress.game
        has_same_attributes = progress.origin.attributes == game.attribute_keys
        whole = has_same_attributes and game.whole_sheet(progress.current, progress.bases)
        return whole or _sheet_under_edited_pack(progress)

    @published
    def departures(self) -> Sequence[str]:
        """Where it departs from today's pack: a house rule, an edited pack, a forged step."""
        progress = self.progress
        departures = list(origin_departures(progress))
        if self.steps and progress.game.attributes:
            departures += step_departures(progress.game, progress.origin, self.steps)
        return departures

    @published
    def method(self) -> Id:
        """The key of the method that gave its scores."""
        return self.progress.origin.method

    @published
    def options(self) -> Sequence[Id]:
        """The options that are on."""
        return self.progress.origin.options

    @published
    def house_rule(self) -> str | None:
        """Its house formula or budget, if any. Show this wherever the character is shown."""
        origin = self.progress.origin
        method = self.progress.game.method_named.get(origin.method)
        return house_rule(method, origin.formula, origin.budget) if method else None

    @published
    def seat(self) -> SeatClaim | None:
        """The room roll that it says it came from."""
        return self.progress.origin.seat

    @published
    def unspent_points(self) -> int | None:
        """For a point-buy: the points left over."""
        origin = self.progress.origin
        method = self.progress.game.method_named.get(origin.method)
        if origin.budget is None or not method:
            return None
        return max(-limits.TOTAL, origin.budget - points_spent(method, origin.bought or ()))

    @published
    def total(self) -> int:
        """The sum of its scores before bonuses and drops."""
        return sum(self.progress.assigned)

    @property
    def _share_no_better(self) -> Fraction | None:
        formula = self.progress.origin.formula
        return share_at_or_below(formula, len(self.rolls), self.total) if formula else None

    @published
    def percentile(self) -> float | None:
        """The percentage of sets rolled this way whose total is no higher.

        Null for a bought character, and for a formula whose odds are too costly.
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
        return not any(Reroll().violations(self.progress))

    @published
    def reroll_suggested(self) -> bool:
        """Whether the pack suggests the general re-roll for this set. The GM decides."""
        progress = self.progress
        rule, seat = progress.game.reroll, progress.origin.seat
        if not rule or rule.suggested_below_average is None:
            return False
        is_first_set = not progress.rerolls and not (seat and seat.attempt)
        is_low = self.total < rule.suggested_below_average * len(self.rolls)
        return is_first_set and bool(self.rolls) and is_low

    @published
    def details(self) -> Sequence[Detail]:
        """What the player has written down, such as a name."""
        written = self.progress.details
        names = {rule.key: rule.name for rule in self.progress.game.details}
        return [
            Detail(key, names.get(key, key), written[key])
            for key in {**names, **written}
            if key in written
        ]

    @published
    def skills(self) -> Sequence[Skill]:
        """The skills that the player has chosen."""
        rule = self.progress.game.skills
        names = {known.level: known.name for known in rule.levels} if rule else {}
        return [Skill(name, level, names.get(level)) for name, level in self.progress.skills]

    @published
    def missing(self) -> Sequence[Id]:
        """What it still needs to be finished: keys of details, and `skills`."""
        progress = self.progress
        missing = [
            rule.key
            for rule in progress.game.details
            if rule.required and len(progress.details.get(rule.key, ())) < rule.count
        ]
        return [*missing, "skills"] if progress.game.skills and not progress.skills else missing

    @published
    def notes(self) -> Sequence[str]:
        """Rulings that bear on this character in particular."""
        progress = self.progress
        rule, advised = progress.game.skills, progress.game.advised_skill_total
        if not rule or advised is None or not progress.skills:
            return []
        scores = progress.derivation_inputs()
        total = advised[advised.inputs(scores)]
        spent = sum(level for _, level in progress.skills)
        return [rule.advice] if total and spent > total.exact else []

    @published
    def history(self) -> Sequence[HistoryEntry]:
        """How it got its scores, and every step since."""
        progress = self.progress
        start = begin(progress.game, progress.origin) if self.steps else progress
        return list(history(start, self.steps))

    def after(self, step: AnyStep) -> "Character":
        """This character one step on, if the rules allow the step."""
        if violations := list(step.violations(self.progress)):
            raise rule_violation(violations)
        steps = (*self.steps, step)
        too_long = len(write_receipt(self.progress.origin, steps)) > limits.RECEIPT_LENGTH
        if too_long or len(steps) >= limits.LOG_ENTRIES or not step.fits(self.progress):
            raise limit_exceeded(
                f"A character has at most {limits.LOG_ENTRIES:,} history entries, in a receipt"
                f" of at most {limits.RECEIPT_LENGTH:,} characters. This one is full."
            )
        progress = step.applied(self.progress)
        return Character(self.system, self.seed, progress.rolls, progress, steps)


def _sheet_under_edited_pack(progress: Progress) -> Sheet:
    """A score that today's tables lack is shown without modifiers."""
    game = progress.game
    rows = []
    for key, score in zip(progress.origin.attributes, progress.current, strict=True):
        attribute = game.attribute_named.get(key)
        row = attribute.rows.get(score) if attribute else None
        rows.append(row or AttributeScore(key, score, None, (), is_shared=False))
    derived = game.derive(progress.derivation_inputs())
    return Sheet(rows, derived, progress.bases)


def make_character(game: GameSystem, origin: Origin, steps: Steps = ()) -> Character:
    """Applies the steps as recorded, whatever today's pack thinks of them."""
    progress = begin(game, origin)
    for step in steps:
        spend(4)
        if not step.fits(progress):
            raise damaged()
        progress = step.applied(progress)
    return Character(origin.system, origin.seed, progress.rolls, progress, steps)


def replay(catalog: Catalog, receipt: str) -> Character:
    origin, steps = read_receipt(receipt)
    return make_character(system_or_stand_in(catalog, origin.system), origin, steps)
