"""The use cases that open, read and edit sessions."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from msgspec.structs import replace

from rollwright.characters.character import Character, make_character
from rollwright.characters.detail_steps import ChooseSkills, Describe, DetailInput, SkillInput
from rollwright.characters.methods import (
    BuildCharacterInput,
    RollCharacterInput,
    built_origin,
)
from rollwright.characters.origin import Progress
from rollwright.characters.receipts import AnyStep
from rollwright.characters.score_steps import Arrange, Bonus, Drop, Recover, Reroll
from rollwright.dice import clean_seed
from rollwright.errors import Code, RollwrightError
from rollwright.play.keys import Attempt, RequestKey, forbidden, hashed, matches
from rollwright.play.logs import Decision, Logs
from rollwright.play.session_log import (
    Edited,
    Opened,
    Session,
    decode_edited,
    decode_opened,
    encode,
    session_at,
    session_from,
)
from rollwright.play.stateless import AttributeName, Receipt, Stateless
from rollwright.rules.sheets import ScoreInput
from rollwright.shapes import Id, Input, Int, Value
from rollwright.store import Entry

_attempt = partial(Attempt, "session")


class StartedSession(Value, frozen=True):
    """A new session."""

    session: Annotated[Session, "The session."]
    edit_key: Annotated[str, "Lets its holder edit the session. It is shown only here."]


class SessionEdit(Input, frozen=True):
    """Which session to edit, and by what right."""

    session: Annotated[Id, "The session's id."]
    edit_key: Annotated[str, "The key that came with the session."]
    if_version: Annotated[Int | None, "If the session has another version, it is a CONFLICT."] = (
        None
    )
    request_key: RequestKey = None


Edit = Annotated[SessionEdit, "Which session to edit."]


class Sessions:
    def __init__(self, stateless: Stateless, logs: Logs) -> None:
        self._stateless = stateless
        self._catalog = stateless.catalog
        self._logs = logs

    async def session(self, id: Annotated[Id, "The session's id."]) -> Session:
        """A stored character."""
        session_id = self._logs.clean_id(id)
        return session_from(self._catalog, session_id, await self._logs.read(session_id))

    async def roll_character(
        self, input: Annotated[RollCharacterInput, "How to roll."], request_key: RequestKey = None
    ) -> StartedSession:
        """Rolls a character, and opens a session for it."""
        if request_key is not None and input.seed is not None:
            input = replace(input, seed=clean_seed(input.seed))
        attempt = _attempt(request_key, "roll", input)
        return await self._start(attempt, partial(self._stateless.roll_unstored, input))

    async def build_character(
        self, input: Annotated[BuildCharacterInput, "The build."], request_key: RequestKey = None
    ) -> StartedSession:
        """Makes a character by point-buy or from an array, and opens a session for it."""
        return await self._start(_attempt(request_key, "build", input), partial(self._built, input))

    async def restore_session(
        self, receipt: Receipt, request_key: RequestKey = None
    ) -> StartedSession:
        """Opens a new session for the character that a receipt stands for."""
        attempt = _attempt(request_key, "restore", receipt)
        return await self._start(attempt, partial(self._stateless.replay, receipt))

    async def reroll_scores(self, edit: Edit) -> Session:
        """Takes the game's one general re-roll. The first set stays in the history."""
        return await self._edit(edit, lambda _: Reroll(), "reroll")

    async def arrange_scores(
        self, edit: Edit, scores: Annotated[list[ScoreInput], "Each total, used once."]
    ) -> Session:
        """Assigns the character's totals to its attributes."""
        return await self._edit(edit, lambda now: Arrange.asked(now, scores), "arrange", scores)

    async def write_details(
        self, edit: Edit, details: Annotated[list[DetailInput], "Those left out stay as they are."]
    ) -> Session:
        """Writes down details such as a name, an age, a background or items."""
        return await self._edit(edit, lambda now: Describe.asked(now, details), "details", details)

    async def choose_skills(
        self, edit: Edit, skills: Annotated[list[SkillInput], "They replace any earlier choice."]
    ) -> Session:
        """Chooses the character's starting skills."""
        return await self._edit(edit, lambda _: ChooseSkills.asked(skills), "skills", skills)

    async def raise_score(
        self,
        edit: Edit,
        attribute: AttributeName,
        amount: Annotated[Int, "By how much. The rise stops at the game's cap."],
    ) -> Session:
        """Gives a lasting bonus."""
        return await self._edit(
            edit, lambda now: Bonus.asked(now, attribute, amount), "raise", attribute, amount
        )

    async def drop_rank(
        self,
        edit: Edit,
        attribute: AttributeName,
        ranks: Annotated[Int | None, "By how many ranks; 1 by default."] = None,
    ) -> Session:
        """Lowers a score by whole ranks until it recovers."""
        count = 1 if ranks is None else ranks
        return await self._edit(
            edit, lambda now: Drop.asked(now, attribute, count), "drop", attribute, count
        )

    async def recover_scores(
        self, edit: Edit, attribute: Annotated[Id | None, "By default all that dropped."] = None
    ) -> Session:
        """Ends temporary drops."""
        return await self._edit(
            edit, lambda now: Recover.asked(now, attribute), "recover", attribute
        )

    async def delete_session(self, edit: Edit) -> Id:
        """Deletes a session for good, and gives its id. Safe to repeat. Receipts still work."""

        def check(entries: list[Entry]) -> int | None:
            _check_key(edit, entries)
            _check_version(edit, entries)
            return edit.if_version

        return await self._logs.delete(edit.session, edit.edit_key, check)

    def _built(self, build: BuildCharacterInput) -> Character:
        game = self._catalog[build.system]
        return make_character(game, built_origin(game, build))

    async def _start(self, attempt: Attempt, make: Callable[[], Character]) -> StartedSession:
        def start() -> tuple[Entry, StartedSession]:
            character, edit_key, expires = make(), attempt.key("edit"), self._logs.next_expiry()
            origin, steps = character.progress.origin, character.steps
            opened = Opened(
                1, expires, origin, steps, hashed(edit_key), attempt.fingerprint, attempt.salt
            )
            session = session_at(attempt.log_id, 1, expires, character)
            return Entry(attempt.operation, encode(opened)), StartedSession(session, edit_key)

        return await self._logs.create(attempt, start, partial(self._started_before, attempt))

    def _started_before(self, attempt: Attempt, first: Entry) -> StartedSession:
        opened = decode_opened(first.data)
        attempt.resume(opened.fingerprint, opened.salt)
        session = session_from(self._catalog, attempt.log_id, [first])
        return StartedSession(session, attempt.key("edit"))

    async def _edit(
        self, edit: SessionEdit, ask: Callable[[Progress], AnyStep], *request: object
    ) -> Session:
        logs = self._logs
        attempt = _attempt(edit.request_key, edit.if_version, *request)
        session_id = logs.clean_id(edit.session)

        def decide(entries: list[Entry]) -> Decision[Session]:
            _check_key(edit, entries)
            for version, entry in enumerate(entries, 1):
                if entry.operation == attempt.operation:
                    attempt.resume(decode_edited(entry.data).fingerprint if version > 1 else b"")
                    return None, session_from(self._catalog, session_id, entries[:version])
            _check_version(edit, entries)
            character = session_from(self._catalog, session_id, entries).character
            edited = Edited(1, logs.next_expiry(), ask(character.progress), attempt.fingerprint)
            session = session_at(
                session_id, len(entries) + 1, edited.expires, character.after(edited.step)
            )
            return Entry(attempt.operation, encode(edited)), session

        return await logs.change(session_id, decide)


def _check_key(edit: SessionEdit, entries: list[Entry]) -> None:
    if not matches(edit.edit_key, decode_opened(entries[0].data).key_hash):
        raise forbidden("the session's editKey")


def _check_version(edit: SessionEdit, entries: list[Entry]) -> None:
    version = len(entries)
    if edit.if_version not in (None, version):
        message = f"The session is at version {version}. Read it again, then edit."
        raise RollwrightError(Code.CONFLICT, message, version=version)
