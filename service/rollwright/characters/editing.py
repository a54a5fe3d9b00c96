"""The edits that a player can ask for. Sessions and the library both make them here."""

from collections.abc import Sequence

from rollwright.characters import choosing
from rollwright.characters.choosing import ChoiceInput
from rollwright.characters.completion import completion
from rollwright.characters.creation import new_scores
from rollwright.characters.detail_steps import ChooseSkills, Describe, DetailInput, SkillInput
from rollwright.characters.edits import Edit, edit_of
from rollwright.characters.play_steps import Bonus, Drop, Fall, Recover
from rollwright.characters.score_steps import Arrange, RerollScores
from rollwright.characters.state import State
from rollwright.rules.sheets import ScoreInput


def reroll_scores(state: State) -> Edit:
    return new_scores(state, RerollScores())


def arrange_scores(state: State, scores: Sequence[ScoreInput]) -> Edit:
    return new_scores(state, Arrange.asked(state, scores))


def choose(state: State, choices: Sequence[ChoiceInput]) -> Edit:
    return edit_of(choosing.choose(state, choices))


def roll_for(state: State, keys: Sequence[str]) -> Edit:
    return edit_of(choosing.roll_for(state, keys))


def complete_character(state: State) -> Edit:
    return edit_of(*completion(state))


def undo_step(_: State) -> Edit:
    return Edit(undo=True)


def write_details(state: State, details: Sequence[DetailInput]) -> Edit:
    return edit_of([Describe.asked(state, details)])


def choose_skills(_: State, skills: Sequence[SkillInput]) -> Edit:
    return edit_of([ChooseSkills.asked(skills)])


def raise_score(state: State, attribute: str, amount: int) -> Edit:
    return edit_of([Bonus.asked(state, attribute, amount)])


def lower_score(state: State, attribute: str, amount: int) -> Edit:
    return edit_of([Fall.asked(state, attribute, amount)])


def drop_rank(state: State, attribute: str, ranks: int) -> Edit:
    return edit_of([Drop.asked(state, attribute, ranks)])


def recover_scores(state: State, attribute: str | None) -> Edit:
    return edit_of([Recover.asked(state, attribute)])
