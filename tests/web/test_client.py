import json

import pytest

from rollwright import limits
from tests.support.server import Server
from tests.web.support import CORS, shorten_pauses
from web.client.declarations import FILES

FAILURE = "(call) => eval(call).then(() => null, ({ code, details }) => ({ code, details }))"
FOLLOW = """([url, room]) => {
    Object.assign(window, { seen: [], states: [], ending: new AbortController() });
    const options = { pollInterval: 50, signal: ending.signal, onState: (s) => states.push(s) };
    window.feed = rw.createClient({ url }).followRoom(room, (update) => seen.push(update), options);
}"""


def spoil_answers(page, *faults):
    """The server does each call, but its answer is lost. Gives the answers as they were."""
    answers = []

    def spoil(route):
        response = route.fetch()
        answers.append(response.json())
        fault = faults[len(answers) - 1] if len(answers) <= len(faults) else {"response": response}
        return route.fulfill(**fault) if fault else route.abort()

    page.route(lambda url: "/v1/" in url or url.endswith("/graphql"), spoil)
    return answers


def open_room(server):
    opened = server.rest.openRoom(system="gist", seats=["North", "South"])
    return opened["room"]["id"], opened["tickets"]


def test_calls_from_another_origin_on_plain_http(plugin, server, visit):
    visit.expect_errors("422")
    assert plugin.evaluate("[crypto.subtle, crypto.randomUUID]") == [None, None]
    values = {"system": "GIST!", "attribute": "mind", "score": 14, "options": ["superhuman"]}
    assert plugin.evaluate("(v) => client.lookup(v)", values) == server.rest.lookup(**values)
    refused = plugin.evaluate(FAILURE, "client.rollDice({ formula: '2d6 +' })")
    assert (refused["code"], refused["details"]["position"]) == ("INVALID_FORMULA", 6)
    assert plugin.evaluate(FAILURE, "client.room({ id: '..' })")["code"] == "INVALID_INPUT"
    query = "client.graphql('{ system(id: \"none\") { id } }')"
    assert plugin.evaluate(FAILURE, query)["code"] == "UNKNOWN_SYSTEM"
    assert sum(url.endswith("/v1/rolls") for url in visit.urls) == 1


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        ("rollCharacter({ system: 'gist' })", None),
        ("openRoom({ system: 'gist', seats: ['North'] })", {"status": 502}),
        ("rollDice({ formula: '20d20' })", {"status": 429}),
        ("rollParty({ system: 'gist', size: 2 })", {"status": 504}),
        (
            "rollCheck({ check: 'bend_bar', actor: { system: 'gaianar',"
            " scores: [{ attribute: 'str', score: 18 }] } })",
            {"status": 503, "json": {"code": "STORE_UNAVAILABLE", "detail": "Down."}},
        ),
    ],
)
def test_a_retry_gives_the_first_answer(plugin, visit, call, fault):
    visit.expect_errors("Failed to load resource")
    shorten_pauses(plugin)
    answers = spoil_answers(plugin, fault and {"headers": CORS, **fault})
    assert [plugin.evaluate(f"client.{call}")] * 2 == answers


def test_retries_end_and_spare_a_bare_mutation(plugin, visit):
    visit.expect_errors("Failed to load resource")
    busy = {"json": {"errors": [{"message": "Busy.", "extensions": {"code": "OVERLOADED"}}]}}
    shorten_pauses(plugin)
    answers = spoil_answers(plugin, None, None, *[{"headers": CORS, **busy}] * 2)
    assert (
        plugin.evaluate(FAILURE, "rw.createClient({ retries: 1 }).systems()")["code"] == "NETWORK"
    )
    mutation = "client.graphql('mutation { rollDice(formula: \"d6\") { seed } }')"
    assert plugin.evaluate(FAILURE, mutation)["code"] == "OVERLOADED"
    assert plugin.evaluate("client.graphql('{ __typename }')") == {"__typename": "Query"}
    assert len(answers) == 5


def test_the_feed_goes_on_after_a_restart(plugin, visit, tmp_path):
    visit.expect_errors("WebSocket", "Failed to load resource")
    with Server(tmp_path) as server:
        room, tickets = open_room(server)
        plugin.evaluate(FOLLOW, [server.url, room])
        server.rest.rollSeat(room=room, ticket=tickets[0])
        plugin.wait_for_function("seen.length === 2")
        assert plugin.evaluate("states.splice(0)") == ["live"]
        server.restart()
        server.rest.rollSeat(room=room, ticket=tickets[1])
        plugin.wait_for_function("seen.length >= 3 && states.at(-1) === 'live'")
        assert plugin.evaluate("seen") == server.rest.roomEvents(room=room)
        plugin.evaluate("ending.abort(), feed")


@pytest.mark.parametrize("is_silent", [False, True], ids=["refused", "silent"])
def test_the_feed_polls_without_a_working_socket(visit, other_origin, server, is_silent):
    page = visit()
    page.clock.install()

    def fail(socket):
        if not is_silent:
            return socket.close()
        greeting = json.dumps({"type": "connection_ack"})
        return socket.on_message(lambda text: "init" in text and socket.send(greeting))

    page.route_web_socket("**/graphql", fail)
    page.goto(other_origin)
    page.evaluate("async (url) => { window.rw = await import(url); }", f"{server.url}/client.js")
    room, tickets = open_room(server)
    server.rest.rollSeat(room=room, ticket=tickets[0])
    page.evaluate(FOLLOW, [server.url, room])
    if is_silent:
        page.wait_for_function("states.includes('live')")
        page.clock.run_for(20_000)
    page.wait_for_function("states.includes('polling')")
    assert page.evaluate("seen") == server.rest.roomEvents(room=room)


def test_a_poll_reports_its_state_once_and_gets_past_a_page_that_is_too_costly(
    plugin, server, visit
):
    visit.expect_errors("Failed to load resource")
    room, tickets = open_room(server)
    costly = {"status": 422, "json": {"code": "LIMIT_EXCEEDED", "detail": "Too much."}}
    plugin.route("**/events?*seat*&after=1", lambda route: route.fulfill(headers=CORS, **costly))
    plugin.evaluate("window.WebSocket = undefined")
    plugin.evaluate(FOLLOW, [server.url, room])
    for count, ticket in enumerate(tickets, 2):
        plugin.wait_for_function("states.length")
        server.rest.rollSeat(room=room, ticket=ticket)
        plugin.wait_for_function(f"seen.length === {count}")
    assert plugin.evaluate("[states, seen]") == [["polling"], server.rest.roomEvents(room=room)]


def test_one_poll_catches_up_over_several_answers(plugin, server, visit):
    opened = server.rest.openRoom(system="gist", seats=list(map(str, range(limits.SEATS))))
    room = opened["room"]["id"]
    for ticket in opened["tickets"]:
        server.rest.rollSeat(room=room, ticket=ticket)
    poll_once = """async (room) => {
        window.WebSocket = undefined;
        const [seen, ending] = [[], new AbortController()];
        const options = { signal: ending.signal, onState: () => ending.abort() };
        await client.followRoom(room, ({ cursor }) => seen.push(cursor), options);
        return seen;
    }"""
    assert plugin.evaluate(poll_once, room) == list(range(1, limits.SEATS + 2))
    cursors = [url.partition("after=")[2] for url in visit.urls if "/events" in url]
    assert cursors == ["0", str(limits.EVENTS_PER_POLL), str(limits.SEATS + 1)]


def test_a_watch_loses_no_roll_that_falls_between_its_first_reads(plugin, server):
    room, tickets = open_room(server)

    def roll_first(route):
        server.rest.rollSeat(room=room, ticket=tickets[1], entropy="lucky")
        route.continue_()

    plugin.route("**/transcript?*", roll_first, times=1)
    watch = """(room) => void client.watchRoom(room, ({ status }, { events, seats }) => {
        window.seen = String([status, events.length, seats[1].attempts.length]);
    })"""
    plugin.evaluate(watch, room)
    plugin.wait_for_function("window.seen === 'verified,2,1'")


def test_the_feed_of_a_missing_room_fails(plugin):
    call = f"client.followRoom('{'0' * 32}', () => {{}})"
    assert plugin.evaluate(FAILURE, call)["code"] == "NOT_FOUND"


def test_a_call_chooses_its_fields(plugin):
    call = "client.rollDice({ formula: '3d1000', seed: 42 }, { fields: ['seed', 'roll.total'] })"
    assert plugin.evaluate(call) == {"seed": "42", "roll": {"total": 818}}
    assert plugin.evaluate("client.system({ id: 'gist' }, { fields: 'id' })") == {"id": "gist"}


@pytest.mark.parametrize("transport", ["live", "polling"])
def test_a_feed_and_a_watch_choose_their_seats_fields(plugin, server, visit, transport):
    visit.expect_errors("400")
    room, tickets = open_room(server)
    server.rest.rollSeat(room=room, ticket=tickets[0])
    first_seat = """async ([room, seatFields]) => {
        const ending = new AbortController();
        const options = { seatFields, signal: ending.signal };
        const fed = new Promise((found, failed) =>
            client.followRoom(room, ({ seat }) => seat && found(seat), options).catch(failed));
        const watched = new Promise((found, failed) =>
            client.watchRoom(room, (_, { seats }) => found(seats[0]), options).catch(failed));
        const seats = [fed, watched].map((each) => each.catch(({ code }) => code));
        return Promise.all(seats).finally(() => ending.abort());
    }"""
    if transport == "polling":
        plugin.evaluate("window.WebSocket = undefined")
    seat = server.rest.room(id=room)["seats"][0]
    rolls = [{"total": roll["total"]} for roll in seat["character"]["rolls"]]
    for fields, expected in [
        (
            " character.rolls.total,",
            {"number": 1, "character": {"rolls": rolls}},
        ),
        (["-attempts", "-number"], {key: seat[key] for key in seat if key != "attempts"}),
        ("nam", "INVALID_INPUT"),
    ]:
        assert plugin.evaluate(first_seat, [room, fields]) == [expected] * 2


def test_a_roll_in_foundrys_format(plugin, server):
    formula = "-3d6ro<3kh2[ro1] + floor(2d4x / 2) + 2dF + 2d6cs>=4"
    roll = server.rest.rollDice(formula=formula, seed="tavern")["roll"]
    converted = plugin.evaluate("(roll) => rw.toFoundryRoll(roll)", roll)
    assert converted["formula"] == "-3d6r<3kh2[ro1] + floor(2d4x / 2) + 2dF + 2d6cs>=4"
    kinds = [term.get("operator", term["class"]) for term in converted["terms"]]
    assert kinds == ["-", "Die", "+", "NumericTerm", "+", "FateDie", "+", "Die"]
    first, halved, fate, counted = converted["terms"][1::2]
    assert (first["modifiers"], first["options"]) == (["r<3", "kh2"], {"flavor": "ro1"})

    def worth(term):
        return sum(each.get("count", each["result"]) for each in term["results"] if each["active"])

    assert halved["number"] == worth(converted["dice"][0]) // 2
    total = -worth(first) + halved["number"] + worth(fate) + worth(counted)
    assert total == converted["total"] == roll["total"]
    for result, die in zip(first["results"], roll["terms"][1]["dice"], strict=True):
        flag = {"KEPT": "active", "DROPPED": "discarded", "REROLLED": "rerolled"}[die["status"]]
        assert result == {"result": die["face"], "active": False, flag: True}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_generated_files_are_current(path):
    assert path.read_text() == FILES[path](), "Run scripts/generate"


def test_deleting_a_room_ends_its_feed(plugin):
    outcome = plugin.evaluate("""async () => {
        const { room, hostKey } = await client.openRoom({ system: "gist", seats: ["North"] });
        let deletion;
        const remove = () => (deletion = client.deleteRoom({ room: room.id, hostKey }));
        const error = await client.followRoom(room.id, remove).catch((error) => error);
        return [error.code, (await deletion) === room.id];
    }""")
    assert outcome == ["NOT_FOUND", True]


def test_a_full_store_is_not_tried_again(plugin, visit):
    visit.expect_errors("Failed to load resource")
    full = {"status": 507, "json": {"code": "STORE_FULL", "detail": "Full."}}
    answers = spoil_answers(plugin, {"headers": CORS, **full})
    refused = plugin.evaluate(FAILURE, "client.rollCharacter({ system: 'gist' })")
    assert (refused["code"], len(answers)) == ("STORE_FULL", 1)
