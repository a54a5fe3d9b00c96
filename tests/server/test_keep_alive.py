"""A request takes nothing over from the one before it on its connection."""

import gzip
import json
import re
import signal
from itertools import product

import pytest

from tests.support.hostile import (
    CHUNKED,
    UPGRADE,
    bytes_until_closed,
    connect,
    message,
    offering_h2c,
    post,
    post_head,
    read_until,
    response_to,
)
from tests.support.redis import wait_until
from tests.support.server import Server

HEALTH = b"GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n"


def roll(formula, padding=0):
    return post("/v1/rolls", {"formula": formula, "seed": "tavern" + " " * padding})


def with_header(request, line):
    return request.replace(b"host: a", b"host: a\r\n" + line, 1)


def answer(caller, request, method=None):
    caller.sendall(request)
    response = response_to(caller, method)
    return response, response.read()


def formula_in(caller, request):
    return re.search(r'"formula":"(\w+)"', answer(caller, request)[1].decode())[1]


def test_bodies_of_each_kind_follow_one_another(server):
    body = b'{"formula": "4"}'
    head = post_head("/v1/rolls", len(body))
    with connect(server) as caller:
        for _ in range(2):
            assert formula_in(caller, roll("1")) == "1"
            assert formula_in(caller, roll("2", padding=100_000)) == "2"
            assert formula_in(caller, CHUNKED + b"10\r\n%b\r\n0\r\n\r\n" % body) == "4"
            caller.sendall(with_header(head, b"expect: 100-continue"))
            assert read_until(caller, b"\r\n\r\n") == b"HTTP/1.1 100 Continue\r\n\r\n"
            assert formula_in(caller, body) == "4"
            assert answer(caller, roll("3", padding=2_000_000))[0].status == 413


def test_only_the_request_that_expects_it_is_told_to_continue(server):
    request = roll("1", padding=5_000)  # Too large to be read without ASGI's `receive`.
    with connect(server) as caller:
        answer(caller, with_header(request, b"expect: 100-continue"))
        caller.sendall(request)
        assert caller.recv(12) == b"HTTP/1.1 200"


def test_trailers_are_not_headers(server):
    body = b'10\r\n{"formula": "4"}\r\n0\r\nx-request-id: trailer\r\n\r\n'
    with connect(server) as caller:
        for _ in range(2):
            response, _ = answer(caller, CHUNKED + body)
            assert (response.status, response.headers["x-request-id"] == "trailer") == (200, False)


def test_answers_of_each_size_follow_one_another(server):
    with connect(server) as caller:
        for size in (1, 90, 40, 1, 70):
            _, body = answer(caller, post("/v1/parties", {"system": "gaianar", "size": size}))
            assert len(json.loads(body)) == size


def test_a_request_behind_a_large_answer_is_answered(server):
    party = post("/v1/parties", {"system": "gaianar", "size": 90})
    with connect(server) as caller:
        answer(caller, party)
        caller.sendall(party + HEALTH)
        assert read_until(caller, b'"status":"ok"').count(b"HTTP/1.1 200 OK") == 2


def test_headers_are_not_inherited(server):
    headers = b"accept-encoding: gzip\r\nx-request-id: first"
    with connect(server) as caller:
        first, packed = answer(caller, with_header(roll("100d6"), headers))
        second, plain = answer(caller, roll("100d6"))
    assert gzip.decompress(packed) == plain
    assert first.headers["x-request-id"] == "first" != second.headers["x-request-id"]


def test_the_method_and_the_url_are_not_inherited(server):
    with connect(server) as caller:
        for formula in (b"1d4", b"1d6", b"1d6", b"1d4"):
            request = HEALTH.replace(b"/healthz", b"/v1/odds?formula=" + formula)
            assert formula_in(caller, request) == formula.decode()
        assert answer(caller, HEALTH.replace(b"GET", b"HEAD"), "HEAD")[1] == b""
        assert json.loads(answer(caller, HEALTH)[1])["status"] == "ok"


def test_a_later_url_is_read_as_a_first_one_is(server):
    targets = [b"/v1/odds?formula=1d4", b"/v1/odds", b"/v1/systems/gist/attributes/mi%6Ed/9"]
    targets += [b"http://a/v1/odds?formula=1d4#part", b"/healthz?", b"/%ff", b"/v1/systems/%2F"]
    targets += [b"/\xc3\xa9", b"http://a", b"*"]
    for before, target in product(targets[:3], targets):
        request = HEALTH.replace(b"/healthz", target)
        with connect(server) as new, connect(server) as used:
            answer(used, HEALTH.replace(b"/healthz", before))
            (first, body), (later, later_body) = answer(new, request), answer(used, request)
            assert (later.status, later_body) == (first.status, body), target


def test_a_request_may_begin_before_the_last_is_answered(server):
    second = with_header(roll("2"), b"x-request-id: second")
    with connect(server) as caller:
        assert formula_in(caller, roll("1") + second[:30]) == "1"
        assert answer(caller, second[30:])[0].headers["x-request-id"] == "second"


def test_the_date_moves_on(server):
    with connect(server) as caller:
        first = answer(caller, HEALTH)[0].headers["date"]
        wait_until(lambda: answer(caller, HEALTH)[0].headers["date"] != first, "a later date")


@pytest.mark.parametrize(("version", "asked"), [(b"1.1", b"close"), (b"1.0", b"keep-alive")])
def test_a_repeated_request_can_close_the_connection(server, version, asked):
    last = with_header(HEALTH.replace(b"1.1", version), b"connection: " + asked)
    with connect(server) as caller:
        answer(caller, HEALTH)
        response, _ = answer(caller, last)
        assert response.headers["connection"] == "close"
        assert bytes_until_closed(caller) == 0


def test_a_repeated_request_can_open_a_websocket(server):
    with connect(server) as caller:
        assert answer(caller, HEALTH.replace(b"healthz", b"graphql"))[0].status == 400
        caller.sendall(UPGRADE)
        seen = read_until(caller, b"\r\n\r\n")
        caller.sendall(message(type="connection_init"))
        seen += read_until(caller, b"connection_ack")
    assert re.findall(rb"HTTP/1.1 (\d+)", seen) == [b"101"]


@pytest.mark.parametrize("hosts", [b"", b"host: a\r\nhost: b\r\n"], ids=["none", "two"])
def test_a_repeated_request_needs_one_host(server, hosts):
    with connect(server) as caller:
        assert answer(caller, HEALTH)[0].status == 200
        assert answer(caller, HEALTH.replace(b"host: a\r\n", hosts))[0].status == 400


def test_an_offer_of_http_2_is_passed_over_and_the_body_read(server):
    chunked = offering_h2c(CHUNKED) + b'10\r\n{"formula": "4"}\r\n0\r\n\r\n'
    with connect(server) as caller:
        for _ in range(2):
            assert formula_in(caller, offering_h2c(roll("1"))) == "1"
            assert formula_in(caller, offering_h2c(roll("2", padding=100_000))) == "2"
            assert formula_in(caller, chunked) == "4"
            head = with_header(offering_h2c(post_head("/v1/rolls", 16)), b"expect: 100-continue")
            caller.sendall(head)
            assert read_until(caller, b"\r\n\r\n") == b"HTTP/1.1 100 Continue\r\n\r\n"
            assert formula_in(caller, b'{"formula": "5"}') == "5"
            assert json.loads(answer(caller, offering_h2c(HEALTH))[1])["status"] == "ok"


def test_pipelined_offers_of_http_2_are_answered_in_order(server):
    last = with_header(offering_h2c(roll("3")), b"connection: close")
    with connect(server) as caller:
        caller.sendall(offering_h2c(roll("1")) + roll("2") + last)
        assert re.findall(rb'"formula":"(\d)"', read_until(caller, b'"3"')) == [b"1", b"2", b"3"]


def test_a_tunnel_is_refused(server):
    with connect(server) as caller:
        assert answer(caller, HEALTH.replace(b"GET /healthz", b"CONNECT a:80"))[0].status == 400


def test_a_draining_worker_ends_a_connection_that_repeats_its_request(tmp_path):
    with Server(tmp_path, "--drain-seconds", 3) as server, connect(server) as caller:
        assert not answer(caller, HEALTH)[0].will_close
        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: answer(caller, HEALTH)[0].will_close, "the drain")
