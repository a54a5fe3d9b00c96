"""Times each workload on freshly started servers, in interleaved rounds."""

from argparse import Namespace
from contextlib import ExitStack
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

_NODE_WARM_UP_SECONDS = 6
_PYTHON_WARM_UP_SECONDS = 0.5


def run(options: Namespace, folder: Path) -> None:
    need("wrk")
    rounds, seconds = options.rounds or 3, options.seconds or 3
    has_node = any(CONTENDERS[name].is_node for name in options.servers)
    versions = [install_node_peers(folder)] if has_node else []
    results: dict[tuple[str, str], Result] = {}
    with redis_beside_the_load(folder) as redis:
        versions.append(redis_version(redis))
        for workload in options.workloads:
            with ExitStack() as stack:
                servers = _start(stack, options.servers, workload, redis, folder)
                samples = _time(servers, workload, redis, rounds, seconds, options.warm_up)
            results |= {(workload, name): _summary(each) for name, each in samples.items()}
    print(f"\n{'; '.join(versions)}.")
    print_figures(results, rounds, seconds)
    print_targets(results)


def _start(
    stack: ExitStack, names: list[str], workload: str, redis: RedisServer, folder: Path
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
        server = Server(folder, redis.url, *contender.command, *packs)
        servers[name] = ours if contender.command == OURS else stack.enter_context(server)
        if not contender.is_empty and name != "rollwright":
            compare(ours, servers[name], contender, workload)
    return servers


def _time(
    servers: dict[str, Server],
    workload: str,
    redis: RedisServer,
    rounds: int,
    seconds: float,
    warm_up: float | None,
) -> dict[str, list[Sample]]:
    client = redis.client()

    def load(name: str, seconds: float) -> Sample:
        if workload == "roll":
            client.flushall()
        request, connections = (
            CONTENDERS[name].request_for(workload),
            WORKLOADS[workload].connections,
        )
        try:
            sample = apply_load(servers[name], request, connections, seconds)
        except BenchmarkError as error:
            raise BenchmarkError(f"{name}, {workload}: {error}") from None
        if workload == "roll" and client.dbsize() != sample.requests:
            raise BenchmarkError(f"{name} stored {client.dbsize()} of {sample.requests} rolls.")
        return sample

    samples: dict[str, list[Sample]] = {name: [] for name in servers}
    for number in range(rounds):
        for name in servers:
            if number == 0:
                is_node = CONTENDERS[name].is_node
                load(
                    name, warm_up or (_NODE_WARM_UP_SECONDS if is_node else _PYTHON_WARM_UP_SECONDS)
                )
            samples[name].append(sample := load(name, seconds))
            progress(
                f"{workload}, round {number + 1}, {name}: {figure(sample.cpu_microseconds)} µs"
            )
    return samples


def _summary(samples: list[Sample]) -> Result:
    costs = [sample.cpu_microseconds for sample in samples]
    return Result(Sample(*map(median, zip(*samples, strict=True))), min(costs), max(costs))
