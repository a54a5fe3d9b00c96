from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.support.server import RefusedError


def race(calls):
    """Starts all calls at once. Gives each one's answer or refusal."""
    gate = Barrier(len(calls))

    def run(call):
        gate.wait()
        try:
            return call()
        except RefusedError as error:
            return error

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
