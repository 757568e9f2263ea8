"""A frame that was made too long ago does nothing, whatever carries it."""

import pytest

import dtls
from events import Events, tap
from frames import ENDED, Acknowledgement
from web import Browser, Player


@pytest.mark.parametrize("way", ["websocket", "post", "dtls"])
def test_a_late_frame_presses_nothing_and_opens_nothing(user, tmp_path, way):
    events = Events(tmp_path / "events")
    host = user.start_host("--output", events.path)
    if way == "dtls":
        exchange = dtls.connect(host.port, dtls.pair(host.port, user.json("pair")["url"], bytes(32))).exchange
    elif way == "post":
        post = Browser(user, host).pair().poster()
        exchange = lambda frame: post(frame).body  # noqa: E731
    else:
        exchange = Browser(user, host).pair().socket().exchange
    player = Player(exchange)
    now = player.send().time
    exchange(player.frame(("A", 1), ("A", 0), date=now - 1500))
    player.send(("B", 1), ("B", 0), date=now)
    player.client, player.session = player.client ^ 1, 0
    assert Acknowledgement.read(exchange(player.frame(date=now - 1500))).status == ENDED
    events.expect("edges", tap("B"))
    assert user.json("status")["drops"]["late"] >= 2
