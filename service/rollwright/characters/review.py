"""Reads a character's choices against today's pack: what it holds, lacks, and should not have."""

from collections.abc import Iterator

from rollwright.characters.drawing import choice_rolls, follows_the_dice, value_roll
from rollwright.characters.state import Pick, RolledTotal, State
from rollwright.characters.walk import Walk, options_of
from rollwright.dice import parse
from rollwright.rules.choices import ChoiceRule, Decision, RolledValueRule
from rollwright.rules.scope import Scope
from rollwright.text import listed


class Review:
    """The result of walking all of a character's decisions."""

    def __init__(self, state: State) -> None:
        walk = Walk(state)
        self.missing = [each.key for each in walk.decisions() if _is_open(walk, each)]
        self.held = walk.held
        inputs = state.inputs(state.current, state.bases)
        self.scope: Scope = state.game.sheets.scope(inputs, walk.totals, walk.held)
        """With the scores as they are in play."""


def _is_open(walk: Walk, decision: Decision) -> bool:
    if isinstance(decision, RolledValueRule):
        return decision.key not in walk.state.values and walk.applies(decision)
    wanted = walk.wanted(decision)
    if wanted is None:
        return walk.applies(decision)
    return wanted > 0 and len(options_of(decision, walk.state.picks.get(decision.key))) < wanted


def choice_departures(state: State) -> Iterator[str]:
    """What today's rules would refuse, or give otherwise."""
    if not state.picks and not state.values:
        return
    game, walk = state.game, Walk(state)
    for decision in walk.decisions():
        if isinstance(decision, ChoiceRule):
            if pick := state.picks.get(decision.key):
                yield from _pick_departures(walk, decision, pick)
        elif value := state.values.get(decision.key):
            yield from _value_departures(walk, decision, value)
    for key in state.picks:
        if key not in game.choice_named:
            yield f"The pack has no choice {key}."
    for key in state.values:
        if not isinstance(game.decision_named.get(key), RolledValueRule):
            yield f"The pack has no rolled value {key}."
    yield from forged_dice(state)


def _pick_departures(walk: Walk, choice: ChoiceRule, pick: Pick) -> Iterator[str]:
    options, seed = options_of(choice, pick), walk.state.seed_for(choice.key, choice.roll or "")
    if len(options) < len(pick.options):
        lacking = (key for key in pick.options if key not in choice.option_named)
        yield f"{choice.name} has no option {listed(lacking)}."
        return
    yield from (violations := walk.judge(choice, options)[1])
    adjusts = pick.adjusts or choice.adjusts_scores
    if adjusts and _effect(walk, pick) != _effect(walk, walk.pick(choice, options)):
        yield f"{choice.name} adjusts the scores otherwise than the pack does."
    if walk.state.origin.rolls_in_room and pick.formula and seed and not violations:
        # The first options may have been picked before the rest were rolled.
        rests = (options[at:] for at in range(len(options)))
        if not any(follows_the_dice(choice, rest, walk.scope, seed) for rest in rests):
            yield f"{choice.name} is not what its dice give."
    if not choice.must_roll or violations:
        return
    if not (seed and follows_the_dice(choice, options, walk.scope, seed)):
        yield f"House rule: {choice.name} was picked, where the game rolls {choice.roll}."


def _effect(walk: Walk, pick: Pick | None) -> tuple[int, ...]:
    return walk.state.adjusted(walk.assigned, [*walk.adjusting, *filter(None, [pick])])


def _value_departures(walk: Walk, rule: RolledValueRule, value: RolledTotal) -> Iterator[str]:
    if (dice := walk.dice(rule)) is None:
        yield from walk.why_not_now(rule)
    elif dice.text != parse(value.formula).text:
        yield f"{rule.name} was rolled with {value.formula}, where the game has {dice.text}."


def forged_dice(state: State) -> Iterator[str]:
    """Totals that the character's seed does not give. This needs no pack."""
    for key, value in state.values.items():
        seed = state.seed_for(key, value.formula) or ""
        if (total := value_roll(key, value.formula, seed).total) != value.total:
            yield f"Its {key} is {value.total}, where its seed gives {total}."
    for key, pick in state.picks.items():
        if pick.formula is not None:
            seed = state.seed_for(key, pick.formula) or ""
            totals = [
                each.total for each in choice_rolls(key, pick.formula, seed, len(pick.totals))
            ]
            if totals != list(pick.totals):
                yield f"Its {key} rolled {listed(pick.totals)}; its seed gives {listed(totals)}."
