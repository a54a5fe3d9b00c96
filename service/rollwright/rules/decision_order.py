"""Puts each choice and rolled value after those that it needs."""

from collections.abc import Mapping, Sequence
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
    named: set[str]
    """The choices and rolled values that must come first."""
    lists: set[str]
    contributors: set[str]
    """The choices that add to its lists or adjust its scores. They come first if they can."""


def in_order(decisions: Mapping[str, Decision], options: OptionIndex) -> Order:
    """Keeps the pack's own order, as far as their needs allow."""
    reads = {key: _reads(_sources(each), options) for key, each in decisions.items()}
    needs: dict[str, set[str]] = {}
    direct = {key: reads[key].named | _bounds(each, options) for key, each in decisions.items()}
    for key in decisions:
        _close(key, direct, needs)
    place = {key: at for at, key in enumerate(decisions)}
    pairs = [(key, other) for key in place for other in place if other in reads[key].contributors]
    for key, other in sorted(pairs, key=lambda pair: place[pair[0]] < place[pair[1]]):
        if key != other and key not in needs[other] and other not in needs[key]:
            for later in (each for each in needs if each == key or key in needs[each]):
                needs[later] |= {other, *needs[other]}
    ordered: dict[str, Decision] = {}

    def add(key: str) -> None:
        for other in decisions:
            if other in needs[key] and other not in ordered:
                add(other)
        ordered[key] = _knowing_its_needs(decisions[key], needs[key], ordered, options)

    for key in decisions:
        if key not in ordered:
            add(key)
    growing = {
        name
        for key, each in ordered.items()
        for name in reads[key].lists
        if not options.holders[name].decisions <= each.needs
    }
    return Order(list(ordered.values()), sorted(growing))


def _sources(decision: Decision) -> list[Source]:
    if not isinstance(decision, ChoiceRule):
        return [decision.condition, decision.dice]
    required = (each.source for each in decision.requirements.values())
    return [decision.condition, decision.counter, *required]


def _reads(sources: Sequence[Source], options: OptionIndex) -> _Reads:
    keys = {key for source in sources for key in source.decisions}
    scores = {name.partition(".")[0] for source in sources for name in source.scores}
    contributors, lists = set(), set()
    for key, holder in options.holders.items():
        if key in holder.decisions:
            if not scores.isdisjoint(holder.adjusted_attributes):
                contributors.add(key)
        elif key in keys:
            lists.add(key)
            contributors |= holder.decisions
    return _Reads(keys - lists, lists, contributors)


def _bounds(decision: Decision, options: OptionIndex) -> set[str]:
    """The choices that decide which of its options are left."""
    if not isinstance(decision, ChoiceRule):
        return set()
    keys = (*decision.limited_by, *filter(None, [decision.among]))
    granters = options.granters(decision.list) - {decision.key} if decision.list else set()
    return granters.union(*(options.holders[key].decisions for key in keys))


def _close(
    key: str, direct: Mapping[str, set[str]], needs: dict[str, set[str]], path: tuple[str, ...] = ()
) -> set[str]:
    """All that it needs, directly or not."""
    if key in path:
        cycle = [*path[path.index(key) :], key]
        advice = " For picks that build on each other, give each a choice from one `list`."
        raise invalid_input(
            f"There is a cycle: {' needs '.join(cycle)}.{advice * (len(cycle) == 2)}"
        )
    if key not in needs:
        earlier = [_close(other, direct, needs, (*path, key)) for other in sorted(direct[key])]
        needs[key] = direct[key].union(*earlier)
    return needs[key]


def _knowing_its_needs(
    decision: Decision, needs: set[str], earlier: Mapping[str, Decision], options: OptionIndex
) -> Decision:
    def with_theirs(keys: set[str]) -> frozenset[str]:
        return frozenset(keys).union(*(earlier[key].needs for key in keys))

    if not isinstance(decision, ChoiceRule):
        return replace(decision, needs=with_theirs(needs))
    shared = decision.list
    rivals = {k for k, d in earlier.items() if shared and getattr(d, "list", None) == shared}
    condition = _reads([decision.condition], options)
    return replace(
        decision,
        needs=with_theirs(needs | rivals),
        condition_needs=with_theirs((condition.named | condition.contributors) & needs),
    )
