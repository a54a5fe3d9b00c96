"""Coverage-guided fuzzing of one parser. Run by scripts/fuzz, and not by the tests.

Only the parser's own clear error may come out, and whatever it accepts must be usable.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris
import msgspec

with atheris.instrument_imports(include=["rollwright"]):
    from rollwright.characters.character import replay
    from rollwright.characters.methods import RollCharacterInput
    from rollwright.characters.receipts import _as_text, read_receipt
    from rollwright.dice import Stream, distribution, odds_cost, parse, roll
    from rollwright.errors import RollwrightError
    from rollwright.play.stateless import Stateless
    from rollwright.rules.catalog import BUILT_IN_PACKS, load_catalog
    from rollwright.rules.loader import load_system
    from rollwright.rules.problems import PackError
    from rollwright.shapes import plain
    from rollwright.text import Names

FIXTURES = Path(__file__).parents[1] / "fixtures"
CATALOG = load_catalog()
FORMULAS = ["4d6kh3+2", "floor(3d6rr1/2)[fire]", "max(2d20kl1,1d%)*-2", "5d10xo>=9cs>7", "4dFmin0"]
FORMULAS += ["3d6ro<3dh1dl1", "2d6!max5 − @a.b", "ceil(min(1d4,2)/(1d3))"]


def formula(data):
    try:
        parsed = parse(data.decode(errors="replace"))
    except RollwrightError:
        return
    assert parse(parsed.text).text == parsed.text
    if not parsed.names:
        rolled = roll(parsed, Stream("fuzz", "dice/0"))
        assert parsed.lowest <= rolled.total <= parsed.highest
        plain(rolled)
        if odds_cost(parsed) < 3000:
            odds = distribution(parsed)
            assert rolled.total in odds.weights or sum(odds.weights.values()) < odds.denominator


def receipt(data):
    # With a right checksum, or nearly every input would stop at that.
    for text in (data.decode(errors="replace"), _as_text(data)):
        try:
            character = replay(CATALOG, text)
        except RollwrightError:
            continue
        assert plain(replay(CATALOG, character.receipt)) == plain(character)


def pack(data):
    try:
        game = load_system(data)
    except PackError:
        return
    msgspec.json.encode(plain(game))
    service = Stateless(Names("game", [(game.id, game.name, game)]))
    for method in game.methods:
        if method.formula:
            wish = RollCharacterInput(game.id, "fuzz", method.key)
            character = service.roll_unstored(wish)
            assert plain(service.replay(character.receipt)) == plain(character)
    with suppress(RollwrightError):
        plain(service.sheet(game.id, []))


def first_inputs(target):
    if target is formula:
        return [text.encode() for text in FORMULAS]
    if target is pack:
        packs = [FIXTURES / "lantern.toml", BUILT_IN_PACKS / "1-gist.toml"]
        return [path.read_bytes() for path in packs]
    stored = msgspec.json.decode((FIXTURES / "stored-1.json").read_bytes())
    return [msgspec.msgpack.encode(read_receipt(text)) for text in stored["receipts"]]


if __name__ == "__main__":
    name, corpus, *options = sys.argv[1:]
    target = {"formula": formula, "receipt": receipt, "pack": pack}[name]
    for number, data in enumerate(first_inputs(target)):
        Path(corpus, str(number)).write_bytes(data)
    atheris.Setup([sys.argv[0], corpus, *options], target)
    atheris.Fuzz()
