"""Which check a value on a sheet stands for, so that a client can roll it with one tap."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated

from rollwright.rules.check_format import Check, CheckInput, InputKind
from rollwright.shapes import Id, Value


class ShortcutInput(Value, frozen=True):
    """A value for one of a check's inputs."""

    key: Annotated[Id, "The input's key."]
    value: Annotated[str, "Its value."]


class Shortcut(Value, frozen=True):
    """The check that a value on a finished character's sheet stands for."""

    value: Annotated[Id, "An attribute's key, a cell as `attribute.column`, or a derived key."]
    check: Annotated[Id, "The check's key."]
    inputs: Annotated[Sequence[ShortcutInput], "All that `rollCheck` needs beside the actor."]


def shortcuts(
    checks: Sequence[Check], attributes: Sequence[str], on_sheet: Collection[str]
) -> list[Shortcut]:
    """A value stands for the first check that uses it."""
    found: dict[str, Shortcut] = {}
    for check in checks:
        for shortcut in _of_check(check, attributes):
            if shortcut.value in on_sheet:
                found.setdefault(shortcut.value, shortcut)
    return list(found.values())


def _of_check(check: Check, attributes: Sequence[str]) -> Iterator[Shortcut]:
    match [wanted for wanted in check.inputs if _is_required(wanted)]:
        case [CheckInput(kind=InputKind.ATTRIBUTE | InputKind.DERIVED) as wanted]:
            for key in attributes if wanted.kind is InputKind.ATTRIBUTE else wanted.choices:
                yield Shortcut(key, check.key, [ShortcutInput(wanted.key, key)])
        case []:
            texts = [wanted.otherwise for wanted in check.inputs]
            for stage in check.stages:
                texts += [stage.target, *(addition.formula for addition in stage.add)]
            yield from (
                Shortcut(text[1:], check.key, ()) for text in texts if text and text[0] == "@"
            )


def _is_required(wanted: CheckInput) -> bool:
    has_value = wanted.optional or wanted.default is not None or wanted.otherwise is not None
    return not has_value and wanted.kind not in (InputKind.FLAG, InputKind.SKILL)
