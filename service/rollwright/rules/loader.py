"""Turns a pack file into a game, or reports what is wrong with it."""

from hashlib import sha256

import msgspec
from msgspec.structs import replace

from rollwright.dice import parse, parse_typed
from rollwright.errors import Code
from rollwright.rules.attributes import Attribute
from rollwright.rules.choice_format import RolledRule
from rollwright.rules.choices import ChoiceRule
from rollwright.rules.decision_loading import build_decisions, define_rolled
from rollwright.rules.derived import define_derived, define_text, only_when
from rollwright.rules.errors import ErrorList
from rollwright.rules.format import Credit, DerivedRule, Method
from rollwright.rules.holders import YES_OR_NO
from rollwright.rules.lookup_tables import define_table, lookup_table, own_roll
from rollwright.rules.names import Namespace
from rollwright.rules.option_loading import OptionIndex
from rollwright.rules.pack import Pack
from rollwright.rules.reading import read_pack
from rollwright.rules.scope import OPTIONS, Source, constant
from rollwright.rules.sets import rules_of
from rollwright.rules.sheets import SheetMaker
from rollwright.rules.system import GameSystem
from rollwright.rules.tables import attribute_sources, build_attributes, tidy_table
from rollwright.rules.validation import validate_keys, validate_rules
from rollwright.rules.wording import in_words
from rollwright.text import named


def load_system(content: bytes) -> GameSystem:
    """Raises PackError."""
    pack = read_pack(content)
    errors = ErrorList()
    validate_keys(pack, errors)
    errors.raise_any()
    pack = replace(
        pack,
        tables=tuple(map(tidy_table, pack.tables)),
        methods=tuple(_tidy_method(method, errors) for method in pack.methods),
    )
    attributes = build_attributes(pack, errors)
    errors.raise_any()
    system = _system(pack, attributes, errors)
    validate_rules(system, errors)
    errors.raise_any()
    return system


def absent_system(system_id: str) -> GameSystem:
    """Stands in for a game that this server lacks, so that its characters still open."""
    return replace(_ABSENT, id=system_id, name=system_id)


def _tidy_method(method: Method, errors: ErrorList) -> Method:
    if method.formula is not None:
        with errors.at(f"methods.{method.key}.formula"):
            own = [
                replace(each, formula=parse_typed(each.formula).text) for each in method.formulas
            ]
            return replace(method, formula=parse_typed(method.formula).text, formulas=tuple(own))
    return replace(
        method,
        min_budget=method.budget if method.min_budget is None else method.min_budget,
        max_budget=method.budget if method.max_budget is None else method.max_budget,
        costs=tuple(sorted(method.costs, key=lambda cost: cost.score)),
    )


def _namespace(
    pack: Pack,
    attributes: list[Attribute],
    rolled: list[RolledRule],
    options: OptionIndex,
    errors: ErrorList,
) -> Namespace:
    names = Namespace(errors, (pair for each in attributes for pair in attribute_sources(each)))
    for switch in pack.options:
        names[f"has(option.{switch.key})"] = _switch_source(switch.key)
    options.define(names)
    for table in pack.tables:
        if table.by is not None:
            define_table(names, table, options.holders, errors)
    for rule in rolled:
        define_rolled(names, rule)
    for derived in pack.derived:
        define_derived(names, derived)
    for text in pack.texts:
        define_text(names, text)
    names.finish()
    return names


def _with_words[Rule: (DerivedRule, RolledRule)](rule: Rule, names: Namespace) -> Rule:
    root = parse(rule.formula, fractional=True).root
    return rule if rule.words else replace(rule, words=in_words(root, names))


def _switch_source(key: str) -> Source:
    label, inputs = f"the option {key}", frozenset([OPTIONS])
    return Source(lambda scope: int(key in scope[OPTIONS]), label, YES_OR_NO, inputs)


def _system(pack: Pack, attributes: list[Attribute], errors: ErrorList) -> GameSystem:
    rolled = [*pack.rolled, *filter(None, map(own_roll, pack.tables))]
    options = OptionIndex(pack, errors)
    names = _namespace(pack, attributes, rolled, options, errors)
    errors.raise_any()
    decisions, growing_lists = build_decisions(pack.choices, rolled, options, names, errors)
    choices = [each for each in decisions if isinstance(each, ChoiceRule)]
    may_reroll = should_reroll = constant(0, YES_OR_NO)
    if pack.reroll:
        with errors.at("reroll"):
            may_reroll = names.condition(pack.reroll.when)
            if pack.reroll.suggested_when is not None:
                should_reroll = names.condition(pack.reroll.suggested_when)
    advised_skill_total = None
    if pack.skills and pack.skills.advised_total is not None:
        with errors.at("skills.advised_total"):
            advised_skill_total = names.number(pack.skills.advised_total, fractional=True)
    notes = []
    for number, note in enumerate(pack.notes, 1):
        with errors.at(f"notes.#{number}"):
            notes.append(only_when(names, note.when, "", names.template(note.text)))
    errors.raise_any()
    attribute_named = named("attribute", attributes, Code.UNKNOWN_ATTRIBUTE)
    set_rules = {method.key: rules for method in pack.methods if (rules := rules_of(method))}
    numbers: list[DerivedRule | RolledRule] = [*pack.derived, *rolled]
    return GameSystem(
        id=pack.id,
        name=pack.name,
        revision=sha256(msgspec.json.encode(pack)).hexdigest()[:12],
        description=pack.description,
        credit=pack.credit,
        attributes=attributes,
        methods=pack.methods,
        options=pack.options,
        ranks=sorted(pack.ranks, key=lambda rank: rank.min_score),
        derived=[_with_words(rule, names) for rule in pack.derived],
        reroll=pack.reroll,
        bonuses=pack.bonuses,
        drops=pack.drops,
        details=pack.details,
        skills=pack.skills,
        checks=pack.checks,
        choices=choices,
        rolled_values=[_with_words(rule, names) for rule in rolled],
        texts=pack.texts,
        tables=[lookup_table(table) for table in pack.tables if table.by is not None],
        falls=pack.falls,
        min_score=pack.min_score,
        max_score=pack.max_score,
        attribute_keys=tuple(attribute_named),
        rows=[attribute.rows for attribute in attributes],
        attribute_named=attribute_named,
        method_named=named("method", pack.methods),
        option_named=named("option", pack.options),
        detail_named=named("detail", pack.details),
        check_named=named("check", pack.checks),
        input_named={check.key: named("input", check.inputs) for check in pack.checks},
        input_choice_named={
            (check.key, each.key): named(each.key, (n for n in numbers if n.key in each.choices))
            for check in pack.checks
            for each in check.inputs
        },
        choice_named=named("choice", choices),
        decision_named=named("choice or rolled value", decisions),
        growing_lists=growing_lists,
        lists=[options.holders[each.key] for each in pack.lists],
        set_rules=set_rules,
        names=names,
        sheets=SheetMaker(names, attributes, numbers, pack.texts),
        may_reroll=may_reroll,
        should_reroll=should_reroll,
        advised_skill_total=advised_skill_total,
        notes=notes,
    )


_ABSENT = _system(Pack(1, "", "", 0, 0, Credit("", "", ""), (), ()), [], ErrorList())
