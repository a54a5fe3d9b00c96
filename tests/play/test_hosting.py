from tests.support.server import refusal


def test_a_host_can_ask_whether_an_invite_is_current(api):
    opened = api.openRoom(system="gist")
    host = {"room": opened["room"]["id"], "hostKey": opened["hostKey"]}
    invite = api.replaceInvite(**host)
    assert api.hostedRoom(**host, invite=invite) == api.hostedRoom(**host)
    assert "invite" in refusal(api.hostedRoom, **host, invite=opened["invite"]).message
