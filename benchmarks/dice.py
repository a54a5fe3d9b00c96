"""Times the dice package in process against d20 and icepool, and prints Markdown tables.

    pip install d20 icepool
    python benchmarks/dice.py            # rolls, odds and the hot paths
    python benchmarks/dice.py --costs    # estimated against measured cost of odds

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
from multiprocessing import get_context
from statistics import fmean, median
from time import process_time
from typing import Any

import d20
import icepool

from rollwright.dice import Roller, Stream, distribution, odds_cost, odds_of, parse, roll

ROUNDS = 3
ROLLS = ("1d20+5", "3d6rr1", "4d6kh3", "8d6", "2d20kh1+1d4+3", "100d6")
# Dice, sides, and how many of the highest are kept.
POOLS = ((4, 6, 3), (20, 20, 10), (100, 6, 100), (100, 100, 100))
COSTLY = (
    *("4d6kh3", "20d20kh10", "100d100", "1000d6", "1d100000", "100d6dl1", "1000d100kh1"),
    *("50d6x", "1d20x>10", "6d10xkh3", "10d10kh3x", "299d2kh190ro1xo", "50d100+20d20"),
    *("max(1d2000,1d2000)", "floor(1d250/1d250)", "1000d1000cs>500"),
)


def print_table(heads: list[str], rows: list[list[str]]) -> None:
    for cells in (heads, ["---"] * len(heads), *rows):
        print("|", " | ".join(cells), "|")
    print()


def microseconds(*actions: Any, calls: int = 5_000) -> list[float]:
    rounds = [
        [timeit.timeit(action, timer=process_time, number=calls) for action in actions]
        for _ in range(ROUNDS)
    ]
    return [median(times) / calls * 1e6 for times in zip(*rounds, strict=True)]


def roll_row(text: str) -> list[str]:
    """Both sides look the text up in their parse cache, and record each die."""
    stream, seeds = Stream("benchmark", "dice/0"), map(str, count())
    exact = odds_of(text, distribution(parse(text)))
    for total in (lambda: roll(parse(text), stream).total, lambda: d20.roll(text).total):
        if abs(fmean(total() for _ in range(2_500)) - exact.mean) > exact.deviation / 10:
            raise SystemExit(f"The two sides do not roll {text} alike.")
    ours, seeded, theirs = microseconds(
        lambda: roll(parse(text), stream),
        lambda: roll(parse(text), Stream(next(seeds), "dice/0")),
        lambda: d20.roll(text),
    )
    times = [f"{each:.1f}" for each in (ours, seeded, theirs)]
    return [f"`{text}`", *times, f"{theirs / ours:.1f}x", f"{theirs / seeded:.1f}x"]


def pool_text(dice: int, sides: int, kept: int) -> str:
    return f"{dice}d{sides}" + (f"kh{kept}" if kept < dice else "")


def our_odds(dice: int, sides: int, kept: int) -> Any:
    return distribution(parse(pool_text(dice, sides, kept))).weights


def icepool_odds(dice: int, sides: int, kept: int) -> Any:
    return icepool.d(sides).highest(dice, kept) if kept < dice else dice @ icepool.d(sides)


def first_use(odds: Any, pool: tuple[int, int, int]) -> tuple[float, dict[int, Fraction]]:
    # Other dice warm the interpreter up.
    for sides in (3, 5, 7, 9):
        odds(5, sides, 2), odds(5, sides, 5)
    start = process_time()
    weights = odds(*pool)
    elapsed = process_time() - start
    denominator = sum(weights.values())
    return elapsed, {total: Fraction(weight, denominator) for total, weight in weights.items()}


def odds_row(pool: tuple[int, int, int]) -> list[str]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        runs = list(fresh.map(partial(first_use, pool=pool), [our_odds, icepool_odds] * ROUNDS))
    if any(chances != runs[0][1] for _, chances in runs):
        raise SystemExit(f"The odds of {pool_text(*pool)} differ.")
    ours, theirs = (median(elapsed for elapsed, _ in runs[side::2]) * 1e3 for side in (0, 1))
    return [f"`{pool_text(*pool)}`", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}x"]


def hot_path_rows() -> list[list[str]]:
    roller, seeds = Roller(parse("3d6rr1"), remember=True), map(str, count())
    roller.roll_set("warm", "scores/0", 500_000)
    positions = {name: index for index, name in enumerate("abcdefgh")}
    scores = [9, 11, 15, 13, 10, 15, 13, 12]
    paths = {"Eight `3d6rr1` from a new seed": lambda: roller.roll_set(next(seeds), "scores/0", 8)}
    for text in ("(@a+@b+@c+@d+@e+@f+@g+@h)/8", "ceil((@a+@b)/2)"):
        paths[f"`{text}`"] = partial(parse(text, fractional=True).evaluator(positions), scores)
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
        print_table(heads, [cost_row(text) for text in COSTLY])
        return
    peers = ", ".join(f"{name} {version(name)}" for name in ("d20", "icepool"))
    print(f"Python {platform.python_version()}, {peers}\n")
    heads = ["Roll", "Rollwright, µs", "With a new seed, µs", "d20, µs", "Ratio", "With a new seed"]
    print_table(heads, [roll_row(text) for text in ROLLS])
    heads = ["Odds", "Rollwright, ms", "icepool, ms", "Ratio"]
    print_table(heads, [odds_row(pool) for pool in POOLS])
    print_table(["Hot path", "µs"], hot_path_rows())


if __name__ == "__main__":
    main()
