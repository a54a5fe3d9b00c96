"""Times each workload on freshly started servers, in interleaved rounds."""

from argparse import Namespace
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.machine import BenchmarkError, need
from benchmarks.peers.answers import compare, store_sessions
from benchmarks.peers.contenders import CONTENDERS, OURS, install_node_peers
from benchmarks.peers.load import Sample, apply_load
from benchmarks.peers.report import Result, print_figures, print_targets
from benchmarks.peers.workloads import WORKLOADS
from benchmarks.servers import RedisServer, Server, redis_beside_the_load, redis_version
from benchmarks.tables import figure, progress


def run(options: Namespace, folder: Path) -> None:
    need("wrk")
    rounds, seconds = options.rounds or 3, options.seconds or 3
    has_node = any(CONTENDERS[name].is_node for name in options.servers)
    versions = [install_node_peers(folder)] if has_node else []
    results: dict[tuple[str, str, str], Result] = {}
    with redis_beside_the_load(folder) as redis:
        versions.append(redis_version(redis))
        for workload, client in product(options.workloads, options.clients):
            with ExitStack() as stack:
                servers = _start(stack, options.servers, workload, client, redis, folder)
                samples = _time(servers, workload, client, redis, rounds, seconds, options.warm_up)
            results |= {(workload, client, name): _summary(each) for name, each in samples.items()}
    print(f"\n{'; '.join(versions)}.")
    print_figures(results, rounds, seconds)
    print_targets(results)


def _start(
    stack: ExitStack, names: list[str], workload: str, client: str, redis: RedisServer, folder: Path
) -> dict[str, Server]:
    redis.client().flushall()
    ours = stack.enter_context(Server(folder, redis.url, *OURS))
    if workload == "read":
        store_sessions(ours, redis)
    servers = {}
    for name in names:
        contender = CONTENDERS[name]
        if not contender.request_for(workload):
            continue
        packs = ("--packs", str(folder / "packs.json")) if contender.is_node else ()
        flags = ("--compress",) if client == "browser" and contender.command != OURS else ()
        server = Server(folder, redis.url, *contender.command, *packs, *flags)
        servers[name] = ours if contender.command == OURS else stack.enter_context(server)
        if not contender.is_empty and name != "rollwright":
            compare(ours, servers[name], contender, workload, client)
    return servers


def _time(
    servers: dict[str, Server],
    workload: str,
    client: str,
    redis: RedisServer,
    rounds: int,
    seconds: float,
    warm_up: float,
) -> dict[str, list[Sample]]:
    store = redis.client()

    def load(name: str, seconds: float) -> Sample:
        if workload == "roll":
            store.flushall()
        request, connections = (
            CONTENDERS[name].request_for(workload),
            WORKLOADS[workload].connections,
        )
        try:
            sample = apply_load(servers[name], request, client, connections, seconds)
        except BenchmarkError as error:
            raise BenchmarkError(f"{name}, {workload}: {error}") from None
        if workload == "roll" and store.dbsize() != sample.requests:
            raise BenchmarkError(f"{name} stored {store.dbsize()} of {sample.requests} rolls.")
        return sample

    samples: dict[str, list[Sample]] = {name: [] for name in servers}
    for _ in range(rounds):
        for name in servers:
            # Before every round: a Node server that has sat idle starts at up to twice its cost.
            load(name, warm_up)
            samples[name].append(sample := load(name, seconds))
            progress(f"{workload}, {client}, {name}: {figure(sample.cpu_microseconds)} µs")
    return samples


def _summary(samples: list[Sample]) -> Result:
    costs = [sample.cpu_microseconds for sample in samples]
    return Result(Sample(*map(median, zip(*samples, strict=True))), min(costs), max(costs))
