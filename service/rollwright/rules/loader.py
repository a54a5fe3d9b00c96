"""Turns a pack file into a game, or reports what is wrong with it."""

from collections.abc import Iterable
from hashlib import sha256
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from rollwright.dice import Roller, parse
from rollwright.errors import Code
from rollwright.rules.attributes import Attribute
from rollwright.rules.derived import Derivation, build_derivations
from rollwright.rules.format import Credit, DerivedRule, Keyed, Method
from rollwright.rules.pack import Pack
from rollwright.rules.problems import Problems
from rollwright.rules.reading import read_pack
from rollwright.rules.system import GameSystem
from rollwright.rules.tables import build_attributes, tidy_table
from rollwright.rules.validation import check_keys, check_rules
from rollwright.text import Names

Named = TypeVar("Named", bound=Keyed | Attribute)


def load_system(content: bytes) -> GameSystem:
    """Raises PackError."""
    pack = read_pack(content)
    problems = Problems()
    check_keys(pack, problems)
    problems.raise_any()
    pack = replace(
        pack,
        tables=tuple(map(tidy_table, pack.tables)),
        methods=tuple(_tidy_method(method, problems) for method in pack.methods),
    )
    attributes = build_attributes(pack, problems)
    problems.raise_any()
    system = _system(pack, attributes, problems)
    problems.raise_any()
    check_rules(system, problems)
    problems.raise_any()
    return system


def absent_system(system_id: str) -> GameSystem:
    """Stands in for a game that this server lacks, so that its characters still open."""
    pack = Pack(1, system_id, system_id, 0, 0, Credit("", "", ""), (), ())
    return _system(pack, [], Problems())


def named(what: str, items: Iterable[Named], code: Code = Code.INVALID_INPUT) -> Names[Named]:
    return Names(what, ((item.key, item.name, item) for item in items), code)


def _tidy_method(method: Method, problems: Problems) -> Method:
    if method.formula is not None:
        with problems.at(f"methods.{method.key}.formula"):
            return replace(method, formula=parse(method.formula).text)
    return replace(
        method,
        min_budget=method.budget if method.min_budget is None else method.min_budget,
        max_budget=method.budget if method.max_budget is None else method.max_budget,
        costs=tuple(sorted(method.costs, key=lambda cost: cost.score)),
    )


def _system(pack: Pack, attributes: list[Attribute], problems: Problems) -> GameSystem:
    attribute_named = named("attribute", attributes, Code.UNKNOWN_ATTRIBUTE)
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
        derived=pack.derived,
        reroll=pack.reroll,
        bonuses=pack.bonuses,
        drops=pack.drops,
        details=pack.details,
        skills=pack.skills,
        checks=pack.checks,
        min_score=pack.min_score,
        max_score=pack.max_score,
        attribute_keys=tuple(attribute_named),
        tables=[attribute.rows for attribute in attributes],
        attribute_named=attribute_named,
        method_named=named("method", pack.methods),
        option_named=named("option", pack.options),
        detail_named=named("detail", pack.details),
        check_named=named("check", pack.checks),
        rollers={
            method.formula: Roller(parse(method.formula), remember=True)
            for method in pack.methods
            if method.formula is not None and not parse(method.formula).names
        },
        derivations=build_derivations(pack.derived, attribute_named, problems, "derived"),
        advised_skill_total=_advised_skill_total(pack, attribute_named, problems),
    )


def _advised_skill_total(
    pack: Pack, attributes: Names[Attribute], problems: Problems
) -> Derivation | None:
    if not pack.skills or pack.skills.advised_total is None:
        return None
    rule = DerivedRule("advised_total", "Advised total", pack.skills.advised_total)
    return next(iter(build_derivations([rule], attributes, problems, "skills")), None)
