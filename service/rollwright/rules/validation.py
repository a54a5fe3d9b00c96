"""The faults that a well-formed pack can still have."""

from collections.abc import Iterator

from rollwright.dice import parse
from rollwright.rules.check_validation import check_faults, check_stage
from rollwright.rules.format import Method, MethodKind
from rollwright.rules.pack import Pack
from rollwright.rules.problems import Problems
from rollwright.rules.system import GameSystem
from rollwright.rules.tables import check_unique
from rollwright.text import listed

_METHOD_KEYS = {
    MethodKind.ROLL: {"formula"},
    MethodKind.POINT_BUY: {"budget", "min_budget", "max_budget", "costs"},
    MethodKind.ARRAY: {"scores"},
}


def check_keys(pack: Pack, problems: Problems) -> None:
    if pack.min_score > pack.max_score:
        problems.add("min_score", "It is above max_score.")
    if not pack.methods:
        problems.add("methods", "A game needs at least one method.")
    formula_names = [rule.key for rule in (*pack.attributes, *pack.derived)]
    check_unique(formula_names, "attributes and derived", problems)
    for section in ("tables", "methods", "options", "details", "checks"):
        check_unique((part.key for part in getattr(pack, section)), section, problems)
    check_unique((mark.text for mark in pack.marks), "marks", problems)
    for check in pack.checks:
        inputs = [*set(formula_names), *(wanted.key for wanted in check.inputs)]
        check_unique(inputs, f"checks.{check.key}.inputs", problems)


def check_rules(system: GameSystem, problems: Problems) -> None:
    for method in system.methods:
        with problems.at(f"methods.{method.key}"):
            for fault in _method_faults(system, method):
                problems.add(f"methods.{method.key}", fault)
    if system.bonuses and not system.min_score <= system.bonuses.cap <= system.max_score:
        problems.add("bonuses.cap", "It must lie between min_score and max_score.")
    if system.drops and not system.ranks:
        problems.add("drops", "Drops go by ranks, and the pack has no `ranks`.")
    if (skills := system.skills) and not (
        skills.count * skills.min_level <= skills.points <= skills.count * skills.max_level
    ):
        problems.add("skills", "No choice of levels adds up to `points`.")
    for check in system.checks:
        for fault in check_faults(system, check):
            problems.add(f"checks.{check.key}", fault)
        for number, stage in enumerate(check.stages, 1):
            with problems.at(f"checks.{check.key}.stages.#{number}"):
                check_stage(system, check, stage)


def _method_faults(system: GameSystem, method: Method) -> Iterator[str]:
    every_key = set().union(*_METHOD_KEYS.values())
    given = {key for key in every_key if getattr(method, key) not in (None, ())}
    if given != (wanted := _METHOD_KEYS[method.kind]):
        needed = listed(sorted(wanted - {"min_budget", "max_budget"}))
        yield f"A method of kind {method.kind.lower()} needs {needed}, and no key of another kind."
        return
    if method.formula is not None:
        system.check_score_formula(parse(method.formula), ())
    if method.scores and len(method.scores) != len(system.attributes):
        yield f"It has {len(method.scores)} scores for {len(system.attributes)} attributes."
    on_sale = [cost.score for cost in method.costs]
    if len(set(on_sale)) < len(on_sale):
        yield "A score has two costs."
    if [cost.points for cost in method.costs] != sorted(cost.points for cost in method.costs):
        yield "A higher score costs less than a lower one."
    for score in (*on_sale, *method.scores):
        system.row(system.attributes[0], score, ())
    if method.budget is not None:
        budgets = [method.min_budget or 0, method.budget, method.max_budget or 0]
        if budgets != sorted(budgets):
            yield "The budget must lie between min_budget and max_budget."
        if min(cost.points for cost in method.costs) * len(system.attributes) > budgets[0]:
            yield "The budget cannot buy even the cheapest scores."
