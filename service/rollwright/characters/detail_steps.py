"""The steps in which a player writes down details and skills."""

from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Self

from msgspec import Meta
from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.state import State
from rollwright.characters.steps import Step, StepKind
from rollwright.errors import invalid_input
from rollwright.rules.format import FEW, Key
from rollwright.rules.system import check_list
from rollwright.shapes import Id, Input, Int
from rollwright.text import clean_text, is_clean, listed, quoted, same_text, whole_number

_FEW_TEXTS = Meta(max_length=limits.LIST_LENGTH)


class DetailInput(Input, frozen=True):
    """What to write down for one of a game's details."""

    key: Annotated[Id, "One of the game's `details`, such as `name`."]
    values: Annotated[list[str], "Its values as text; none erases it."]


class SkillInput(Input, frozen=True):
    """A chosen skill."""

    name: Annotated[str, "Any name."]
    level: Annotated[Int, "Its level."]


class Describe(Step, frozen=True, tag="details"):
    kind: ClassVar = StepKind.DETAILS
    details: Annotated[dict[Key, Annotated[tuple[str, ...], _FEW_TEXTS]], FEW]

    @classmethod
    def asked(cls, state: State, details: Sequence[DetailInput]) -> Self:
        written: dict[str, tuple[str, ...]] = {}
        for given in details:
            rule = state.game.detail_named[given.key]
            if rule.key in written:
                raise invalid_input(f"{rule.name} is given twice. Put its values in one list.")
            check_list(given.values, f"values for {rule.name}")
            texts = [clean_text(text, rule.key, limits.TEXT_LENGTH) for text in given.values]
            if rule.is_number:
                texts = [text if (n := whole_number(text)) is None else str(n) for text in texts]
            written[rule.key] = tuple(filter(same_text, texts))
        if not written:
            raise invalid_input("Give at least one detail.")
        return cls(written)

    def fits(self, state: State) -> bool:
        texts = (text for values in self.details.values() for text in values)
        kept = self.details.keys() | state.details.keys()
        return len(kept) <= limits.LIST_LENGTH and all(
            is_clean(text, limits.TEXT_LENGTH) for text in texts
        )

    def violations(self, state: State) -> Iterator[str]:
        for key, values in self.details.items():
            rule = state.game.detail_named.get(key)
            if not rule:
                yield f"{state.game.name} has no detail {key}."
                continue
            if len(values) > rule.count:
                yield f"{rule.name} takes {rule.count}, not {len(values)}."
            for text in values:
                if rule.is_number and not text.isdecimal():
                    yield f"{rule.name} is a whole number, 0 or more, and not {quoted(text)}."

    def applied(self, state: State) -> State:
        details = {**state.details, **self.details}
        return replace(state, details={key: texts for key, texts in details.items() if texts})

    def summary(self, before: State) -> str:
        written = (f"{key}: {listed(texts) or 'nothing'}" for key, texts in self.details.items())
        return f"Wrote down {'; '.join(written)}."


class ChooseSkills(Step, frozen=True, tag="skills"):
    kind: ClassVar = StepKind.SKILLS
    skills: Annotated[tuple[tuple[str, Int], ...], _FEW_TEXTS]

    @classmethod
    def asked(cls, skills: Sequence[SkillInput]) -> Self:
        check_list(skills, "skills")
        names = [clean_text(skill.name, "skill's name", limits.TEXT_LENGTH) for skill in skills]
        if not all(map(same_text, names)):
            raise invalid_input("A skill has no name. Give each one a name.")
        return cls(tuple(zip(names, (skill.level for skill in skills), strict=True)))

    def fits(self, state: State) -> bool:
        return all(is_clean(name, limits.TEXT_LENGTH) for name, _ in self.skills)

    def violations(self, state: State) -> Iterator[str]:
        rule = state.game.skills
        if not rule:
            yield f"{state.game.name} has no starting skills."
            return
        if len(self.skills) != rule.count:
            yield f"Choose {rule.count} skills, not {len(self.skills)}."
        if (spent := sum(level for _, level in self.skills)) != rule.points:
            yield f"The skills' levels must add up to {rule.points}, not {spent}."
        seen = set()
        for name, level in self.skills:
            if same_text(name) in seen:
                yield f"{quoted(name)} is chosen twice."
            seen.add(same_text(name))
            if not rule.min_level <= level <= rule.max_level:
                yield f"{quoted(name)} is {level}; a level is {rule.min_level} to {rule.max_level}."

    def applied(self, state: State) -> State:
        return replace(state, skills=self.skills)

    def summary(self, before: State) -> str:
        return f"Chose the skills {listed(f'{name} {level}' for name, level in self.skills)}."
