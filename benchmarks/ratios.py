"""The targets that compare Rollwright with itself: one call's CPU time against another's."""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import rollwright
from benchmarks.client import Client, rest_request
from benchmarks.features.sources import lookup, new_seed, unseen
from benchmarks.peers.workloads import Request
from benchmarks.servers import Server, redis_beside_the_load
from benchmarks.tables import figure, print_table, verdict
from rollwright.api.rest.routes import ROUTES

_COMPLETE_MICROSECONDS = 500
_SHOWN = "sheet,receipt,choices,missing"


class Call(NamedTuple):
    make: Callable[[], Request]
    size: int = 1
    client: str = "bare"


def _rest(field: str, fields: str = "", **values: object) -> Request:
    request = rest_request(next(route for route in ROUTES if route.field == field), values)
    return request._replace(path=f"{request.path}?fields={fields}") if fields else request


def _party(size: int, fields: str = "", system: str = "gaianar", **values: object) -> Request:
    return _rest("rollParty", fields, system=system, size=size, seed=new_seed(), **values)


def _complete_party(system: str, size: int, fields: str) -> Call:
    return Call(lambda: _party(size, fields, system, complete=True), size)


def _pairs() -> Iterator[tuple[str, Call, Call, tuple[float, ...]]]:
    pack = Call(lambda: _rest("system", id="gaianar"))
    yield "A whole pack: browser / bare", pack._replace(client="browser"), pack, (1, 0.5)
    own = Call(lambda: _party(100))
    house = Call(lambda: _party(100, formula="4d6kh3"))
    yield "A party of 100: `4d6kh3` / the pack's dice", house, own, (3, 1.5)
    new = Call(lambda: _party(100, formula=unseen("4d6kh3")))
    yield "The same: an unseen `4d6kh3 + n - n` / the pack's dice", new, own, (3, 1.5)
    large, small = (_complete_party("srd-5.2", size, _SHOWN) for size in (1_000, 100))
    yield "A complete member: of a party of 1,000 / of 100", large, small, (1.2,)
    actors = cycle([{"receipt": each.receipt} for each in rollwright.game("gaianar").party(500)])
    check = Call(lambda: _rest("rollCheck", check="force_door", actor=next(actors)))
    yield "A check / a lookup", check, Call(lambda: _rest("lookup", **lookup())), ()


def _microseconds(server: Server, call: Call, seconds: float) -> float:
    with server.connection() as connection:
        client, deadline = Client(connection, call.client), time.perf_counter() + seconds
        before = server.cpu_seconds()
        while time.perf_counter() < deadline:
            client.send(call.make())
        return 1e6 * (server.cpu_seconds() - before) / client.requests / call.size


def run(options: Namespace, folder: Path) -> None:
    rounds, seconds = options.rounds or 5, options.seconds or 0.2
    with redis_beside_the_load(folder) as redis, Server(folder, redis.url) as server:

        def least(*calls: Call) -> list[float]:
            samples = [[_microseconds(server, c, seconds) for c in calls] for _ in range(rounds)]
            return list(map(min, zip(*samples, strict=True)))

        rows = []
        for name, one, other, targets in _pairs():
            cost, base = least(one, other)
            verdicts = [verdict(f"at most {each}×", cost / base <= each) for each in targets]
            costs = f"{figure(cost)} / {figure(base)}"
            rows.append([name, costs, f"{cost / base:.2f}×", *[*verdicts, "", ""][:2]])
        print_table(
            f"By REST, one call at a time: the least of {rounds} interleaved rounds.",
            ["Calls", "CPU µs", "Ratio", "Must", "Aim"],
            rows,
        )
        rows = []
        for game in rollwright.games():
            shown, whole = least(*(_complete_party(game.id, 20, each) for each in (_SHOWN, "")))
            target = verdict(f"{_COMPLETE_MICROSECONDS} µs", shown <= _COMPLETE_MICROSECONDS)
            rows.append([game.name, figure(shown), target, figure(whole)])
        print_table(
            "CPU µs for a complete character, in a party of 20.",
            ["Game", "With sheet, receipt, choices and missing", "Must", "With every field"],
            rows,
        )
