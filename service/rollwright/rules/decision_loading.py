"""Compiles a pack's choices and rolled values."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NoReturn

from msgspec.structs import replace

from rollwright import limits
from rollwright.dice import distribution, odds_cost, parse_condition, parse_typed
from rollwright.errors import invalid_input
from rollwright.rules.cells import check_cover, read_range
from rollwright.rules.choice_format import PackChoice, PackList, RolledRule
from rollwright.rules.choices import (
    ChoiceOption,
    ChoiceRule,
    Decision,
    Requirement,
    RolledValueRule,
)
from rollwright.rules.decision_order import Order, in_order
from rollwright.rules.errors import ErrorList
from rollwright.rules.names import Namespace
from rollwright.rules.option_loading import OptionIndex
from rollwright.rules.scope import AbsentError, Scope, Source, UnknownError

Results = Mapping[int, tuple[ChoiceOption, ...]]


def define_rolled(names: Namespace, rule: RolledRule) -> None:
    names.define(rule.key, f"rolled.{rule.key}", partial(_rolled_source, names, rule))


def _rolled_source(names: Namespace, rule: RolledRule) -> Source:
    dice = names.dice(rule.formula)
    assert dice.span
    if dice.marks:
        raise invalid_input("It names a cell that is not a number or dice at every score.")
    if dice.span.draws > limits.DICE_PER_SCORE:
        raise invalid_input(f"It can draw more than {limits.DICE_PER_SCORE} dice.")
    span = replace(dice.span, has_dice=False, draws=0)
    condition = names.condition(rule.when)

    def read(scope: Scope) -> NoReturn:
        if scope.fails(condition):
            raise AbsentError(f"{rule.name}, which this character does not have")
        raise UnknownError(f"a roll of {rule.name}")

    return Source(read, rule.name, span, decisions=frozenset([rule.key]), waits=True)


def build_decisions(
    choices: Sequence[PackChoice],
    rolled: Sequence[RolledRule],
    options: OptionIndex,
    names: Namespace,
    errors: ErrorList,
) -> Order:
    decisions: dict[str, Decision] = {}
    for choice in choices:
        with errors.at(options.place(choice)):
            decisions[choice.key] = _choice(choice, options, names, errors)
    for rule in rolled:
        with errors.at(f"rolled.{rule.key}"):
            condition, dice = names.condition(rule.when), names.dice(rule.formula)
            decisions[rule.key] = RolledValueRule(rule.key, rule.name, rule.when, condition, dice)
    errors.raise_any()
    with errors.at("choices"):
        ordered = in_order(decisions, options)
    errors.raise_any()
    return ordered


def _choice(
    choice: PackChoice, options: OptionIndex, names: Namespace, errors: ErrorList
) -> Decision:
    owner, named = options.owners[choice.key], options.holders[choice.key].option_named
    requirements = {}
    for option in named.values():
        if option.requires is not None:
            with errors.at(f"{options.place(owner)}.options.{option.key}.requires"):
                source = names.condition(option.requires)
                requirements[option] = Requirement(parse_condition(option.requires), source)
    counter = names.number(choice.count)
    if counter.span and counter.span.highest > limits.PICKS:
        raise invalid_input(f"Its count can pass {limits.PICKS}. Use min(..., {limits.PICKS}).")
    roll = None if choice.among_held else owner.roll
    if choice.must_roll and roll is None:
        raise invalid_input("must_roll needs a `roll`.")
    return ChoiceRule(
        key=choice.key,
        name=choice.name,
        note=choice.note,
        list=None if choice.among_held else choice.list,
        count=choice.count,
        when=choice.when,
        repeats=owner.repeats,
        roll=roll and parse_typed(roll).text,
        must_roll=choice.must_roll,
        options=list(named.values()),
        option_named=named,
        among=choice.list if choice.among_held else None,
        condition=names.condition(choice.when),
        counter=counter,
        requirements=requirements,
        results=_results(owner, options, errors),
        names_primaries=any(option.primary for option in named.values()),
        adjusts_scores=any(option.adjustments for option in named.values()),
        limited_by=[
            key
            for key, holder in options.holders.items()
            if not holder.list
            and any(choice.key in option.offers for option in holder.option_named.values())
        ],
    )


def _results(owner: PackList, options: OptionIndex, errors: ErrorList) -> Results:
    """Options with the same `on` share that result, and the player picks among them."""
    place, named = options.place(owner), options.holders[owner.key].option_named
    labels = {
        key: str(option.on)
        for key, option in options.written[owner.key].items()
        if option.on is not None
    }
    if owner.roll is None:
        if labels:
            errors.add(place, "Its options have an `on`, so it needs a `roll`.")
        return {}
    totals = _totals(owner.roll)
    whole = range(totals[0], totals[-1] + 1)
    by_band: dict[range, list[ChoiceOption]] = {}
    if not labels:
        if len(named) != len(totals):
            errors.add(place, f"{owner.roll} has {len(totals)} totals for {len(named)} options.")
        return {total: (option,) for total, option in zip(totals, named.values(), strict=False)}
    for key, label in labels.items():
        with errors.at(f"{place}.options.{key}.on"):
            for part in label.split(","):
                by_band.setdefault(band := read_range(part, whole), []).append(named[key])
                if not any(total in band for total in totals):
                    raise invalid_input(f"{owner.roll} never gives {part.strip()}.")
    never = [range(total, total + 1) for total in sorted(set(whole) - set(totals))]
    never = [gap for gap in never if not any(gap.start in band for band in by_band)]
    check_cover([*by_band, *never], whole, f"{place}.options", errors)
    return {t: tuple(found) for band, found in by_band.items() for t in totals if t in band}


def _totals(text: str) -> list[int]:
    formula = parse_typed(text)
    if formula.names or not formula.highest - formula.lowest < limits.PACK_ROWS:
        raise invalid_input(f"A `roll` has no names, and at most {limits.PACK_ROWS:,} totals.")
    if (
        formula.expected_draws > limits.DICE_PER_SCORE
        or odds_cost(formula) > limits.QUICK_ODDS_COST
    ):
        raise invalid_input("Its `roll` has too many dice.")
    return list(distribution(formula).weights)
