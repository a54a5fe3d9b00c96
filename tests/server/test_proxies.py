import pytest

from rollwright.server.proxies import Proxies

GATEWAY, CLIENT, FORGED = "10.0.0.2", "203.0.113.7", "198.51.100.1"


@pytest.mark.parametrize(
    ("peer", "lines", "hops", "client"),
    [
        (CLIENT, [], 10, CLIENT),
        (CLIENT, [FORGED], 10, CLIENT),
        (GATEWAY, [], 10, GATEWAY),
        (GATEWAY, [CLIENT], 10, CLIENT),
        (f"::ffff:{GATEWAY}", [CLIENT], 10, CLIENT),
        (GATEWAY, [f"{FORGED}, {CLIENT}"], 10, CLIENT),
        (GATEWAY, [FORGED, CLIENT, "10.0.0.3"], 10, CLIENT),
        (GATEWAY, [f"{FORGED}, 10.9.9.9"], 1, "10.9.9.9"),
        (GATEWAY, [f"{'x' * 9000},{CLIENT}:4711"], 10, CLIENT),
        (GATEWAY, ["[2001:DB8::1]:443"], 10, "2001:db8::1"),
        (GATEWAY, [f"{FORGED}, unknown"], 10, GATEWAY),
        (GATEWAY, [""], 10, GATEWAY),
    ],
    ids=range(12),
)
def test_the_client_is_the_last_address_that_a_trusted_proxy_gave(peer, lines, hops, client):
    headers = [(b"x-forwarded-for", line.encode()) for line in lines]
    scope = {"client": (peer, 1), "headers": headers}
    assert Proxies(["10.0.0.0/8"], hops).client_of(scope, dict(headers)) == client
