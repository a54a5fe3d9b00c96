from secrets import token_hex

import pytest


class Player:
    """A seat's holder, who keeps up with its commitment."""

    def __init__(self, api, room, joined):
        self.api, self.room, self.ticket = api, room, joined["ticket"]
        self.number, self.session = joined["seat"]["number"], joined["seat"]["session"]

    def __getattr__(self, field):
        return lambda **values: getattr(self.api, field)(
            room=self.room, ticket=self.ticket, **values
        )

    def fresh(self):
        return {"commitment": self.ownSeat()["commitment"], "entropy": token_hex(16)}

    def roll(self, **what):
        return self.rollInRoom(**self.fresh(), **what)

    def edit(self, field, **values):
        return getattr(self.api, field)(session=self.session, editKey=self.ticket, **values)[
            "character"
        ]

    def choose(self, **picks):
        return self.edit("choose", choices=[{"key": k, "values": [v]} for k, v in picks.items()])

    def draft(self):
        return self.api.session(id=self.session)["character"]

    def due(self):
        return self.api.previewRoll(room=self.room, seat=self.number, values=[])["draws"]


class Table:
    """A room and its host."""

    def __init__(self, api, system="gist", **rules):
        opened = api.openRoom(system=system, **rules)
        self.api, self.id = api, opened["room"]["id"]
        self.host_key, self.invite = opened["hostKey"], opened["invite"]

    def __getattr__(self, field):
        call = getattr(self.api, field)
        return lambda **values: call(room=self.id, hostKey=self.host_key, **values)

    def join(self, name="Ann", **more):
        joined = self.api.joinRoom(room=self.id, invite=self.invite, name=name, **more)
        return Player(self.api, self.id, joined)

    def transcript(self, **page):
        return self.api.roomTranscript(room=self.id, **page)


@pytest.fixture
def table():
    return Table
