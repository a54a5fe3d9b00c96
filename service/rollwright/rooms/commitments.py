"""A room's secret, its commitment, and the seeds that come from it."""

import hmac
import secrets
from hashlib import sha256


def new_secret() -> str:
    return secrets.token_hex(32)


def commitment_to(secret: str) -> str:
    return sha256(f"rw1-commit:{secret}".encode()).hexdigest()


def seat_seed(secret: str, seat: int, attempt: int, entropy: str) -> str:
    message = f"rw1-seat:{seat}:{attempt}:{entropy}"
    return hmac.digest(secret.encode(), message.encode(), "sha256").hex()
