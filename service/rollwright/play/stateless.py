"""The use cases that need no store."""

from collections.abc import Sequence
from typing import Annotated

from rollwright.characters.actors import ActorInput, find_actor
from rollwright.characters.character import Character, replay
from rollwright.characters.check_inputs import CheckValueInput
from rollwright.characters.checks import CheckResult, roll_check
from rollwright.characters.choice_views import ChoiceMenu, choice_menus
from rollwright.characters.creation import Party, roll_character
from rollwright.characters.method_odds import MethodOdds, MethodOddsInput, method_odds
from rollwright.characters.methods import (
    BuildCharacterInput,
    BuildPreview,
    OptionKeys,
    RollCharacterInput,
    SystemId,
    preview_build,
    seed_or_new,
)
from rollwright.dice import (
    Die,
    Formula,
    Odds,
    Roll,
    Stream,
    distribution,
    odds_of,
    parse_typed,
    roll,
)
from rollwright.rules.attributes import AttributeScore
from rollwright.rules.catalog import Catalog
from rollwright.rules.sheets import ScoreInput, Sheet
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Int, Seed, Value

AttributeName = Annotated[Id, "An attribute's key, name or abbreviation."]
Receipt = Annotated[str, "A character's receipt."]
FormulaText = Annotated[str, "A dice formula, such as `4d6kh3 + 2`."]
NamedActor = Annotated[ActorInput | None, "Whom names such as `@strength` refer to."]
RollSeed = Annotated[Seed | None, "The same seed gives the same dice. By default one is drawn."]


class SeededRoll(Value, frozen=True):
    """A roll with the seed that repeats it."""

    seed: Annotated[str, "The normalised seed."]
    roll: Annotated[Roll, "The dice and their total."]

    @property
    def total(self) -> int:
        return self.roll.total

    @property
    def dice(self) -> Sequence[Die]:
        return self.roll.dice

    @property
    def formula(self) -> str:
        return self.roll.formula

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SeededRoll):
            return False
        return (self.seed, self.formula) == (other.seed, other.formula)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.seed, self.formula))

    def __repr__(self) -> str:
        return f"SeededRoll(formula={self.formula!r}, total={self.total}, seed={self.seed!r})"


def seeded_roll(formula: Formula, seed: str | int | None) -> SeededRoll:
    seed = seed_or_new(seed)
    return SeededRoll(seed, roll(formula, Stream(seed, "dice/0")))


def exact_odds(formula: Formula) -> Odds:
    return odds_of(formula.text, distribution(formula))


class Stateless:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def systems(self) -> Sequence[GameSystem]:
        """Every game that this server knows."""
        return list(self.catalog.values())

    def system(self, id: SystemId) -> GameSystem:
        """One game, with its tables, methods and checks."""
        return self.catalog[id]

    def lookup(
        self,
        system: SystemId,
        attribute: AttributeName,
        score: Annotated[Int, "The score."],
        options: OptionKeys = None,
    ) -> AttributeScore:
        """What one score in one attribute gives."""
        game = self.catalog[system]
        return game.row(game.attribute_named[attribute], score, game.chosen_options(options))

    def sheet(
        self,
        system: SystemId,
        scores: Annotated[list[ScoreInput], "Each attribute at most once."],
        options: OptionKeys = None,
    ) -> Sheet:
        """Modifiers and derived values. Derived values that lack a score are left out."""
        game = self.catalog[system]
        return game.sheet(scores, game.chosen_options(options))

    def preview_build(self, input: Annotated[BuildCharacterInput, "The build."]) -> BuildPreview:
        """The points and violations of a build, finished or not. Stores nothing."""
        return preview_build(self.catalog[input.system], input)

    def replay(self, receipt: Receipt) -> Character:
        """The character that a receipt stands for. Needs no store."""
        return replay(self.catalog, receipt)

    def choice_menus(self, receipt: Receipt) -> Sequence[ChoiceMenu]:
        """Every choice that a character has, with each option open or the reason why it is not."""
        return list(choice_menus(replay(self.catalog, receipt).state))

    def odds(self, formula: FormulaText, actor: NamedActor = None) -> Odds:
        """The exact odds of each total of a formula."""
        return exact_odds(self.formula_for(formula, actor))

    def method_odds(self, input: Annotated[MethodOddsInput, "The method."]) -> MethodOdds:
        """The odds of a score, a rank, each ranked score and the total under a method."""
        return method_odds(self.catalog[input.system], input)

    def roll_party(
        self,
        input: Annotated[RollCharacterInput, "Member n is rolled from the seed `<seed>/<n>`."],
        size: Annotated[Int, "How many, up to 1,000."],
    ) -> Sequence[Character]:
        """Rolls many characters from one seed. Stores nothing: `restoreSession` keeps a member."""
        return Party(self.catalog[input.system], input, size)

    def roll_dice(
        self, formula: FormulaText, seed: RollSeed = None, actor: NamedActor = None
    ) -> SeededRoll:
        """Rolls a formula. Stores nothing."""
        return seeded_roll(self.formula_for(formula, actor), seed)

    def roll_check(
        self,
        check: Annotated[Id, "One of the game's `checks`."],
        actor: Annotated[ActorInput, "Who makes the check."],
        inputs: Annotated[list[CheckValueInput] | None, "What the check asks for."] = None,
        seed: RollSeed = None,
    ) -> CheckResult:
        """Rolls one of a game's checks, with a seed of its own. Stores nothing."""
        found = find_actor(self.catalog, actor)
        return roll_check(found, found.game.check_named[check], inputs or (), seed_or_new(seed))

    def roll_unstored(self, input: RollCharacterInput) -> Character:
        return roll_character(self.catalog[input.system], input)

    def formula_for(self, text: str, actor: ActorInput | None) -> Formula:
        formula = parse_typed(text)
        return formula if actor is None else find_actor(self.catalog, actor).bound(formula)
