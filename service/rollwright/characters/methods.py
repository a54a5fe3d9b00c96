"""The ways to get scores: rolling, point-buy and arrays, with their house rules."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.origin import Origin
from rollwright.characters.score_steps import set_faults
from rollwright.dice import clean_seed, new_seed, parse
from rollwright.errors import invalid_input, limit_exceeded, rule_violation
from rollwright.rules.attributes import Attribute
from rollwright.rules.format import Method, MethodKind
from rollwright.rules.sheets import ScoreInput, Sheet
from rollwright.rules.system import GameSystem, Options, scores_in_order
from rollwright.shapes import Id, Input, Int, Seed, Value
from rollwright.text import Names, listed

SystemId = Annotated[Id, "A game's id or name."]
OptionKeys = Annotated[list[Id] | None, "Switches that the game declares."]
HouseFormula = Annotated[str | None, "A house rule: the dice of one score."]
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


def house_formula(game: GameSystem, method: Method, text: str | None, options: Options) -> str:
    """The formula that a roll method will use."""
    if method.formula is None:
        raise invalid_input(f"{method.name} is not rolled. Give its scores to buildCharacter.")
    if text is None:
        return method.formula
    formula = parse(text)
    game.check_score_formula(formula, options)
    return formula.text


def house_budget(method: Method, budget: int | None) -> int | None:
    """The budget that a method will use."""
    if budget is None:
        return method.budget
    if method.budget is None:
        raise invalid_input(f"{method.name} has no budget. Leave the budget out.")
    if not 0 <= budget <= limits.BUDGET:
        raise invalid_input(f"A budget is 0 to {limits.BUDGET:,} points.")
    return budget


def house_rule(method: Method, formula: str | None, budget: int | None) -> str | None:
    if formula is not None and formula != method.formula:
        return (
            f"House rule: rolled with {formula}, where the game has {method.formula or 'no roll'}."
        )
    least, most = method.min_budget or 0, method.max_budget or 0
    if budget is not None and not least <= budget <= most:
        usual = least if least == most else f"{least} to {most}"
        return f"House rule: a budget of {budget} points, where the game has {usual}."
    return None


def seed_or_new(seed: str | int | None) -> str:
    return new_seed() if seed is None else clean_seed(seed)


def rolled_origin(game: GameSystem, wish: RollCharacterInput) -> Origin:
    key = wish.method
    method = usual_method(game, MethodKind.ROLL) if key is None else game.method_named[key]
    options = game.chosen_options(wish.options)
    formula = house_formula(game, method, wish.formula, options)
    seed = seed_or_new(wish.seed)
    return Origin(game.id, game.revision, game.attribute_keys, method.key, options, formula, seed)


def party_origins(game: GameSystem, wish: RollCharacterInput, size: int) -> list[Origin]:
    if size < 1:
        raise invalid_input("A party has at least 1 member.")
    if size > limits.PARTY_SIZE:
        raise limit_exceeded(f"A party has at most {limits.PARTY_SIZE:,} members.")
    origin = rolled_origin(game, wish)
    return [replace(origin, seed=f"{origin.seed}/{number}") for number in range(1, size + 1)]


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
        yield from set_faults(scores, method.scores, "the array's scores")
        return
    on_sale = [cost.score for cost in method.costs]
    for name, score in by_name:
        if score is not None and score not in on_sale:
            yield f"{name} {score} cannot be bought: the scores on sale are {listed(on_sale)}."
    if (spent := points_spent(method, scores)) > (budget or 0):
        yield f"The scores cost {spent} points, and the budget is {budget or 0}."


def preview_build(game: GameSystem, wish: BuildCharacterInput) -> BuildPreview:
    kinds = (MethodKind.POINT_BUY, MethodKind.ARRAY)
    method = usual_method(game, *kinds) if wish.method is None else game.method_named[wish.method]
    if method.kind not in kinds:
        raise invalid_input(f"{method.name} is rolled. Use it with rollCharacter.")
    budget = house_budget(method, wish.budget)
    options = game.chosen_options(wish.options)
    scores = scores_in_order(game.attribute_named, wish.scores)
    spent = points_spent(method, scores)
    top = game.top_score(options)
    return BuildPreview(
        method.key,
        budget,
        None if budget is None else spent,
        None if budget is None else budget - spent,
        house_rule(method, None, budget),
        list(build_violations(game.attribute_named, method, scores, budget)),
        game.sheet([each for each in wish.scores if game.min_score <= each.score <= top], options),
    )


def built_origin(game: GameSystem, wish: BuildCharacterInput) -> Origin:
    preview = preview_build(game, wish)
    if preview.violations:
        raise rule_violation(preview.violations)
    return Origin(
        game.id,
        game.revision,
        game.attribute_keys,
        preview.method,
        game.chosen_options(wish.options),
        bought=tuple(preview.sheet.bases),
        budget=preview.budget,
    )
