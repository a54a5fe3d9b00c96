"""A seat's unfinished character, as a session with the seat's id, and its ticket for a key."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.character import Character, make_character
from rollwright.characters.edits import Edit, amended, can_undo
from rollwright.characters.methods import BuildCharacterInput, built_origin
from rollwright.characters.receipts import Steps
from rollwright.characters.state import State
from rollwright.errors import Code, RollwrightError, limit_exceeded, rule_violation
from rollwright.meter import run_metered
from rollwright.play.keys import Attempt, RequestKey, forbidden
from rollwright.play.room_reader import RoomReader
from rollwright.play.room_writer import RoomWriter, Transaction, read_draft
from rollwright.play.rooms import RoomId
from rollwright.play.seats import Ticket
from rollwright.play.session_log import Session, SessionEdit, check_version, session_at
from rollwright.rooms import events, moves
from rollwright.rooms.drafts import (
    Draft,
    carried_over,
    check_dice_kept,
    check_picks_stand,
    check_play_fits,
    condensed,
    draft_character,
    due_draws,
    with_draws,
)
from rollwright.rooms.room import Seat
from rollwright.rooms.state import PlayStep, change_of
from rollwright.rooms.submissions import source_violations
from rollwright.rules.sheets import ScoreInput
from rollwright.shapes import Id
from rollwright.text import Names

_MOST_CHANGES = limits.STEPS - 2 * limits.SUBMITTED_STEPS
"""In play. The rest of a history is kept for any hand-in or draft, and the room's rolls for it."""
_SEAT_ID = re.compile(r"\s*(\w+):(\d{1,3})\s*")


def is_seat(session_id: str) -> bool:
    return ":" in session_id


class SeatSessions:
    def __init__(self, reader: RoomReader, writer: RoomWriter) -> None:
        self._reader = reader
        self._move = writer.move

    async def build_seat(
        self,
        room: RoomId,
        ticket: Ticket,
        scores: Annotated[list[ScoreInput], "A score for each attribute."],
        method: Annotated[Id | None, "By default the room's first that is not rolled."] = None,
        request_key: RequestKey = None,
    ) -> Session:
        """Buys or corrects the scores in a seat's session, which keeps all that is still legal."""

        async def decide(transaction: Transaction) -> Session:
            seat = await transaction.seat_of_ticket(ticket)
            moves.check_format(seat.rules)
            draft = await transaction.draft(seat)
            if not transaction.earlier_call():
                moves.check_active(seat.state)
                draft = await run_metered(partial(_built, seat, draft, scores, method))
                transaction.save_draft(seat, draft)
            return await run_metered(partial(_session, seat, draft, transaction.expires))

        attempt = Attempt("move", request_key, "build", ticket, scores, method)
        return await self._move(room, attempt, decide)

    async def read(self, session_id: str) -> Session:
        room_id, number = self._parts(session_id)
        log, snapshot, _ = await self._reader.latest(room_id)
        if not log.rules.format or not 1 <= number <= snapshot.room.seats:
            raise self._reader.logs.not_found()
        [seat] = await log.seats(snapshot, [number])
        draft = await read_draft(log, number)
        return await run_metered(partial(_session, seat, draft, snapshot.expires))

    async def edit(
        self, edit: SessionEdit, ask: Callable[[State], Edit], *request: object
    ) -> Session:
        async def decide(transaction: Transaction) -> Session:
            seat, draft = await self._own(transaction, edit)
            if not transaction.earlier_call():
                _check_edit(seat, draft, edit)
                made = await run_metered(partial(_edited, seat, draft, ask))
                if isinstance(made, Draft):
                    transaction.save_draft(seat, draft := made)
                else:
                    seat = await transaction.apply_to_seat(events.Changed(seat.number, made), seat)
            return await run_metered(partial(_session, seat, draft, transaction.expires))

        attempt = Attempt("move", edit.request_key, edit.edit_key, *request)
        return await self._move(self._parts(edit.session)[0], attempt, decide)

    async def roll_due(self, edit: SessionEdit, keys: Sequence[str]) -> bool:
        """Has the room roll these values, with no entropy. False if there is nothing to roll."""
        room_id = self._parts(edit.session)[0]
        if edit.request_key is not None:
            # A key that has been used makes the edit a retry or a conflict, and neither rolls.
            operation = Attempt("move", edit.request_key).operation
            _, _, found = await self._reader.latest(room_id, [operation])
            if any(found.values):
                return False

        async def decide(transaction: Transaction) -> bool:
            seat, draft = await self._own(transaction, edit)
            if transaction.snapshot.room.is_closed and not keys:
                return False  # What was due stays in `missing`.
            draws = await run_metered(lambda: due_draws(_character(seat, draft).state, keys))
            if draws:
                _check_edit(seat, draft, edit)
                await transaction.apply(events.ValuesRolled(seat.number, draws, entropy=""), seat)
            return bool(draws)

        return await self._move(room_id, None, decide)

    async def _own(self, transaction: Transaction, edit: SessionEdit) -> tuple[Seat, Draft | None]:
        moves.check_format(transaction.log.rules)
        seat = await transaction.seat_of_ticket(edit.edit_key)
        if seat.number != self._parts(edit.session)[1]:
            raise forbidden("this seat's ticket")
        return seat, await transaction.draft(seat)

    def _parts(self, session_id: str) -> tuple[str, int]:
        logs = self._reader.logs
        if not (found := _SEAT_ID.fullmatch(session_id)):
            raise logs.not_found()
        return logs.clean_id(found[1]), int(found[2])


def _version(seat: Seat, draft: Draft | None) -> int:
    return seat.state.revision + (draft.edits if draft else 0)


def _check_edit(seat: Seat, draft: Draft | None, edit: SessionEdit) -> None:
    moves.check_active(seat.state)
    check_version(edit, _version(seat, draft))


def _character(seat: Seat, draft: Draft | None) -> Character:
    if character := draft_character(seat, draft):
        return character
    message = "This seat has no scores yet. Start with rollSeat or buildSeat."
    raise RollwrightError(Code.NOT_FOUND, message)


def _in_play(seat: Seat, character: Character) -> Character:
    if not seat.state.changes:
        return character
    steps = character.steps + seat.state.play_steps
    return make_character(seat.game, character.state.origin, steps)


def _session(seat: Seat, draft: Draft | None, expires: int) -> Session:
    character = _in_play(seat, _character(seat, draft))
    return session_at(seat.id, _version(seat, draft), expires, character)


def _draft_of(seat: Seat, old: Draft | None, character: Character, decisions: int) -> Draft:
    character, state = condensed(character), seat.state
    edits = 1 + (old.edits if old else 0)
    counts = edits, state.submissions, len(state.changes), decisions
    return Draft(character.state.origin, character.steps, *counts)


def _edited(seat: Seat, draft: Draft | None, ask: Callable[[State], Edit]) -> Draft | events.Change:
    before = _character(seat, draft)
    whole = _in_play(seat, before)
    edit, changes = ask(whole.state), len(seat.state.changes)
    decisions = draft.decisions if draft and draft.changes == changes else 0
    if edit.undo and changes and not decisions:
        return events.Change(events.ChangeKind.UNDO)
    if edit.steps and isinstance(edit.steps[0], PlayStep):
        return _change_in_play(seat, ask)
    if not edit.undo:
        whole.after(edit)  # Raises if the rules refuse it.
    steps: Steps = amended(before.steps, edit)
    after = with_draws(seat, make_character(seat.game, before.state.origin, steps))
    check_dice_kept(seat, before.state, after.state)
    check_picks_stand(edit.steps, after.state)
    is_decision = can_undo(edit.steps)
    return _draft_of(seat, draft, after, max(decisions + is_decision - edit.undo, 0))


def _change_in_play(seat: Seat, ask: Callable[[State], Edit]) -> events.Change:
    """It is asked of the character in the chain, whose scores may differ from the draft's."""
    moves.check_has_character(seat.state)
    if len(seat.state.changes) >= _MOST_CHANGES:
        raise limit_exceeded(
            f"A seat has at most {_MOST_CHANGES:,} changes in play. It can still roll, and"
            " undoStep takes the last change back."
        )
    played = seat.state.character(seat.rules, seat.game, in_play=True)
    [step] = (edit := ask(played.state)).steps
    assert isinstance(step, PlayStep)
    played.after(edit)  # Raises if the rules refuse it.
    return change_of(seat.rules, step)


def _built(seat: Seat, draft: Draft | None, scores: list[ScoreInput], method: str | None) -> Draft:
    rules, game = seat.rules, seat.game
    if seat.state.sets:
        raise rule_violation(["This seat has rolled its scores, so it does not buy them."])
    if not (builds := [each for each in rules.methods if not each.formula]):
        raise rule_violation(["This room allows no build. Roll the scores with rollSeat."])
    named = Names("build method in this room", ((each.key, each.key, each) for each in builds))
    allowed = builds[0] if method is None else named[method]
    request = BuildCharacterInput(game.id, scores, allowed.key, allowed.budget, [*rules.options])
    origin = replace(built_origin(game, request), rolls_in_room=True)
    before = draft_character(seat, draft)
    after = (
        with_draws(seat, carried_over(before, origin)) if before else make_character(game, origin)
    )
    if violations := list(source_violations(rules, seat.state, after)):
        raise rule_violation(violations)
    if before:
        check_dice_kept(seat, before.state, after.state)
    check_play_fits(seat, after.state)
    return _draft_of(seat, draft, after, 0)
