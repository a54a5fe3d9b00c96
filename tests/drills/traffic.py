"""The traffic of a fault drill, and what must be true of it afterwards."""

import json
import time
from contextlib import contextmanager

from tests.drills.load import (
    a_lookup,
    a_roll,
    clients,
    connection_to,
    exchange,
    failures,
    milliseconds,
    slowest,
)
from tests.support.nginx import Gateway
from tests.support.redis import wait_until
from tests.support.server import Server

SLOWEST_WRITE_SECONDS = 2
SLOWEST_LOOKUP_SECONDS = 0.5


@contextmanager
def stack(directory, store):
    """The gateway and two replicas, as in deploy/compose.yaml."""
    with (
        Server(directory, "--drain-seconds", 2, store=store) as first,
        Server(directory, "--drain-seconds", 2, store=store) as second,
        Gateway(first.port, second.port) as gateway,
    ):
        yield gateway, first, second


class Traffic:
    def __init__(self, gateway):
        self._gateway = gateway

    @contextmanager
    def flowing(self):
        """Writes succeed before the block, and must come to succeed again after it."""
        with (
            clients(self._gateway, 8, a_lookup, pause=0.01) as self.lookups,
            clients(self._gateway, 16, a_roll, pause=0.05) as self.writes,
        ):
            time.sleep(1)
            assert self.writes
            assert failures(self.writes) == []
            yield self
            self.wait_for_recovery()

    def wait_for_recovery(self):
        before = len(self.writes)
        wait_until(
            lambda: len(self.writes) > before + 200 and not failures(self.writes[-200:]),
            "writes to recover",
        )

    def lost(self, replica):
        """The acknowledged writes that do not read back as they were answered."""
        with connection_to(replica) as connection:

            def reads_back(write):
                session = session_of(write)
                read = exchange(connection, f"/v1/sessions/{session['id']}")
                assert read.status in (200, 404)
                return read.status == 200 and json.loads(read.body) == session

            return [each for each in self.writes if each.status == 201 and not reads_back(each)]

    def summary(self, lost):
        refused = len(failures(self.writes))
        return (
            f"{len(self.lookups):,} lookups, {len(failures(self.lookups))} failed,"
            f" slowest {milliseconds(slowest(self.lookups))}."
            f" {len(self.writes) - refused:,} sessions acknowledged, {len(lost)} lost."
            f" {refused} writes refused, slowest write {milliseconds(slowest(self.writes))}"
        )

    def check(self, replica, refusals=()):
        """Lookups went on, nothing hung, and each refused write succeeds when it is repeated."""
        assert failures(self.lookups) == []
        assert slowest(self.lookups) < SLOWEST_LOOKUP_SECONDS
        assert slowest(self.writes) < SLOWEST_WRITE_SECONDS
        for write in failures(self.writes):
            assert json.loads(write.body)["code"] in refusals
            assert replica.rest.rollCharacter(**write.sent)["session"]["version"] == 1


def session_of(write):
    return json.loads(write.body)["session"]
