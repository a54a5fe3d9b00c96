"""Coverage-guided fuzzing of one parser. Run by scripts/fuzz, and not by the tests.

Only the parser's own clear error may come out, and whatever it accepts must be usable.
"""

import sys
from base64 import urlsafe_b64decode
from contextlib import suppress
from pathlib import Path

import atheris
import msgspec

with atheris.instrument_imports(include=["rollwright"]):
    from rollwright.characters.character import replay
    from rollwright.characters.methods import RollCharacterInput
    from rollwright.characters.receipts import _as_text
    from rollwright.dice import (
        Span,
        Stream,
        distribution,
        odds_cost,
        parse,
        parse_condition,
        parse_typed,
        roll,
    )
    from rollwright.errors import RollwrightError
    from rollwright.play.stateless import Stateless
    from rollwright.rules.catalog import BUILT_IN_PACKS, load_catalog
    from rollwright.rules.errors import PackError
    from rollwright.rules.loader import load_system
    from rollwright.shapes import plain
    from rollwright.text import Names

FIXTURES = Path(__file__).parents[1] / "fixtures"
CATALOG = load_catalog()
FORMULAS = ["4d6kh3+2", "floor(3d6rr1/2)[fire]", "max(2d20kl1,1d%)*-2", "5d10xo>=9cs>7", "4dFmin0"]
FORMULAS += ["3d6ro<3dh1dl1", "2d6!max5 − @a.b", "ceil(min(1d4,2)/(1d3))"]
FORMULAS += [
    "{1d8x,1d6x}kh+1 # wild",
    "5d10!!k3",
    "5d10cs>=8df=1",
    "2d8x3=8cf<3",
    "(2d6+6)x5",
    "d66",
]
FORMULAS += ["if(1d20+5>=15 and not has(a.b),2d6,0)", "(@a)d(2*@b)ro1", "round(abs(1d6-4)/2)"]
FORMULAS += ["@a>=9 or (not @b and @a!=2)", "if(@a>0,floor(6/@a),{@a,d4}dl)", "4d6 drop lowest"]
FORMULAS += ["3d6x5", "d20 adv", "4d6-L", "2d6[a]r<=2 fire", "1d20+5>=15", "if(1d6x>=5,1,0)"]


def formula(data):
    text = data.decode(errors="replace")
    for read in (parse, parse_typed, parse_condition):
        try:
            parsed = read(text)
        except RollwrightError as error:
            for suggestion in error.details.get("suggestions", ()):
                read(suggestion)
            continue
        for each in bindings(parsed):
            assert (parse_condition if each.is_condition else parse_typed)(each.text) == each
            if not each.names and not each.is_condition:
                use(each)


def bindings(parsed):
    """The formula, and the formula bound to values for which its span vouches."""
    yield parsed
    try:
        span = parsed.span(dict.fromkeys(parsed.names, Span(0, 3)))
    except RollwrightError:
        return
    for shift in range(4):
        try:
            bound = parsed.bind({name: (at + shift) % 4 for at, name in enumerate(parsed.names)})
        except RollwrightError as error:
            assert "too long" in error.message or "too deeply" in error.message
            continue
        assert bound.has_dice or span.lowest <= bound.lowest <= span.highest
        yield bound


def use(parsed):
    rolled = roll(parsed, Stream("fuzz", "dice/0"))
    assert parsed.lowest <= rolled.total <= parsed.highest
    plain(rolled)
    if odds_cost(parsed) < 3000:
        odds = distribution(parsed)
        assert parsed.lowest <= min(odds.weights) <= max(odds.weights) <= parsed.highest
        assert 0 <= 1 - odds.chance(lambda _: True) < 1e-12
        assert rolled.total in odds.weights or sum(odds.weights.values()) < odds.denominator


def receipt(data):
    # With a right checksum, or nearly every input would stop at that.
    for text in (data.decode(errors="replace"), _as_text("r1", data), _as_text("r2", data)):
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
            request = RollCharacterInput(game.id, "fuzz", method.key, complete=True)
            character = service.roll_unstored(request)
            assert not character.departures
            plain(service.choice_menus(character.receipt))
            assert plain(service.replay(character.receipt)) == plain(character)
    with suppress(RollwrightError):
        plain(service.sheet(game.id, []))


def first_inputs(target):
    if target is formula:
        return [text.encode() for text in FORMULAS]
    if target is pack:
        packs = [
            FIXTURES / "lantern.toml",
            BUILT_IN_PACKS / "1-gist.toml",
            *FIXTURES.glob("packs-2/*"),
        ]
        return [path.read_bytes() for path in packs]
    stored = msgspec.json.decode((FIXTURES / "stored-1.json").read_bytes())
    requests = (RollCharacterInput(game, "fuzz", complete=True) for game in CATALOG)
    whole = [Stateless(CATALOG).roll_unstored(request).receipt for request in requests]
    return [urlsafe_b64decode(text[2:] + "==")[:-4] for text in [*stored["receipts"], *whole]]


if __name__ == "__main__":
    name, corpus, *options = sys.argv[1:]
    target = {"formula": formula, "receipt": receipt, "pack": pack}[name]
    for number, data in enumerate(first_inputs(target)):
        Path(corpus, str(number)).write_bytes(data)
    atheris.Setup([sys.argv[0], corpus, *options], target)
    atheris.Fuzz()
