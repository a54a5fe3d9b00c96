"""Times the dice package in process against d20 and icepool, and prints Markdown tables.

`scripts/benchmark dice` runs it. `python -m benchmarks.dice --costs` sets the estimated cost of
odds against the measured.

Times are CPU time. Rolls are the median of interleaved rounds; odds are the median of fresh
processes, so that no cache helps either side.
"""

import argparse
import platform
import timeit
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from importlib.metadata import version
from itertools import count
from math import inf
from multiprocessing import get_context
from statistics import fmean, median
from time import process_time
from typing import Any

import d20
from icepool import d, highest, lowest

from benchmarks.tables import print_table
from rollwright.dice import Stream, distribution, odds_cost, odds_of, parse, roll, rolls_of

ROUNDS = 3
# Each formula, and its spelling in d20 where that differs.
ROLLS = {
    **dict.fromkeys(["1d20+5", "3d6rr1", "4d6kh3", "8d6", "2d20kh1+1d4+3", "100d6"]),
    "{4d6kh3, 3d6}kl": "(4d6kh3, 3d6)kl1",
    "{1d8x, 1d6x}kh + 1": "(1d8e8, 1d6e6)kh1 + 1",
}
# icepool follows explosions to a set depth: here the least that leaves out under 1e-12, as we do.
ODDS = {
    "4d6kh3": lambda: d(6).highest(4, 3),
    "20d20kh10": lambda: d(20).highest(20, 10),
    "100d6": lambda: 100 @ d(6),
    "100d100": lambda: 100 @ d(100),
    "5d10!!kh3": lambda: d(10).explode(depth=12).highest(5, 3),
    "10d10!!kh5": lambda: d(10).explode(depth=13).highest(10, 5),
    "{1d8x, 1d6x}kh + 1": lambda: highest(d(8).explode(depth=13), d(6).explode(depth=15)) + 1,
    "{4d6kh3, 3d6}kl": lambda: lowest(d(6).highest(4, 3), 3 @ d(6)),
    "{d4, d6, d8, d10, d12}kh2": lambda: highest(*map(d, (4, 6, 8, 10, 12)), keep=2),
    "10d10cs>=8df=1": lambda: 10 @ d(10).map(lambda face: (face >= 8) - (face == 1)),
    "1d8x3=8": lambda: d(8).explode(depth=3),
    "if(1d20+5 >= 15, 2d6, 0)": lambda: (d(20) + 5 >= 15).if_else(2 @ d(6), 0),
}
COSTLY = (
    *("4d6kh3", "20d20kh10", "100d100", "1000d6", "1d100000", "100d6dl1", "1000d100kh1"),
    *("50d6x", "1d20x>10", "6d10xkh3", "10d10kh3x", "299d2kh190ro1xo", "50d100+20d20"),
    *("max(1d2000,1d2000)", "floor(1d250/1d250)", "1000d1000cs>500"),
    *("10d10!!kh5", "20d6!!", "20d10x5=10", "1d8x100=8", "6d6x3=6kh3", "if(20d20 > 20d20, 8d6, 0)"),
    *(
        "{1d1000, 1d1000}kh",
        "{d20, d20, d20, d20, d20, d20, d20, d20}kh3",
        "{4d6, 4d6, 4d6, 4d6}dldh",
    ),
)


def microseconds(*actions: Any, calls: int = 5_000) -> list[float]:
    rounds = [
        [timeit.timeit(action, timer=process_time, number=calls) for action in actions]
        for _ in range(ROUNDS)
    ]
    return [median(times) / calls * 1e6 for times in zip(*rounds, strict=True)]


def roll_row(text: str) -> list[str]:
    """Both sides look the text up in their parse cache, and record each die."""
    stream, seeds = Stream("benchmark", "dice/0"), map(str, count())
    theirs_text = ROLLS[text] or text
    exact = odds_of(text, distribution(parse(text)))
    for total in (lambda: roll(parse(text), stream).total, lambda: d20.roll(theirs_text).total):
        if abs(fmean(total() for _ in range(2_500)) - exact.mean) > exact.deviation / 10:
            raise SystemExit(f"The two sides do not roll {text} alike.")
    ours, seeded, theirs = microseconds(
        lambda: roll(parse(text), stream),
        lambda: roll(parse(text), Stream(next(seeds), "dice/0")),
        lambda: d20.roll(theirs_text),
    )
    times = [f"{each:.1f}" for each in (ours, seeded, theirs)]
    return [f"`{text}`", *times, f"{theirs / ours:.1f}x", f"{theirs / seeded:.1f}x"]


def our_odds(text: str) -> Any:
    return distribution(parse(text)).weights


def icepool_odds(text: str) -> Any:
    return ODDS[text]()


def warm_up() -> None:
    """Runs the same kinds of work on other dice, on both sides."""
    for sides in (3, 5, 7, 9):
        for text in ("5d{0}kh2", "5d{0}cs>2df=1", "{{2d{0}!!, d{0}x1=1}}kh", "if(d{0} > 2, 1, 0)"):
            our_odds(text.format(sides))
        die = d(sides)
        highest(die.highest(5, 2), 5 @ die.map(abs), (die > 2).if_else(die.explode(depth=2), 0))


def first_use(odds: Any, text: str) -> tuple[float, dict[int, Fraction]]:
    warm_up()
    start = process_time()
    weights = odds(text)
    elapsed = process_time() - start
    denominator = sum(weights.values())
    return elapsed, {total: Fraction(weight, denominator) for total, weight in weights.items()}


def odds_row(text: str) -> list[str]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        runs = list(fresh.map(partial(first_use, text=text), [our_odds, icepool_odds] * ROUNDS))
    one, other = runs[0][1], runs[1][1]
    difference = sum(abs(one.get(total, 0) - other.get(total, 0)) for total in {*one, *other})
    if difference > (1e-11 if parse(text).highest == inf else 0):
        raise SystemExit(f"The odds of {text} differ.")
    ours, theirs = (median(elapsed for elapsed, _ in runs[side::2]) * 1e3 for side in (0, 1))
    return [f"`{text}`", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}x"]


def hot_path_rows() -> list[list[str]]:
    seeds = map(str, count())

    def roll_set() -> object:
        return list(rolls_of("3d6rr1", next(seeds), "scores/0", 8))

    positions = {name: index for index, name in enumerate("abcdefgh")}
    scores = [9, 11, 15, 13, 10, 15, 13, 12]
    paths = {"Eight `3d6rr1` from a new seed": roll_set}
    for text in ("(@a+@b+@c+@d+@e+@f+@g+@h)/8", "ceil((@a+@b)/2)"):
        paths[f"`{text}`"] = partial(parse(text, fractional=True).evaluator(positions), scores)
    attack, values = parse("if(@a, 2d20kh, 1d20) + @b + @c"), {"a": 1, "b": 3, "c": 2}
    paths[f"Binding `{attack.text}` again"] = partial(attack.bind, values.__getitem__)
    times = microseconds(*paths.values(), calls=50_000)
    return [[name, f"{time:.2f}"] for name, time in zip(paths, times, strict=True)]


def cost_row(text: str) -> list[str]:
    formula = parse(text)
    estimate = odds_cost(formula) / 1e3
    start = process_time()
    fractions = [each.fraction for each in odds_of(text, distribution(formula)).outcomes]
    elapsed = (process_time() - start) * 1e3
    return [f"`{text}`", f"{len(fractions):,}", f"{estimate:.1f}", f"{elapsed:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the dice package.")
    parser.add_argument("--costs", action="store_true", help="check the estimates of cost")
    if parser.parse_args().costs:
        heads = ["Formula", "Outcomes", "Estimate, ms", "Measured, ms"]
        print_table("The price of odds.", heads, [cost_row(text) for text in COSTLY])
        return
    peers = ", ".join(f"{name} {version(name)}" for name in ("d20", "icepool"))
    print(f"Python {platform.python_version()}, {peers}")
    heads = ["Roll", "Rollwright, µs", "With a new seed, µs", "d20, µs", "Ratio", "With a new seed"]
    print_table("Rolls.", heads, [roll_row(text) for text in ROLLS])
    heads = ["Odds", "Rollwright, ms", "icepool, ms", "Ratio"]
    print_table("Exact odds.", heads, [odds_row(text) for text in ODDS])
    print_table("Hot paths.", ["Path", "µs"], hot_path_rows())


if __name__ == "__main__":
    main()
