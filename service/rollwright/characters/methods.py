"""The ways to get scores: rolling, point-buy and arrays, with their house rules."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.choosing import ChoiceInput
from rollwright.characters.origin import Origin
from rollwright.characters.score_steps import set_violations
from rollwright.dice import clean_seed, new_seed, parse_typed
from rollwright.errors import invalid_input, rule_violation
from rollwright.rules.attributes import Attribute
from rollwright.rules.format import AttributeDice, Method, MethodKind
from rollwright.rules.sets import SetRules
from rollwright.rules.sheets import ScoreInput, Sheet
from rollwright.rules.system import GameSystem, OptionsOn, check_list, scores_in_order
from rollwright.shapes import Id, Input, Int, Seed, Value
from rollwright.text import Names, listed


class AttributeDiceInput(Input, frozen=True):
    """The dice of one attribute."""

    attribute: Annotated[Id, "The attribute's key, name or abbreviation."]
    formula: Annotated[str, "The dice of its score."]


class SetRulesInput(Input, frozen=True):
    """A house rule for the whole set. What is left out stays as the game has it."""

    rolls: Annotated[Int | None, "How many totals to roll; the lowest are dropped."] = None
    min_total: Annotated[Int | None, "A set with a lower total is rolled again."] = None
    max_total: Annotated[Int | None, "A set with a higher total is rolled again."] = None
    formulas: Annotated[
        list[AttributeDiceInput] | None,
        "Attributes with dice of their own. Scores then stay in order, unless `swaps` is given.",
    ] = None
    swaps: Annotated[
        Int | None, "How many pairs of scores may be swapped: 0 for none, many for any order."
    ] = None


SystemId = Annotated[Id, "A game's id or name."]
OptionKeys = Annotated[list[Id] | None, "Switches that the game declares."]
HouseFormula = Annotated[str | None, "A house rule: the dice of one score."]
HouseSetRules = Annotated[SetRulesInput | None, "A house rule for the whole set."]
Budget = Annotated[Int | None, "Points to spend. Outside the game's own range it is a house rule."]


class RollCharacterInput(Input, frozen=True):
    """How to roll a character."""

    system: SystemId
    seed: Annotated[Seed | None, "The same seed gives the same dice. By default one is drawn."] = (
        None
    )
    method: Annotated[Id | None, "By default the game's usual roll."] = None
    formula: HouseFormula = None
    options: OptionKeys = None
    set_rules: HouseSetRules = None
    choices: Annotated[list[ChoiceInput] | None, "Choices to make at once."] = None
    complete: Annotated[bool | None, "Make every other decision from the seed."] = None


class BuildCharacterInput(Input, frozen=True):
    """Scores to buy, or to take from an array."""

    system: SystemId
    scores: Annotated[list[ScoreInput], "A score for each attribute."]
    method: Annotated[Id | None, "By default the game's point-buy."] = None
    budget: Budget = None
    options: OptionKeys = None


class BuildPreview(Value, frozen=True):
    """What a build would give, finished or not."""

    method: Annotated[Id, "The method's key."]
    budget: Annotated[int | None, "The points to spend; null for an array."]
    spent: Annotated[int | None, "The cost of those scores that are on sale."]
    remaining: Annotated[int | None, "The points left; negative when over budget."]
    house_rule: Annotated[str | None, "The house rule in force, if any."]
    violations: Annotated[Sequence[str], "Every rule that it breaks; empty if it is legal."]
    sheet: Annotated[Sheet, "The sheet of those scores that the tables have."]


def usual_method(game: GameSystem, *kinds: MethodKind) -> Method:
    for kind in kinds:
        for method in game.methods:
            if method.kind is kind:
                return method
    raise invalid_input(
        f"{game.name} has no {kinds[0].lower()} method. It has {listed(game.method_named)}."
    )


def house_set_rules(
    game: GameSystem,
    method: Method,
    formula: str | None,
    house: SetRulesInput | None,
    options: OptionsOn,
) -> SetRules:
    """The rules that a roll method will use."""
    rules = game.set_rules.get(method.key)
    if rules is None:
        raise invalid_input(f"{method.name} is not rolled. Give its scores to buildCharacter.")
    if formula is None and house is None:
        return rules
    if formula is not None:
        rules = replace(rules, formula=parse_typed(formula).text, formulas=None)
    if house is not None:
        rules = _with_house_rules(game, rules, house)
    rules.check_shape(game.attribute_keys)
    rules = rules.normalised(game.attribute_keys)
    if house and house.formulas and rules.formulas and house.swaps is None:
        rules = replace(rules, swaps=0)
    any_order = len(game.attributes) - 1
    usual = game.swaps(method, options)
    if rules.swaps is not None:
        swaps = min(rules.swaps, any_order)
        is_usual = swaps == (any_order if usual is None else min(usual, any_order))
        rules = replace(rules, swaps=None if is_usual else swaps)
    game.check_set_rules(rules, options)
    return rules


def _with_house_rules(game: GameSystem, rules: SetRules, house: SetRulesInput) -> SetRules:
    check_list(house.formulas or (), "formulas")
    own = [
        AttributeDice(game.attribute_named[each.attribute].key, parse_typed(each.formula).text)
        for each in house.formulas or ()
    ]
    replaced = {each.attribute for each in own}
    own += [each for each in rules.formulas or () if each.attribute not in replaced]
    numbers = {name: getattr(house, name) for name in ("rolls", "min_total", "max_total", "swaps")}
    given = {name: number for name, number in numbers.items() if number is not None}
    if house.rolls == len(game.attributes):
        given["rolls"] = None
    return replace(rules, formulas=tuple(own) or None, **given)


def house_budget(method: Method, budget: int | None) -> int | None:
    """The budget that a method will use."""
    if budget is None:
        return method.budget
    if method.budget is None:
        raise invalid_input(f"{method.name} has no budget. Leave the budget out.")
    if not 0 <= budget <= limits.BUDGET:
        raise invalid_input(f"A budget is 0 to {limits.BUDGET:,} points.")
    return budget


def house_rule(
    game: GameSystem, method: Method, rules: SetRules | None, budget: int | None
) -> str | None:
    own = game.set_rules.get(method.key)
    if rules and rules != own and rules.description != (usual := own.description if own else ""):
        return (
            f"House rule: rolled with {rules.description}, where the game has {usual or 'no roll'}."
        )
    least, most = method.min_budget or 0, method.max_budget or 0
    if budget is not None and not least <= budget <= most:
        usual = str(least) if least == most else f"{least} to {most}"
        return f"House rule: a budget of {budget} points, where the game has {usual}."
    return None


def seed_or_new(seed: str | int | None) -> str:
    return new_seed() if seed is None else clean_seed(seed)


def rolled_origin(game: GameSystem, request: RollCharacterInput) -> Origin:
    key = request.method
    method = usual_method(game, MethodKind.ROLL) if key is None else game.method_named[key]
    options = game.chosen_options(request.options)
    rules = house_set_rules(game, method, request.formula, request.set_rules, options)
    seed = seed_or_new(request.seed)
    return Origin(game.id, game.revision, game.attribute_keys, method.key, options, rules, seed)


def points_spent(method: Method, scores: Sequence[int | None]) -> int:
    costs = {cost.score: cost.points for cost in method.costs}
    return sum(costs.get(score, 0) for score in scores if score is not None)


def build_violations(
    named: Names[Attribute], method: Method, scores: Sequence[int | None], budget: int | None
) -> Iterator[str]:
    by_name = [(each.name, score) for each, score in zip(named.values(), scores, strict=True)]
    if lacking := [name for name, score in by_name if score is None]:
        yield f"Give a score for {listed(lacking)}."
    if method.kind is not MethodKind.POINT_BUY:
        yield from set_violations(scores, method.scores, "the array's scores")
        return
    on_sale = [cost.score for cost in method.costs]
    for name, score in by_name:
        if score is not None and score not in on_sale:
            yield f"{name} {score} cannot be bought: the scores on sale are {listed(on_sale)}."
    if (spent := points_spent(method, scores)) > (budget or 0):
        yield f"The scores cost {spent} points, and the budget is {budget or 0}."


def preview_build(game: GameSystem, request: BuildCharacterInput) -> BuildPreview:
    kinds = (MethodKind.POINT_BUY, MethodKind.ARRAY)
    method = (
        usual_method(game, *kinds) if request.method is None else game.method_named[request.method]
    )
    if method.kind not in kinds:
        raise invalid_input(f"{method.name} is rolled. Use it with rollCharacter.")
    budget = house_budget(method, request.budget)
    options = game.chosen_options(request.options)
    scores = scores_in_order(game.attribute_named, request.scores)
    spent = points_spent(method, scores)
    top = game.top_score(options)
    return BuildPreview(
        method.key,
        budget,
        None if budget is None else spent,
        None if budget is None else budget - spent,
        house_rule(game, method, None, budget),
        list(build_violations(game.attribute_named, method, scores, budget)),
        game.sheet(
            [each for each in request.scores if game.min_score <= each.score <= top], options
        ),
    )


def built_origin(game: GameSystem, request: BuildCharacterInput) -> Origin:
    preview = preview_build(game, request)
    if preview.violations:
        raise rule_violation(preview.violations)
    return Origin(
        game.id,
        game.revision,
        game.attribute_keys,
        preview.method,
        game.chosen_options(request.options),
        bought=tuple(preview.sheet.bases),
        budget=preview.budget,
    )
