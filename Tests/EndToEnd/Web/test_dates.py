"""A frame that was made too long ago does nothing, whatever carries it."""

import struct

import pytest

import dtls
from events import Events, tap
from web import Browser, Player


def dated(frame, date):
    mark = struct.pack("<BI", 255, date % 2**32)
    return frame[:2] + bytes([16]) + frame[3:99] + bytes([1]) + frame[100:102] + mark + frame[102:]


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
    [now] = struct.unpack_from("<I", player.send(), 26)
    exchange(dated(player.frame(("A", 1), ("A", 0)), now - 1500))
    assert exchange(dated(player.frame(("B", 1), ("B", 0)), now))[2] == 0
    player.client, player.session = player.client ^ 1, 0
    assert exchange(dated(player.frame(), now - 1500))[2] == 1
    assert events.edges == tap("B") and user.json("status")["drops"]["late"] >= 2
