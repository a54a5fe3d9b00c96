"""The use cases that open, read and edit sessions."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters import editing
from rollwright.characters.character import Character, make_character
from rollwright.characters.choosing import ChoiceInput
from rollwright.characters.detail_steps import DetailInput, SkillInput
from rollwright.characters.edits import Edit
from rollwright.characters.methods import (
    BuildCharacterInput,
    RollCharacterInput,
    built_origin,
)
from rollwright.characters.state import State
from rollwright.dice import clean_seed
from rollwright.errors import invalid_input, limit_exceeded
from rollwright.meter import run_metered
from rollwright.play.keys import Attempt, RequestKey, forbidden, hashed, matches
from rollwright.play.logs import Logs, Write
from rollwright.play.seat_sessions import SeatSessions, is_seat
from rollwright.play.session_log import (
    EditEntry,
    OpeningEntry,
    Session,
    SessionEdit,
    check_version,
    decode_edit,
    decode_opening,
    encode,
    session_at,
    session_from,
)
from rollwright.play.session_snapshots import SNAPSHOT, read_snapshot, write_snapshot
from rollwright.play.stateless import AttributeName, Receipt, Stateless
from rollwright.rules.sheets import ScoreInput
from rollwright.shapes import Id, Int, Value
from rollwright.store import Entry, IndexChange

_attempt = partial(Attempt, "session")
_LONG = 12
"""From so many entries on, a session has a snapshot and an index of its request keys."""


class StartedSession(Value, frozen=True):
    """A new session."""

    session: Annotated[Session, "The session."]
    edit_key: Annotated[str, "Lets its holder edit the session. It is shown only here."]


Target = Annotated[SessionEdit, "Which session to edit."]


class _Found(NamedTuple):
    entries: list[Entry]
    """All of them or, if `session` is known, the first few."""
    version: int
    revision: int = 0
    session: Session | None = None


class Sessions:
    def __init__(self, stateless: Stateless, logs: Logs, of_seats: SeatSessions) -> None:
        self._of_seats = of_seats
        self._stateless = stateless
        self._catalog = stateless.catalog
        self._logs = logs

    async def session(self, id: Annotated[Id, "The session's id."]) -> Session:
        """A stored character."""
        if is_seat(id):
            return await self._of_seats.read(id)
        session_id = self._logs.clean_id(id)
        entries = await self._logs.read(session_id, _LONG)
        if len(entries) == _LONG:
            entries, _, _, session = await self._find_long(session_id, entries)
            if session:
                return session
        return await run_metered(partial(session_from, self._catalog, session_id, entries))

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

    async def reroll_scores(self, edit: Target) -> Session:
        """Takes the game's one general re-roll. The first set stays in the history."""
        return await self._edit(edit, editing.reroll_scores, "reroll")

    async def arrange_scores(
        self, edit: Target, scores: Annotated[list[ScoreInput], "Each total, used once."]
    ) -> Session:
        """Assigns the character's totals to its attributes."""
        return await self._edit(edit, editing.arrange_scores, "arrange", scores)

    async def choose(
        self, edit: Target, choices: Annotated[list[ChoiceInput], "The rest stay, if still legal."]
    ) -> Session:
        """Makes choices such as race and class, and rolls the values that wait for them."""
        return await self._edit(edit, editing.choose, "choose", choices)

    async def roll_for(
        self, edit: Target, keys: Annotated[list[Id], "Choices and rolled values, such as `gold`."]
    ) -> Session:
        """Leaves some choices or values to the character's seed. Asking again gives the same."""
        if is_seat(edit.session) and keys and await self._of_seats.roll_due(edit, keys):
            edit = replace(edit, if_version=None)
        return await self._edit(edit, editing.roll_for, "roll for", keys)

    async def complete_character(
        self,
        edit: Target,
        leave_dice: Annotated[
            bool | None, "For a seat's session: leave its dice to `rollInRoom`, with your entropy."
        ] = None,
    ) -> Session:
        """Makes every open decision from the character's seed, and keeps those already made."""
        if leave_dice or not is_seat(edit.session):
            return await self._edit(edit, editing.complete_character, "complete")
        session = await self._edit(edit, editing.complete_character, "complete and roll")
        edit = SessionEdit(edit.session, edit.edit_key)
        while await self._of_seats.roll_due(edit, ()):
            session = await self._edit(edit, editing.complete_character, "complete and roll")
        return session

    async def undo_step(self, edit: Target) -> Session:
        """Takes back the last decision. Details stay as written, and a re-roll stays taken."""
        return await self._edit(edit, editing.undo_step, "undo")

    async def write_details(
        self,
        edit: Target,
        details: Annotated[list[DetailInput], "Those left out stay as they are."],
    ) -> Session:
        """Writes down details such as a name, an age, a background or items."""
        return await self._edit(edit, editing.write_details, "details", details)

    async def choose_skills(
        self, edit: Target, skills: Annotated[list[SkillInput], "They replace any earlier choice."]
    ) -> Session:
        """Chooses the character's starting skills."""
        return await self._edit(edit, editing.choose_skills, "skills", skills)

    async def raise_score(
        self,
        edit: Target,
        attribute: AttributeName,
        amount: Annotated[Int, "By how much. The rise stops at the game's cap."],
    ) -> Session:
        """Gives a lasting bonus."""
        return await self._edit(edit, editing.raise_score, "raise", attribute, amount)

    async def lower_score(
        self,
        edit: Target,
        attribute: AttributeName,
        amount: Annotated[Int, "By how much. The fall stops at the game's floor."],
    ) -> Session:
        """Lowers a score for good. In a game without such falls it is a house rule."""
        return await self._edit(edit, editing.lower_score, "lower", attribute, amount)

    async def drop_rank(
        self,
        edit: Target,
        attribute: AttributeName,
        ranks: Annotated[Int | None, "By how many ranks; 1 by default."] = None,
    ) -> Session:
        """Lowers a score by whole ranks until it recovers."""
        count = 1 if ranks is None else ranks
        return await self._edit(edit, editing.drop_rank, "drop", attribute, count)

    async def recover_scores(
        self, edit: Target, attribute: Annotated[Id | None, "By default all that dropped."] = None
    ) -> Session:
        """Ends temporary drops."""
        return await self._edit(edit, editing.recover_scores, "recover", attribute)

    async def delete_session(self, edit: Target) -> Id:
        """Deletes a session for good, and gives its id. Safe to repeat. Receipts still work."""

        if is_seat(edit.session):
            raise invalid_input("A seat's session is deleted with its room.")

        async def check(session_id: str) -> int | None:
            found = await self._find(session_id)
            _check_key(edit, found.entries)
            check_version(edit, found.version)
            return edit.if_version

        return await self._logs.delete(edit.session, edit.edit_key, check)

    def _built(self, build: BuildCharacterInput) -> Character:
        game = self._catalog[build.system]
        return make_character(game, built_origin(game, build))

    async def _start(self, attempt: Attempt, make: Callable[[], Character]) -> StartedSession:
        def start() -> tuple[Entry, StartedSession]:
            character, edit_key, expires = make(), attempt.key("edit"), self._logs.next_expiry()
            origin, key_hash = character.state.origin, hashed(edit_key)
            opening = OpeningEntry(
                expires, origin, key_hash, character.steps, attempt.fingerprint, attempt.salt
            )
            session = session_at(attempt.log_id, 1, expires, character)
            return Entry(attempt.operation, encode(opening)), StartedSession(session, edit_key)

        return await self._logs.create(attempt, start, partial(self._started_before, attempt))

    def _started_before(self, attempt: Attempt, first: Entry) -> StartedSession:
        opening = decode_opening(first.data)
        attempt.resume(opening.fingerprint, opening.salt)
        session = session_from(self._catalog, attempt.log_id, [first])
        return StartedSession(session, attempt.key("edit"))

    async def _edit[*Values](
        self, edit: SessionEdit, make: Callable[[State, *Values], Edit], name: str, *values: *Values
    ) -> Session:
        """`name` and `values` are what a retry with the same request key must repeat."""

        def ask(state: State) -> Edit:
            return make(state, *values)

        if is_seat(edit.session):
            return await self._of_seats.edit(edit, ask, name, *values)
        logs = self._logs
        attempt = _attempt(edit.request_key, edit.if_version, name, *values)
        session_id = logs.clean_id(edit.session)

        def decide(found: _Found) -> tuple[Write | None, Session]:
            entries, version, revision, session = found
            _check_key(edit, entries)
            for at, entry in enumerate(entries, 1):
                if entry.operation == attempt.operation:
                    attempt.resume(decode_edit(entry.data).fingerprint if at > 1 else b"")
                    return None, session_from(self._catalog, session_id, entries[:at])
            check_version(edit, version)
            if version > limits.SESSION_EDITS:
                raise limit_exceeded(
                    f"A session takes {limits.SESSION_EDITS:,} edits. To go on, open a new one"
                    " from its receipt with restoreSession."
                )
            character = (session or session_from(self._catalog, session_id, entries)).character
            edited = EditEntry(logs.next_expiry(), ask(character.state), attempt.fingerprint)
            later = session_at(
                session_id, version + 1, edited.expires, character.after(edited.edit)
            )
            index = None
            if later.version >= _LONG:
                unindexed = [] if session else [each.operation for each in entries[_LONG:]]
                if attempt.fingerprint:
                    unindexed.append(attempt.operation)
                keys = dict.fromkeys(unindexed, b"1")
                index = IndexChange(revision, {**keys, SNAPSHOT: write_snapshot(later)})
            return Write(Entry(attempt.operation, encode(edited)), version, index), later

        async def try_once() -> tuple[Write | None, Session]:
            found = await self._find(session_id, attempt.operation)
            return await run_metered(partial(decide, found))

        return await logs.change(session_id, try_once)

    async def _find(self, session_id: str, *operations: bytes) -> _Found:
        entries = await self._logs.read(session_id, _LONG)
        if len(entries) < _LONG:
            return _Found(entries, len(entries))
        return await self._find_long(session_id, entries, *operations)

    async def _find_long(self, session_id: str, entries: list[Entry], *operations: bytes) -> _Found:
        """By its snapshot, unless it has none that is current or has seen one of `operations`."""
        logs = self._logs
        names = [SNAPSHOT, *operations]
        version, revision, (data, *seen) = await logs.store.look_up(logs.key(session_id), names)
        if data and not any(seen):
            read = partial(read_snapshot, self._catalog, session_id, data, version)
            if session := await run_metered(read):
                return _Found(entries, version, revision, session)
        entries = await logs.read(session_id)
        return _Found(entries, len(entries), revision)


def _check_key(edit: SessionEdit, entries: list[Entry]) -> None:
    if not matches(edit.edit_key, decode_opening(entries[0].data).key_hash):
        raise forbidden("the session's editKey")
