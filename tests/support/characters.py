import msgspec

from rollwright.characters.receipts import _as_text
from tests.support.server import ROOT

PACKS = ROOT / "tests/fixtures/packs-2"
LANTERN = (PACKS / "lantern.toml").read_text(encoding="utf-8")


def choices(**picks):
    return [
        {"key": key, "values": [values] if isinstance(values, str) else values}
        for key, values in picks.items()
    ]


def picks_of(character):
    return {choice["key"]: choice["values"] for choice in character["choices"]}


def numbers_of(character):
    return {value["key"]: value["value"] for value in character["sheet"]["derived"]}


def newer_receipts():
    """As a later release might write them."""
    origin = {"system": "gist", "revision": "0", "attributes": ["a"], "method": "m", "bought": [1]}
    contents = [
        {"origin": origin | {"level": 2}},
        {"origin": origin, "steps": [{"step": "level up"}]},
        {
            "origin": origin,
            "steps": [{"step": "choose", "picks": {"a": {"options": ["b"], "by": 1}}}],
        },
        {"origin": origin, "portrait": ""},
    ]
    return [*(_as_text("r2", msgspec.msgpack.encode(each)) for each in contents), "r3" + "A" * 40]
