"""A command in a long press, a double tap, a layer or a list keeps every rule that a plain one does."""

import pytest

from profiles import control, profile
from web import Player

PULSE = {"action": "command:relay.pulse", "arguments": {"name": "garage"}}
PLACES = {
    "long press": {"longPress": PULSE},
    "double tap": {"doubleTap": PULSE},
    "layer": {"layers": {"doors": PULSE}},
    "layer's long press": {"layers": {"doors": {"action": "none", "longPress": PULSE}}},
    "list": PULSE | {"action": "KEY_A+command:relay.pulse"},
}


@pytest.mark.parametrize("place", PLACES)
def test_only_an_admin_adds_changes_or_reads_it(house, place):
    made = profile(controls=[control(0, **PLACES[place])])
    guest = house.phone()
    assert guest.call("profile.import", {"profile": made}).status == 403
    assert house.call("profile.import", {"profile": made})[0] == 0
    for command in ("profile.use", "profile.export", "profile.delete"):
        assert guest.call(command, {"name": "mine"}).status == 403
    seen = guest.call("profile.choose", {"name": "mine"})
    assert b"garage" not in seen.body

    def save(change):
        edited = seen.json | {"controls": [seen.json["controls"][0] | change]}
        return guest.call("profile.save", {"profile": edited, "revision": edited["revision"]})

    for forged in ({"pad": "a"}, {"label": "Fire"}, {"doubleTap": "KEY_B", "longPress": PULSE["action"]}):
        assert save(forged).status == 403
    copy = save({"x": 2}).json["name"]
    (kept,) = house.call("profile.get", {"name": copy})[1]["controls"]
    assert kept == kept | PLACES[place] | {"x": 2}


def test_a_long_press_pulses_once_however_long_it_lasts(house):
    door = control(0, id="A", action="KEY_A", longPress=PULSE | {"label": "Open", "ms": 150})
    house.call("profile.import", {"profile": profile(controls=[door])})
    house.call("profile.use", {"name": "mine"})
    house.save_relay(ms=1, cooldown=0)
    phone = house.phone("control,relay")
    post = phone.poster()
    player = Player(lambda frame: post(frame).body)
    start = now = player.send(("A", 1), date=player.send().time).time
    while now - start < 600:
        now = player.send(date=now).time
    player.send(("A", 0), date=now)
    outcome = phone.stream.event("outcome")
    assert (outcome["control"], outcome["label"], outcome["result"]["on"]) == ("A", "Open", True)
    assert len(house.relay.pulses) == 1
