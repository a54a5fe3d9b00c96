"""A character's origin and steps as URL-safe text.

A receipt is its format, `r1` or `r2`, then unpadded base64url of MessagePack and a CRC-32.
The checksum catches damage, not forgery: anyone can write a receipt.
"""

import re

import msgspec
from isal.isal_zlib import crc32
from pybase64 import b64decode, b64encode_as_string

from rollwright import limits
from rollwright.characters import format1
from rollwright.characters.choice_steps import Choose, GiveSeed
from rollwright.characters.detail_steps import ChooseSkills, Describe
from rollwright.characters.origin import Origin, Stored
from rollwright.characters.play_steps import Bonus, Drop, Fall, Recover
from rollwright.characters.score_steps import Arrange, RerollScores
from rollwright.dice import parse
from rollwright.errors import RollwrightError, invalid_input, limit_exceeded, newer_version
from rollwright.meter import spend
from rollwright.rules.sets import SetRules
from rollwright.text import is_clean

_CreationStep = RerollScores | Arrange | Choose | GiveSeed | Describe | ChooseSkills
AnyStep = _CreationStep | Bonus | Fall | Drop | Recover
Steps = tuple[AnyStep, ...]


class _Content(Stored, frozen=True):
    origin: Origin
    steps: Steps = ()


_CHECKSUM_BYTES = 4
_URL_SAFE = b"-_"
_KEY = re.compile(r"[a-z0-9][a-z0-9._-]{0,39}")
_LATER_FORMAT = re.compile(r"r[3-9][\w-]{20,}")
_LONGEST_SEED = limits.SEED_LENGTH + len(f"/{limits.PARTY_SIZE}")
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_Content).decode
_decode_1 = msgspec.msgpack.Decoder(tuple[format1.OriginArray, list[format1.StepArray]]).decode


def write_receipt(origin: Origin, steps: Steps) -> str:
    """In the first format that can hold it, so that a character keeps its receipt for ever."""
    first_origin = format1.write_origin(origin)
    first_steps = [*map(format1.write_step, steps)] if steps else []
    if first_origin is None or None in first_steps:
        prefix, payload = "r2", _encode(_Content(origin, steps))
    else:
        prefix, payload = "r1", _encode((first_origin, first_steps))
    if steps:
        spend(len(payload) / 8 + len(steps))
    return _as_text(prefix, payload)


def fits_a_receipt(origin: Origin, steps: Steps) -> bool:
    """Format 2 is the longer, and far quicker to measure."""
    longest = len(_encode(_Content(origin, steps))) * 4 // 3 + 10
    return longest <= limits.RECEIPT_LENGTH or (
        len(write_receipt(origin, steps)) <= limits.RECEIPT_LENGTH
    )


def _as_text(prefix: str, payload: bytes) -> str:
    covered = payload if prefix == "r1" else prefix.encode() + payload
    checksum = crc32(covered).to_bytes(_CHECKSUM_BYTES)
    return prefix + b64encode_as_string(payload + checksum, _URL_SAFE, padded=False)


def read_receipt(receipt: str) -> tuple[Origin, Steps]:
    receipt = "".join(receipt.split())  # Mail and chat wrap long lines.
    if len(receipt) > limits.RECEIPT_LENGTH:
        raise limit_exceeded(f"A receipt has at most {limits.RECEIPT_LENGTH:,} characters.")
    prefix = receipt[:2]
    if prefix not in ("r1", "r2"):
        if _LATER_FORMAT.fullmatch(receipt):
            raise newer_version("receipt")
        raise invalid_input("This is not a receipt: those start r1 or r2.")
    try:
        decoded = b64decode(receipt[2:], _URL_SAFE, padded=False, ignorechars=b"")
        payload = decoded[:-_CHECKSUM_BYTES]
        if _as_text(prefix, payload) != receipt:
            raise damaged()
        origin, steps = _read_1(payload) if prefix == "r1" else _read_2(payload)
    except ValueError, RecursionError, msgspec.DecodeError:
        raise damaged() from None
    if len(steps) >= limits.STEPS or not is_sound(origin):
        raise damaged()
    return origin, steps


def _read_1(payload: bytes) -> tuple[Origin, Steps]:
    origin, steps = _decode_1(payload)
    return format1.read_origin(origin), tuple(map(format1.read_step, steps[: limits.STEPS]))


def _read_2(payload: bytes) -> tuple[Origin, Steps]:
    try:
        content = _decode(payload)
    except msgspec.ValidationError:
        # It is whole, by its checksum, and holds a field or a step that this version lacks.
        raise newer_version("receipt") from None
    return content.origin, content.steps


def damaged() -> RollwrightError:
    return invalid_input("The receipt is damaged. Copy it again, whole and unchanged.")


def is_sound(origin: Origin) -> bool:
    """Whether some pack could have given this origin."""
    keys = [origin.system, origin.revision, origin.method, *origin.attributes, *origin.options]
    if origin.seat:
        keys.append(origin.seat.room)
    if not (
        0 < len(set(origin.attributes)) == len(origin.attributes) <= limits.ATTRIBUTES
        and len(origin.options) <= limits.PACK_LIST
        and all(map(_KEY.fullmatch, keys))
    ):
        return False
    if origin.bought is not None:
        return (
            (origin.rules, origin.seed, origin.seat) == (None, None, None)
            and len(origin.bought) == len(origin.attributes)
            and all(score in limits.PACK_SCORES for score in origin.bought)
        )
    if origin.rules is None or origin.seed is None or origin.budget is not None:
        return False
    return is_clean(origin.seed, _LONGEST_SEED) and _can_be_rolled(origin.rules, origin.attributes)


def _can_be_rolled(rules: SetRules, attributes: tuple[str, ...]) -> bool:
    try:
        rules.check_shape(attributes)
        texts = {rules.formula, *(each.formula for each in rules.formulas or ())}
        formulas = list(map(parse, texts))
    except RollwrightError:
        return False
    return all(is_clean(text, 2 * limits.FORMULA_LENGTH) for text in texts) and all(
        not formula.names
        and formula.expected_draws <= limits.DICE_PER_SCORE
        and limits.PACK_SCORES.start <= formula.lowest
        and formula.highest < limits.PACK_SCORES.stop
        for formula in formulas
    )
