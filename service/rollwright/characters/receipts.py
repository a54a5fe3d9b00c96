"""A character's origin and steps as URL-safe text.

Format 1 is `r1`, then unpadded base64url of MessagePack `[origin, steps]` and its CRC-32.
The checksum catches damage, not forgery: anyone can write a receipt.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from zlib import crc32

import msgspec

from rollwright import limits
from rollwright.characters.detail_steps import ChooseSkills, Describe
from rollwright.characters.origin import Origin
from rollwright.characters.score_steps import Arrange, Bonus, Drop, Recover, Reroll
from rollwright.dice import parse
from rollwright.errors import RollwrightError, invalid_input, limit_exceeded
from rollwright.meter import spend
from rollwright.text import is_clean

AnyStep = Reroll | Arrange | Bonus | Drop | Recover | Describe | ChooseSkills
Steps = tuple[AnyStep, ...]

_PREFIX = "r1"
_CHECKSUM_BYTES = 4
_KEY = re.compile(r"[a-z0-9][a-z0-9._-]{0,39}")
_LONGEST_SEED = limits.SEED_LENGTH + len(f"/{limits.PARTY_SIZE}")
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[Origin, Steps]).decode


def write_receipt(origin: Origin, steps: Steps) -> str:
    payload = _encode((origin, steps))
    if steps:
        spend(len(payload) / 8)
    return _as_text(payload)


def _as_text(payload: bytes) -> str:
    checksum = crc32(payload).to_bytes(_CHECKSUM_BYTES)
    return _PREFIX + urlsafe_b64encode(payload + checksum).rstrip(b"=").decode()


def read_receipt(receipt: str) -> tuple[Origin, Steps]:
    receipt = "".join(receipt.split())  # Mail and chat wrap long lines.
    if len(receipt) > limits.RECEIPT_LENGTH:
        raise limit_exceeded(f"A receipt has at most {limits.RECEIPT_LENGTH:,} characters.")
    if not receipt.startswith(_PREFIX):
        raise invalid_input(f"This is not a receipt that this server reads: those start {_PREFIX}.")
    try:
        payload = urlsafe_b64decode(receipt.removeprefix(_PREFIX) + "==")[:-_CHECKSUM_BYTES]
        if _as_text(payload) != receipt:
            raise damaged()
        origin, steps = _decode(payload)
        if len(steps) >= limits.LOG_ENTRIES or not _is_sound(origin):
            raise damaged()
    except (ValueError, msgspec.DecodeError, RollwrightError):
        raise damaged() from None
    return origin, steps


def damaged() -> RollwrightError:
    return invalid_input("The receipt is damaged. Copy it again, whole and unchanged.")


def _is_sound(origin: Origin) -> bool:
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
            (origin.formula, origin.seed, origin.seat) == (None, None, None)
            and len(origin.bought) == len(origin.attributes)
            and all(score in limits.PACK_SCORES for score in origin.bought)
        )
    if origin.formula is None or origin.seed is None or origin.budget is not None:
        return False
    formula = parse(origin.formula)
    return (
        is_clean(origin.seed, _LONGEST_SEED)
        and formula.text == origin.formula
        and not formula.names
        and formula.expected_draws <= limits.DICE_PER_SCORE
        and limits.PACK_SCORES.start <= formula.lowest
        and formula.highest < limits.PACK_SCORES.stop
    )
