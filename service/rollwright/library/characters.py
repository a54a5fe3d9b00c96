"""A character with its steps and checks as methods."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from msgspec.structs import astuple

from rollwright.characters import character as domain
from rollwright.characters import editing
from rollwright.characters.actors import Actor, actor_of
from rollwright.characters.checks import CheckResult, roll_check
from rollwright.characters.choice_views import ChoiceMenu, choice_menus
from rollwright.characters.detail_steps import DetailInput, SkillInput
from rollwright.characters.edits import Edit
from rollwright.characters.methods import seed_or_new
from rollwright.dice import Odds
from rollwright.library import arguments, sheets
from rollwright.library.arguments import CheckInputs, Choices, Scores, Seed, Texts, checked
from rollwright.library.formulas import odds_as, roll_as
from rollwright.play.stateless import SeededRoll
from rollwright.shapes import Int


class Character(domain.Character, frozen=True):
    """A character, with every field that the API gives it.

    It never changes: a step returns a new character, or raises `RollwrightError` if the rules
    forbid it. Two characters are equal if their receipts are.

    >>> hero = rollwright.games()[0].roll(seed="tavern")
    >>> hero.write_details({"name": "Wren"}).details
    [Detail(key='name', name='Name', values=('Wren',))]
    """

    @classmethod
    def of(cls, character: domain.Character) -> Character:
        return cls(*astuple(character))

    @property
    def scores(self) -> dict[str, int]:
        """The current score of each attribute, by key."""
        return dict(zip(self.state.origin.attributes, self.state.current, strict=True))

    @property
    def values(self) -> dict[str, float]:
        """The numbers on its sheet, such as hit points, by key."""
        return {each.key: each.value for each in self.sheet.derived}

    @property
    def choice_menus(self) -> list[ChoiceMenu]:
        """Every choice that it has, with each option open or the reason why it is not."""
        return list(choice_menus(self.state))

    def reroll(self) -> Character:
        """Takes the game's one general re-roll."""
        return self._edited(editing.reroll_scores)

    def arrange(self, scores: Scores) -> Character:
        """Assigns its totals to its attributes, each total once."""
        return self._edited(editing.arrange_scores, arguments.score_inputs(scores))

    def choose(self, choices: Choices) -> Character:
        """Makes choices, as in `{"class": "wizard", "skills": ["arcana", "history"]}`."""
        return self._edited(editing.choose, arguments.choice_inputs(choices))

    def roll_for(self, keys: Texts) -> Character:
        """Leaves some choices or values, such as `gold`, to its seed."""
        return self._edited(editing.roll_for, arguments.texts("keys", keys))

    def complete(self) -> Character:
        """Makes every open decision from its seed, and keeps those already made."""
        return self._edited(editing.complete_character)

    def undo(self) -> Character:
        """Takes back the last decision."""
        return self._edited(editing.undo_step)

    def write_details(self, details: Mapping[str, Texts]) -> Character:
        """Writes down details, as in `{"name": "Wren"}`. An empty list erases one."""
        given = arguments.pairs("details", details)
        inputs = [DetailInput(key, arguments.texts(key, values)) for key, values in given]
        return self._edited(editing.write_details, inputs)

    def choose_skills(self, levels: Mapping[str, int]) -> Character:
        """Chooses its starting skills, in a game whose skills are free text."""
        skills = [SkillInput(*pair) for pair in arguments.pairs("levels", levels, Int)]
        return self._edited(editing.choose_skills, skills)

    def raise_score(self, attribute: str, amount: int = 1) -> Character:
        """Gives a lasting bonus."""
        return self._score_changed(editing.raise_score, attribute, checked("amount", amount, Int))

    def lower_score(self, attribute: str, amount: int = 1) -> Character:
        """Lowers a score for good."""
        return self._score_changed(editing.lower_score, attribute, checked("amount", amount, Int))

    def drop_rank(self, attribute: str, ranks: int = 1) -> Character:
        """Lowers a score by whole ranks until it recovers."""
        return self._score_changed(editing.drop_rank, attribute, checked("ranks", ranks, Int))

    def recover(self, attribute: str | None = None) -> Character:
        """Ends the temporary drop of one attribute, or of all."""
        return self._edited(editing.recover_scores, checked("attribute", attribute, str | None))

    def check(
        self, check: str, inputs: CheckInputs | None = None, *, seed: Seed = None
    ) -> CheckResult:
        """Rolls one of its game's checks, and works out the exact chance."""
        return check_as(actor_of(self), check, inputs, seed)

    def roll(self, formula: str, *, seed: Seed = None) -> SeededRoll:
        """Rolls a formula whose names, such as `@strength`, are this character's."""
        return roll_as(actor_of(self), formula, seed)

    def odds(self, formula: str) -> Odds:
        """The exact odds of such a formula."""
        return odds_as(actor_of(self), formula)

    def _edited(self, make_edit: Callable[..., Edit], *inputs: Any) -> Character:
        return self.of(self.after(make_edit(self.state, *inputs)))

    def _score_changed(self, make_edit: Callable[..., Edit], attribute: str, by: int) -> Character:
        return self._edited(make_edit, checked("attribute", attribute, str), by)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Character) and self.receipt == other.receipt

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.receipt)

    def __copy__(self) -> Character:
        return self

    def __deepcopy__(self, _: object) -> Character:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("A character is not pickled. Keep its `receipt`, and `replay` that.")

    def __repr__(self) -> str:
        return f"Character(system={self.system!r}, seed={self.seed!r}, scores={self.scores})"

    def __str__(self) -> str:
        return sheets.as_text(self)

    def _repr_html_(self) -> str:
        return sheets.as_html(self)


def check_as(actor: Actor, check: str, inputs: CheckInputs | None, seed: Seed) -> CheckResult:
    rule = actor.game.check_named[checked("check", check, str)]
    values = arguments.check_inputs(inputs)
    return roll_check(actor, rule, values, seed_or_new(checked("seed", seed, Seed)))
