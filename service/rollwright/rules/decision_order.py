"""Puts each choice and rolled value after those that it needs."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from msgspec.structs import replace

from rollwright.errors import invalid_input
from rollwright.rules.choices import ChoiceRule, Decision
from rollwright.rules.option_loading import OptionIndex
from rollwright.rules.scope import Source


class Order(NamedTuple):
    decisions: list[Decision]
    growing_lists: list[str]
    """Those that a decision reads before all has been added to them."""


class _Reads(NamedTuple):
    """What one formula reads."""

    named: frozenset[str]
    """The choices and rolled values that must come first."""
    lists: frozenset[str]
    contributors: frozenset[str]
    """The choices that add to its lists or adjust its scores. They come first if they can."""


class _Needs(dict[str, set[str]]):
    """For each decision, all that must come before it, directly or not."""

    def __init__(self, direct: Mapping[str, set[str]]) -> None:
        try:
            graph = {key: sorted(needs) for key, needs in direct.items()}
            for key in TopologicalSorter(graph).static_order():
                self[key] = self.including(direct[key])
        except CycleError as error:
            cycle = error.args[1][::-1]
            advice = " For picks that build on each other, give each a choice from one `list`."
            raise invalid_input(
                f"There is a cycle: {' needs '.join(cycle)}.{advice * (len(cycle) == 2)}"
            ) from None

    def including(self, keys: set[str]) -> set[str]:
        """These decisions, and all that they need."""
        return keys.union(*(self[key] for key in keys))

    def add_unless_cyclic(self, key: str, earlier: str) -> None:
        if key not in self[earlier] and earlier not in self[key]:
            added = self.including({earlier})
            for later, needs in self.items():
                if later == key or key in needs:
                    needs |= added


def in_order(decisions: Mapping[str, Decision], options: OptionIndex) -> Order:
    """Keeps the pack's own order, as far as their needs allow."""
    reads = {
        key: [_reads(source, options) for source in _sources(decision)]
        for key, decision in decisions.items()
    }
    needs = _Needs(
        {
            key: _limiters(decision, options).union(*(each.named for each in reads[key]))
            for key, decision in decisions.items()
        }
    )
    # Of two that contribute to each other, the one written first goes first.
    keys = list(decisions)
    backward = [(key, other) for at, key in enumerate(keys) for other in keys[:at]]
    forward = [(key, other) for at, key in enumerate(keys) for other in keys[at + 1 :]]
    contributors = {key: set().union(*(each.contributors for each in reads[key])) for key in keys}
    for key, other in backward + forward:
        if other in contributors[key]:
            needs.add_unless_cyclic(key, other)
    ordered: dict[str, Decision] = {}

    def add(key: str) -> None:
        for other in decisions:
            if other in needs[key] and other not in ordered:
                add(other)
        decision = decisions[key]
        if isinstance(decision, ChoiceRule):
            condition = reads[key][0]
            deciding = needs[key] & (condition.named | condition.contributors)
            decision = replace(decision, condition_needs=frozenset(needs.including(deciding)))
            # An earlier pick from the same list takes an option away.
            for rival in ordered.values() if decision.list else ():
                if isinstance(rival, ChoiceRule) and rival.list == decision.list:
                    needs.add_unless_cyclic(key, rival.key)
        ordered[key] = replace(decision, needs=frozenset(needs[key]))

    for key in decisions:
        if key not in ordered:
            add(key)
    growing = {
        name
        for key in decisions
        for each in reads[key]
        for name in each.lists
        if not options.holders[name].decisions <= needs[key]
    }
    return Order(list(ordered.values()), sorted(growing))


def _sources(decision: Decision) -> list[Source]:
    """Its condition comes first."""
    if not isinstance(decision, ChoiceRule):
        return [decision.condition, decision.dice]
    required = (each.source for each in decision.requirements.values())
    return [decision.condition, decision.counter, *required]


def _reads(source: Source, options: OptionIndex) -> _Reads:
    lists = source.decisions.intersection(options.lists)
    adders = (options.holders[key].decisions for key in lists)
    adjusters = (options.adjusters.get(name.partition(".")[0], ()) for name in source.scores)
    return _Reads(source.decisions - lists, lists, frozenset().union(*adders, *adjusters))


def _limiters(decision: Decision, options: OptionIndex) -> set[str]:
    """The choices that decide which of its options are left."""
    if not isinstance(decision, ChoiceRule):
        return set()
    keys = (*decision.limited_by, *filter(None, [decision.among]))
    granters = options.granters(decision.list) - {decision.key} if decision.list else set()
    return granters.union(*(options.holders[key].decisions for key in keys))
