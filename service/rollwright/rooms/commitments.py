"""A room's secret, the secret of each roll, their commitments, and the seeds that they give."""

import hmac
import secrets
from hashlib import sha256


def new_secret() -> str:
    return secrets.token_hex(32)


def commitment_to(secret: str) -> str:
    return sha256(f"rw1-commit:{secret}".encode()).hexdigest()


def seat_seed(secret: str, seat: int, number: int, entropy: str) -> str:
    """`secret` is the roll's own or, in format 1, the room's."""
    message = f"rw1-seat:{seat}:{number}:{entropy}"
    return hmac.digest(secret.encode(), message.encode(), "sha256").hex()


def roll_secret(secret: str, seat: int, number: int) -> str:
    return hmac.digest(secret.encode(), f"rw1-roll:{seat}:{number}".encode(), "sha256").hex()


def roll_commitment(secret: str, seat: int, number: int) -> str:
    return commitment_to(roll_secret(secret, seat, number))
