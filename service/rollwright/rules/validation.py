"""The errors that a well-formed pack can still have."""

from collections.abc import Iterator

from rollwright.rules.cells import check_unique
from rollwright.rules.check_validation import validate_check
from rollwright.rules.errors import ErrorList
from rollwright.rules.format import Method, MethodKind
from rollwright.rules.pack import Pack
from rollwright.rules.system import GameSystem
from rollwright.text import listed

_NEEDED_KEYS = {
    MethodKind.ROLL: {"formula"},
    MethodKind.POINT_BUY: {"budget", "costs"},
    MethodKind.ARRAY: {"scores"},
}
_OPTIONAL_KEYS = {
    MethodKind.ROLL: {"formulas", "rolls", "min_total", "max_total"},
    MethodKind.POINT_BUY: {"min_budget", "max_budget"},
    MethodKind.ARRAY: set(),
}


def validate_keys(pack: Pack, errors: ErrorList) -> None:
    if pack.min_score > pack.max_score:
        errors.add("min_score", "It is above max_score.")
    if not pack.methods:
        errors.add("methods", "A game needs at least one method.")
    tables = [table for table in pack.tables if table.by is not None]
    decisions = [part.key for part in (*pack.choices, *pack.rolled)] + [each.key for each in tables]
    formula_names = [
        part.key for part in (*pack.attributes, *pack.derived, *pack.texts, *pack.lists)
    ]
    formula_names += decisions
    reserved = ["option"] if pack.format > 1 else []
    check_unique([*reserved, *formula_names], "names in formulas", errors)
    for section in ("tables", "methods", "options", "details", "checks"):
        check_unique((part.key for part in getattr(pack, section)), section, errors)
    written = {part.key for part in pack.details} | ({pack.skills.key} if pack.skills else set())
    check_unique([*written, *set(decisions)], "details and choices", errors)
    check_unique((mark.text for mark in pack.marks), "marks", errors)
    for table in tables:
        columns = (column.key for column in table.columns)
        check_unique(columns, f"tables.{table.key}.columns", errors)
    for check in pack.checks:
        inputs = [*set(formula_names), *(wanted.key for wanted in check.inputs)]
        check_unique(inputs, f"checks.{check.key}.inputs", errors)


def validate_rules(system: GameSystem, errors: ErrorList) -> None:
    for method in system.methods:
        with errors.at(f"methods.{method.key}"):
            for error in _method_errors(system, method):
                errors.add(f"methods.{method.key}", error)
    whole_numbers = {
        key for key, source in system.names.items() if source.span and not source.span.has_fractions
    }.intersection(rule.key for rule in system.derived)
    for column in (column for each in system.attributes for column in each.columns):
        if column.overridden_by not in (None, *whole_numbers):
            message = "overridden_by must name a derived value that is a whole number."
            errors.add(f"columns.{column.key}", message)
    floor = system.falls.floor if system.falls else None
    if floor is not None and not system.min_score <= floor <= system.max_score:
        errors.add("falls.floor", "It must lie between min_score and max_score.")
    for detail in system.details:
        if detail.endings and not detail.suggestions:
            errors.add(f"details.{detail.key}", "Its `endings` need `suggestions` to follow.")
    if system.bonuses and not system.min_score <= system.bonuses.cap <= system.max_score:
        errors.add("bonuses.cap", "It must lie between min_score and max_score.")
    if system.drops and not system.ranks:
        errors.add("drops", "Drops go by ranks, and the pack has no `ranks`.")
    if (skills := system.skills) and not (
        skills.count * skills.min_level <= skills.points <= skills.count * skills.max_level
    ):
        errors.add("skills", "No choice of levels adds up to `points`.")
    for check in system.checks:
        validate_check(system, check, errors)


def _method_errors(system: GameSystem, method: Method) -> Iterator[str]:
    every_key = set().union(*_NEEDED_KEYS.values(), *_OPTIONAL_KEYS.values())
    given = {key for key in every_key if getattr(method, key) not in (None, ())}
    if given - _OPTIONAL_KEYS[method.kind] != (needed := _NEEDED_KEYS[method.kind]):
        kind = method.kind.lower()
        yield f"A method of kind {kind} needs {listed(sorted(needed))}, and no key of another kind."
        return
    if method.in_order and method.swaps:
        yield "Give in_order or swaps, not both."
    if rules := system.set_rules.get(method.key):
        system.check_set_rules(rules, ())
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
