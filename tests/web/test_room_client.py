"""The client's room API in a page on plain HTTP, with careless players and a dishonest server."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

import rollwright
from rollwright.rooms.commitments import commitment_to, seat_seed
from tests.support.browser import lose_reply
from tests.web.support import CORS, chained

CONNECT = """async ([url, id]) => {
    window.rw = await import(url);
    window.room = rw.createClient({ retries: 0 }).connectRoom(id);
    window.watch = () => new Promise((shown) => {
        room.watch((next) => shown(void (window.view = next)), { pollInterval: 50 });
    });
    window.codeOf = (call) => call.then(() => null, (error) => error.code ?? String(error));
}"""
ROLLS = "view.rolls.map(({ status, sender }) => [status, sender])"


class Table:
    def __init__(self, server, visit, origin, **rules):
        self.server, self.visit, self.origin = server, visit, origin
        opened = server.rest.openRoom(**{"system": "gist", **rules})
        self.id, self.invite = opened["room"]["id"], opened["invite"]
        self.host = {"room": self.id, "hostKey": opened["hostKey"]}

    def load(self, page):
        page.goto(self.origin)
        page.evaluate(CONNECT, [f"{self.server.url}/client.js", self.id])
        return page

    def device(self):
        return self.load(self.visit())

    def player(self, name="North"):
        page = self.device()
        page.evaluate("(values) => room.join(values)", {"name": name, "invite": self.invite})
        return page

    def events(self):
        return self.server.rest.roomTranscript(room=self.id)["events"]

    def rolls(self):
        return [event for event in self.events() if event["kind"].endswith("ROLLED")]


@pytest.fixture
def open_table(server, visit, other_origin):
    visit.expect_errors("Failed to load resource")
    return lambda **rules: Table(server, visit, other_origin, **rules)


@pytest.fixture
def table(open_table):
    return open_table()


def record_rolls(page, *faults):
    """Gives each roll's body as sent. The first calls meet the faults, one each."""
    sent, left = [], list(faults)

    def handle(route):
        sent.append(route.request.post_data_json)
        return left.pop(0)(route) if left else route.continue_()

    page.context.route("**/rooms/*/rolls", handle)
    return sent


def lose_request(route):
    route.abort()


def test_a_table_plays_from_one_invite(plugin, server, visit, other_origin):
    room, invite = plugin.evaluate("""async () => {
        window.room = await client.createRoom({ system: "gaianar" });
        await room.host.takeSeat("GM");
        room.watch((next) => (window.view = next));
        return [room.id, room.keys.invite];
    }""")
    player = visit(other_origin)
    player.evaluate(CONNECT, [f"{server.url}/client.js", room])
    play = """async (invite) => {
        await room.join({ name: "Strauß", invite });
        const { character } = await room.makeCharacter();
        await room.edit("raiseScore", { attribute: "strength", amount: 1 });
        const dice = await room.rollDice("4dF + @strength # hit ");
        const check = await room.rollCheck("Bend bar", { label: " Gate" });
        return { character, dice, check };
    }"""
    made = player.evaluate(play, invite)
    dice, check, character = made["dice"], made["check"], made["character"]
    strength = character["sheet"]["scores"][0]["base"] + 1
    (result,) = dice["results"]
    assert result["total"] == strength + sum(die["face"] - 2 for die in result["dice"])
    assert (dice["label"], check["label"]) == ("hit", "Gate")
    assert check["success"] == check["answer"]["check"]["success"]
    plugin.evaluate("room.rollDice('d20')")
    plugin.wait_for_function("window.view?.rolls.at(-1)?.seat === 1")
    *others, own = plugin.evaluate(ROLLS)
    assert (own, {*map(tuple, others)}) == (["verified", "this-device"], {("verified", None)})
    assert plugin.evaluate("view.seats[1].isSubmitted")
    plugin.evaluate("room.host.reveal()")
    plugin.wait_for_function("view.isRevealed")
    assert plugin.evaluate("view.verdict.faults") == []


def test_every_die_of_a_whole_character_is_verified_in_each_game(plugin, catalog):
    make = """async (rules) => {
        const room = await client.createRoom(rules);
        await room.join({ name: "North" });
        const [seat] = await Promise.all([room.makeCharacter(), room.makeCharacter()]);
        const { status, rolls, seats } = await room.refresh();
        const sets = seats[0].attempts.length;
        return [status, sets, rolls.map(({ kind }) => kind), seat.character.missing];
    }"""
    kinds = set()
    for game in catalog.values():
        # Basic Fantasy's own 3d6 can leave no class open, and so no hit die to roll.
        formula = "3d4+6" if game.id == "basic-fantasy" else None
        rules = {"system": game.id, "formula": formula}
        status, sets, rolled, missing = plugin.evaluate(make, rules)
        assert (status, sets) == ("verified", 1), game.id
        assert not set(missing) & {rule.key for rule in game.rolled_values}
        kinds.update(rolled)
    assert kinds == {"ROLLED", "VALUES_ROLLED"}


def test_a_bought_character_rolls_its_values_in_the_room(open_table, catalog):
    game = catalog["srd-5.2"]
    array = next(method for method in game.methods if method.scores)
    page = open_table(system=game.id, methods=[array.key]).player()
    pairs = zip(game.attribute_keys, array.scores, strict=True)
    scores = [{"attribute": key, "score": score} for key, score in pairs]
    page.evaluate("(scores) => room.buildScores({ scores })", scores)
    page.evaluate("room.rollValues().then(() => room.makeCharacter())")
    verdict = page.evaluate("room.refresh()")
    assert (verdict["status"], verdict["seats"][0]["status"]) == ("verified", "built")


def test_the_hosts_actions(plugin, visit):
    visit.expect_errors("Failed to load resource")
    verdict = plugin.evaluate("""async () => {
        const room = await client.createRoom({ system: "cairn" });
        const { host } = room;
        await host.takeSeat("GM");
        await room.rollScores();
        await host.allowReroll(1);
        await host.replaceTicket(1);
        await room.rerollScores();
        await host.allowChanges(1);
        await room.completeCharacter();
        await host.allowChanges(1);
        await host.addSeat("Late");
        await host.renameSeat(2, "Later");
        await host.retireSeat(2);
        await host.replaceInvite();
        await client.connectRoom(room.id).join({ name: "Guest" });
        await host.setDoor(false);
        const verdict = await room.refresh();
        await host.delete();
        return { ...verdict, after: await room.refresh().catch(({ code }) => code) };
    }""")
    host, late, guest = verdict["seats"]
    assert (verdict["status"], verdict["after"]) == ("verified", "NOT_FOUND")
    assert (len(host["attempts"]), host["replacedTickets"]) == (2, 1)
    assert (late["formerNames"], late["isRetired"], guest["name"]) == (["Late"], True, "Guest")


def test_joining_again_after_a_lost_reply_gives_the_same_seat(table):
    page = table.device()
    page.route("**/joins", lose_reply, times=1)
    join = f"room.join({json.dumps({'name': 'North', 'invite': table.invite})})"
    assert page.evaluate(f"codeOf({join})") == "NETWORK"
    assert table.load(page).evaluate(join)["number"] == 1
    assert table.load(page).evaluate("room.rollDice('d6')")["status"] == "verified"


def test_an_invite_opened_again_never_displaces_a_good_ticket(table):
    page = table.player()
    join = "(name) => codeOf(room.join({ name, invite: '" + table.invite + "' }))"
    ticket = table.server.rest.replaceTicket(**table.host, seat=1)["ticket"]
    assert table.load(page).evaluate(join, "North") == "CONFLICT"
    page.evaluate("(ticket) => room.useTicket(ticket)", ticket)
    assert table.load(page).evaluate(join, "North") is None
    assert page.evaluate("room.rollDice('d6')")["seat"] == 1
    page.evaluate(join, "South")
    table.server.rest.retireSeat(**table.host, seat=2)
    assert [page.evaluate(join, name) for name in ("East", "South")] == [None, "CONFLICT"]
    assert table.load(page).evaluate("room.rollDice('d6')")["seat"] == 3


def test_a_double_click_is_one_roll_and_each_roll_has_new_entropy(table):
    page = table.player()
    page.evaluate("Promise.all(['d20', 'd20', 'd6'].map((formula) => room.rollDice(formula)))")
    page.evaluate("room.rollDice('d20')")
    assert [event["formula"] for event in table.rolls()] == ["1d20", "1d6", "1d20"]
    assert len({event["entropy"] for event in table.rolls()}) == 3


@pytest.mark.parametrize("fault", [lose_request, lose_reply])
@pytest.mark.parametrize("resume", ["room.rollDice('d20')", "watch()"])
def test_an_unanswered_roll_outlives_its_tab(table, fault, resume):
    page = table.player()
    sent = record_rolls(page, fault)
    assert page.evaluate("codeOf(room.rollDice('d20'))") == "NETWORK"
    other = table.load(page.context.new_page())
    page.close()
    other.evaluate(resume)
    other.evaluate("watch()")
    other.wait_for_function("view.rolls.length && !view.pending")
    assert other.evaluate(ROLLS) == [["verified", "this-device"]]
    assert len(table.rolls()) == 1
    assert all(body == sent[0] for body in sent)


def test_an_unanswered_roll_goes_before_the_next(table):
    page = table.player()
    record_rolls(page, lose_request)
    page.evaluate("codeOf(room.rollDice('d20')).then(() => room.rollDice('d4'))")
    assert [event["formula"] for event in table.rolls()] == ["1d20", "1d4"]


def test_a_refusal_gains_the_server_no_new_entropy(table):
    page = table.player()
    refusal = {"code": "RULE_VIOLATION", "detail": "Try again."}
    sent = record_rolls(page, lambda route: route.fulfill(status=422, json=refusal, headers=CORS))
    assert page.evaluate("codeOf(room.rollDice('d20'))") == "RULE_VIOLATION"
    table.load(page).evaluate("room.rollDice('d20 + 1').then(() => room.rollDice('d20'))")
    first, second, third = (body["entropy"] for body in sent)
    assert first == second != third


def test_two_tabs_that_race_both_roll(table):
    page = table.player()
    other = table.load(page.context.new_page())
    held = []
    page.route("**/rooms/*/rolls", lambda route: held.append(route), times=1)
    with page.expect_request("**/rooms/*/rolls"):
        page.evaluate("void (window.rolling = room.rollDice('d20'))")
    # As if neither tab had yet seen the other's call.
    other.evaluate("""() => {
        const key = `rollwright:rolls-1:${room.id}`;
        localStorage[key] = localStorage[key].replace('"pending"', '"answered"');
    }""")
    other.evaluate("room.rollDice('d4')")
    held[0].continue_()
    assert page.evaluate("rolling")["number"] == 1
    page.evaluate("watch()")
    assert page.evaluate(ROLLS) == [["verified", "this-device"]] * 2


def test_rolls_from_another_device_are_marked_but_not_those_before_a_move(table):
    first, second = table.player(), table.device()
    first.evaluate("room.rollDice('d6').then(watch)")
    ticket = first.evaluate("room.keys.ticket")
    assert second.evaluate("(t) => codeOf(room.useTicket(t))", ticket[:-3]) == "FORBIDDEN"
    assert second.evaluate("room.keys.ticket") is None
    second.evaluate("(t) => room.useTicket(t).then(() => room.rollDice('d8')).then(watch)", ticket)
    first.wait_for_function("view.rolls.length === 2")
    assert first.evaluate(ROLLS) == [["verified", "this-device"], ["verified", "elsewhere"]]
    assert second.evaluate(ROLLS) == [["verified", None], ["verified", "this-device"]]
    use_key = "(key) => codeOf(room.useHostKey(key)).then((code) => [code, room.keys.hostKey])"
    key = table.host["hostKey"]
    assert second.evaluate(use_key, key[:-3]) == ["FORBIDDEN", None]
    assert second.evaluate(use_key, key) == [None, key]
    table.server.rest.replaceTicket(**table.host, seat=1)
    first.wait_for_function("view.isTicketRefused && view.seat === null")


def test_a_callers_storage_or_none_at_all_will_do(table):
    page = table.device()
    outcome = page.evaluate(
        """async (invite) => {
        const kept = new Map();
        const own = { getItem: kept.get.bind(kept), setItem: kept.set.bind(kept) };
        const refuse = () => { throw new Error("Refused"); };
        const seats = [];
        for (const storage of [own, { getItem: refuse, setItem: refuse }]) {
            const connect = () => rw.createClient({ storage }).connectRoom(room.id);
            await connect().join({ name: `No. ${seats.length}`, invite });
            const { seat, sender } = await connect().rollDice("d6");
            seats.push([seat, sender]);
        }
        return [seats, localStorage.length];
    }""",
        table.invite,
    )
    assert outcome == [[[1, "this-device"], [2, "this-device"]], 0]


def test_a_store_for_heads_gets_no_key(plugin):
    names = plugin.evaluate("""async () => {
        const kept = new Map();
        const heads = { getItem: kept.get.bind(kept), setItem: kept.set.bind(kept) };
        const room = await rw.createClient({ heads }).createRoom({ system: "gist" });
        await room.join({ name: "North" }).then(() => room.rollDice("d6"));
        return [...kept.keys()].map((key) => key.split(":")[1]);
    }""")
    assert names == ["head"]


def test_only_what_is_new_is_fetched_and_checked(table, visit):
    page = table.player()
    page.evaluate("room.rollDice('d6').then(watch).then(() => (window.first = view.rolls[0]))")
    visit.urls.clear()
    page.evaluate("room.rollDice('d8')")
    page.wait_for_function("view.rolls.length === 2")
    assert page.evaluate("view.rolls[0] === first")
    queries = [dict(parse_qsl(urlsplit(url).query)) for url in visit.urls if "transcript" in url]
    assert [query["after"] for query in queries] == ["2"]


def change_request(page, path, **values):
    """The server works on other values than it was sent, and all else is honest."""

    def handle(route):
        body = {**route.request.post_data_json, **values}
        route.continue_(post_data={key: value for key, value in body.items() if value is not None})

    page.route(f"**/rooms/*/{path}", handle)


@pytest.mark.parametrize(
    "changes",
    [
        {"rolls": {"formula": "20d20kl", "digest": None}},
        {"rolls": {"formula": "20d20kl"}, "roll-previews": {"formula": "20d20kl"}},
        {"rolls": {"entropy": "the server's choice"}},
        {"rolls": {"label": "Only a practice roll"}},
    ],
    ids=["formula", "formula and preview", "entropy", "label"],
)
def test_a_server_that_changes_the_request_is_caught_at_that_roll(table, changes):
    page = table.player()
    page.evaluate("room.rollDice('d6')")
    for path, values in changes.items():
        change_request(page, path, **values)
    assert page.evaluate("codeOf(room.rollDice('20d20kh'))") == "VERIFICATION_FAILED"
    table.load(page).evaluate("watch()")
    assert page.evaluate(ROLLS) == [["verified", "this-device"], ["failed", "elsewhere"]]
    assert page.evaluate("[view.verdict.status, view.verdict.failedAt]") == ["failed", 4]


def test_the_dice_before_a_formulas_names_are_held_to_what_was_typed(table):
    page = table.player()
    page.evaluate("room.rollScores().then(() => room.rollDice('2d20kh - @mind + 1 # Luck'))")
    for path in ("rolls", "roll-previews"):
        change_request(page, path, formula="1d20 + @mind")
    assert page.evaluate("codeOf(room.rollDice('2d20kh + @mind'))") == "VERIFICATION_FAILED"


def test_a_changed_request_shows_when_its_answer_is_withheld(table):
    page = table.player()

    def roll_another(route):
        route.fetch(post_data={**route.request.post_data_json, "formula": "d4", "digest": None})
        route.abort()

    record_rolls(page, roll_another)
    page.evaluate("codeOf(room.rollDice('d20')).then(watch)")
    assert page.evaluate(ROLLS) == [["verified", "elsewhere"]]


def test_an_answer_must_tell_what_the_chain_does(table):
    def flatter(route):
        answer = route.fetch().json()
        answer["roll"]["total"] += 1
        route.fulfill(json=answer, headers=CORS)

    page = table.player()
    record_rolls(page, flatter)
    assert page.evaluate("codeOf(room.rollDice('d20'))") == "VERIFICATION_FAILED"


def serve_forgery(page, table, forge):
    """Every answer tells of `forge(events)`, numbered and hashed afresh."""

    def handle(route):
        url = urlsplit(route.request.url)
        answer = route.fetch().json()
        events = chained(forge(table.events()))
        new = events[int(dict(parse_qsl(url.query)).get("after", 0)) :]
        if url.path.endswith("/transcript"):
            answer["events"] = new
        elif url.path.endswith("/events"):
            answer = [{"cursor": event["number"], "event": event, "seat": None} for event in new]
        else:
            answer["event"] = events[-1]
        route.fulfill(json=answer, headers=CORS)

    page.evaluate("window.WebSocket = undefined")
    page.route(
        lambda url: urlsplit(url).path.endswith(("/transcript", "/events", "/rolls")), handle
    )


def with_seed(event, secret, entropy):
    seed = seat_seed(secret, event["seat"], event["roll"], entropy)
    rolled = rollwright.roll(event["formula"], seed=seed)
    results = {"faces": [[die.face for die in rolled.dice]], "totals": [rolled.total]}
    return {**event, "secret": secret, "entropy": entropy, "seed": seed, **results}


def other_die(before, last):
    face = last["totals"][0] % 1000 + 1
    return [before, {**last, "faces": [[face]], "totals": [face]}]


def other_secret(before, last):
    return [before, with_seed(last, "cd" * 32, last["entropy"])]


def other_commitment(before, last):
    promise = {**before, "nextCommitment": commitment_to("cd" * 32)}
    return [promise, with_seed(last, "cd" * 32, last["entropy"])]


FORGERIES = {
    "die": other_die,
    "formula": lambda before, last: [before, {**last, "formula": "1d1000 + 1"}],
    "entropy": lambda before, last: [before, {**last, "entropy": "other"}],
    "secret": other_secret,
    "commitment": other_commitment,
    "order": lambda before, last: [last, before],
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_event_is_caught_at_that_roll_by_its_player_and_by_the_table(table, name):
    def forge(events):
        return events if len(events) < 4 else [*events[:2], *FORGERIES[name](*events[2:])]

    player, watcher = table.player(), table.device()
    for page in (player, watcher):
        serve_forgery(page, table, forge)
    player.evaluate("room.rollDice('d1000')")
    watcher.evaluate("watch()")
    assert watcher.evaluate(ROLLS) == [["verified", None]]
    assert player.evaluate("codeOf(room.rollDice('d1000'))") == "VERIFICATION_FAILED"
    watcher.wait_for_function("view.verdict.status === 'failed' && view.rolls.length === 2")
    assert watcher.evaluate(ROLLS) == [["verified", None], ["failed", None]]
    assert player.evaluate("codeOf(room.rollDice('d6'))") == "VERIFICATION_FAILED"
    assert len(table.rolls()) == 2
    watcher.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize("reloads", [False, True])
def test_a_dropped_roll_is_a_fork_until_the_player_accepts_it(table, reloads):
    page = table.player()
    page.evaluate("room.rollDice('d6').then(() => room.rollDice('d8'))")
    if reloads:
        table.load(page)
    serve_forgery(page, table, lambda events: events[:-1])
    for _ in range(2):
        assert "rewritten or cut short" in page.evaluate("room.refresh()")["faults"][0]
    assert page.evaluate("room.acceptHistory()")["status"] == "verified"
    assert table.load(page).evaluate("room.refresh()")["status"] == "verified"


def test_a_reload_goes_on_from_a_checkpoint(table, visit):
    page = table.player()
    page.evaluate("room.makeCharacter().then(() => room.rollDice('d6'))")
    early = table.events()
    filler = [{"kind": "INVITE_REPLACED"}] * 1200

    def reload(forge=lambda events: events):
        table.load(page).unroute_all()
        serve_forgery(page, table, lambda e: forge([*early, *filler, *e[len(early) :]]))
        page.evaluate("void (room = rw.createClient().connectRoom(room.id, { resume: true }))")
        visit.urls.clear()
        return page.evaluate("room.refresh()")

    whole, resumed = reload(), reload()
    assert next(url for url in visit.urls if "transcript" in url).endswith("after=499&first=500")
    assert whole["rolls"]
    assert resumed == {**whole, "rolls": []}
    assert page.evaluate("room.rollScores()")["results"] == whole["rolls"][0]["results"]
    assert page.evaluate("room.rollDice('d8')")["sender"] == "this-device"
    # Entropy from before the checkpoint is still known to be used, and the reveal explains it all.
    keys = {"room": table.id, "ticket": page.evaluate("room.keys.ticket")}
    reused = {"entropy": early[-1]["entropy"], "commitment": table.events()[-1]["nextCommitment"]}
    table.server.rest.rollInRoom(**keys, **reused, formula="d4")
    assert [roll["status"] for roll in reload()["rolls"]] == ["verified", "consistent"]
    table.server.rest.revealRoom(**table.host)
    assert reload()["status"] == "verified"
    assert "rewritten" in reload(lambda events: [*events[:2], *events[3:]])["faults"][0]


def test_a_newer_servers_event_is_called_newer_though_the_feed_leaves_its_field_out(table):
    page = table.player()
    page.evaluate("room.rollDice('d6')")
    watcher = table.device()
    watcher.evaluate("window.WebSocket = undefined")
    serve_forgery(watcher, table, lambda e: [*e[:3], *({**x, "luck": 1} for x in e[3:])])

    def known_fields(route):
        events = table.events()
        news = chained([*events[:3], *({**each, "luck": 1} for each in events[3:])])[3:]
        updates = [{"cursor": e["number"], "event": {**e, "luck": None}} for e in news]
        route.fulfill(json=updates, headers=CORS)

    watcher.route("**/events?*", known_fields)
    watcher.evaluate("watch()")
    page.evaluate("room.rollDice('d8')")
    watcher.wait_for_function("view.rolls.length === 2")
    assert watcher.evaluate(ROLLS) == [["verified", None], ["newer", None]]
    watcher.unroute_all(behavior="ignoreErrors")
