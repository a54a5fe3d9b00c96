"""A limit on how many connections are open, which no one address can use up for others."""

from collections.abc import Callable

from rollwright.addresses import network_of

Drop = Callable[[], object]
"""Ends a connection, and stands for it."""


class Slots:
    def __init__(self, most: int) -> None:
        self._most = most
        self._networks: dict[Drop, bytes] = {}
        self._by_network: dict[bytes, dict[Drop, None]] = {}

    def __len__(self) -> int:
        return len(self._networks)

    def take(self, drop: Drop, address: str) -> bool:
        """When all are taken, it gets the oldest of an address that holds more, if one does."""
        network = network_of(address)
        if len(self._networks) >= self._most:
            heaviest = max(self._by_network.values(), key=len)
            if len(heaviest) <= len(self._by_network.get(network, ())) + 1:
                return False
            self.release(drop_oldest := next(iter(heaviest)))
            drop_oldest()
        self._networks[drop] = network
        self._by_network.setdefault(network, {})[drop] = None
        return True

    def release(self, drop: Drop) -> None:
        if (network := self._networks.pop(drop, None)) is not None:
            del self._by_network[network][drop]
            if not self._by_network[network]:
                del self._by_network[network]
