"""A check's named outcomes, such as a miss, a partial hit and a hit."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Annotated

from rollwright import limits
from rollwright.characters.check_inputs import Situation
from rollwright.characters.check_plans import OutcomePlan
from rollwright.dice import Distribution, Formula, fraction_text, parse, parse_condition
from rollwright.errors import invalid_input, limit_exceeded
from rollwright.meter import spend
from rollwright.rules.check_format import NATURAL, TOTAL, Band, Stage
from rollwright.rules.names import Operand, operand
from rollwright.shapes import Id, Value, published

_POSITIONS = {NATURAL: 0, TOTAL: 1}


class OutcomeChance(Value, frozen=True):
    """How likely one named outcome is."""

    key: Annotated[Id, "The outcome's key."]
    name: Annotated[str, "The name to show."]
    success: Annotated[bool, "Whether it counts as a success."]
    exact: Fraction

    @published
    def chance(self) -> float:
        """Its probability, from 0 to 1."""
        return float(self.exact)

    @published
    def fraction(self) -> str:
        """The same exactly, in lowest terms."""
        return fraction_text(self.exact)


def bound_conditions(stage: Stage, situation: Situation) -> list[Formula]:
    """Those of a stage's outcomes, with every name filled in but those of the dice."""

    def look_up(name: str) -> Operand:
        return parse(f"@{name}") if name in _POSITIONS else operand(situation.look_up(name))

    return [parse_condition(band.when).bind(look_up) for band in stage.outcomes if band.when]


def natural_condition(text: str) -> Formula:
    """Reads back one of `bound_conditions`."""
    condition = parse_condition(text)
    if not set(condition.names) <= _POSITIONS.keys():
        raise invalid_input("An outcome's condition may name only the roll.")
    return condition


class Bands:
    """A stage's outcomes, and the condition of each but the last."""

    def __init__(self, outcomes: Sequence[Band | OutcomePlan], conditions: list[Formula]) -> None:
        self._outcomes = outcomes
        self.conditions = conditions
        self._tests = [
            (band, condition.evaluator(_POSITIONS))
            for band, condition in zip(outcomes, conditions, strict=False)
        ]
        self._chances: list[OutcomeChance] = []

    def band(self, natural: int, total: int) -> Band | OutcomePlan:
        rolled = natural, total
        return next((band for band, holds in self._tests if holds(rolled)), self._outcomes[-1])

    def chances(
        self, naturals: Distribution, added: Distribution, bounded: Callable[[int], int]
    ) -> list[OutcomeChance]:
        if not self._chances:
            cost = len(naturals.weights) * len(added.weights) * len(self._outcomes)
            if cost > limits.SET_ODDS_COST:
                raise limit_exceeded("These dice have too many totals for named outcomes.")
            spend(cost)
            weights: Counter[str] = Counter()
            for natural, weight in naturals.weights.items():
                for more, more_weight in added.weights.items():
                    weights[self.band(natural, bounded(natural + more)).key] += weight * more_weight
            ways = naturals.denominator * added.denominator
            self._chances = [
                OutcomeChance(band.key, band.name, band.success, Fraction(weights[band.key], ways))
                for band in self._outcomes
            ]
        return self._chances
