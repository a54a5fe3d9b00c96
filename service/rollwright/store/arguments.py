"""Arguments are made safe before they join a batch, where a bad one would fail its neighbours."""

from rollwright.store.interface import OPERATION_BYTES, TOMBSTONE, DeletedError, Entry

LAST_POSITION = 2**31


def encode_key(key: str) -> bytes:
    return key.encode("utf-8", "surrogatepass")


def encode_entry(entry: Entry) -> bytes:
    if len(entry.operation) != OPERATION_BYTES:
        raise ValueError(f"An operation id must be {OPERATION_BYTES} bytes long.")
    return entry.operation + entry.data


def decode_entries(records: list[bytes]) -> list[Entry]:
    if records and records[0].startswith(TOMBSTONE):
        raise DeletedError(records[0][OPERATION_BYTES:])
    return [Entry(record[:OPERATION_BYTES], record[OPERATION_BYTES:]) for record in records]


def clamp_position(position: int) -> int:
    return 0 if position <= 0 else min(position, LAST_POSITION)
