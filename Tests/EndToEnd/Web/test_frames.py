"""Frames over WebSocket and POST."""

import os
import socket

import pytest

from events import KEYS, tap
from frames import ENDED, Acknowledgement
from programs import wait_for
from web import BINARY, CLOSE, PING, PONG, TEXT, Player, packed


def play(phone, transport):
    """A player, and the stream that its events come on."""
    if transport == "websocket":
        stream = phone.socket()
        return Player(stream.exchange), stream
    post = phone.poster()
    return Player(lambda frame: post(frame).body), phone.events()


each_transport = pytest.mark.parametrize("transport", ["websocket", "post"])


@each_transport
def test_a_press_is_written_before_the_acknowledgement_and_the_rest_follows(site, transport):
    player, _stream = play(site.phone(name="Ann"), transport)
    player.send(("I", 1), ("I", 0))
    assert site.events.edges[:1] == [(KEYS["I"], 1)]
    for _ in range(2):
        player.send(("I", 1), ("I", 0))
    site.events.expect("edges", tap("I") * 3)
    player.send()
    assert f"connected ({transport})" in site.host.wait_for_log(r"'Ann' at .*")[0]


def test_a_frame_that_needs_no_answer_gets_one_only_by_post_or_when_it_is_refused(site):
    player, stream = play(site.phone(), "websocket")
    stream.send(packed(player.frame(("I", 1), needs_no_answer=True)))
    site.events.expect("edges", [(KEYS["I"], 1)])
    assert player.send(("I", 0)).edges_taken == 2
    player.session += 1
    assert Acknowledgement.read(player.exchange(player.frame(needs_no_answer=True))).status == ENDED

    poster, _events = play(site.phone(), "post")
    assert poster.send(("I", 1), needs_no_answer=True).edges_taken == 1


@each_transport
@pytest.mark.parametrize("change", ["revoke", "grant"])
def test_losing_control_in_mid_press_releases_the_key_at_once(site, transport, change):
    phone, admin = site.phone(), site.phone("admin")
    line = admin.connect()
    player, stream = play(phone, transport)
    player.send(("I", 1))
    rights = {"rights": ["relay"]} if change == "grant" else {}
    line.send(admin.wording("POST", f"/call?cmd=devices.{change}", {"id": phone.id} | rights))
    assert line.response().status == 200
    assert site.events.edges == tap("I")
    assert "right to control was revoked" in site.host.wait_for_log("left: .*")[0]

    if change == "revoke":
        assert stream.event("revoked") == {}
        assert b"clock" not in stream.rest()
    else:
        stream.event("device", lambda device: device["rights"] == ["relay"])
    if transport == "post":
        code = b"unauthenticated" if change == "revoke" else b"forbidden"
        assert code in player.exchange(player.frame(("J", 1)))
    elif change == "grant":
        player.session = 0
        stream.send(packed(player.frame()) + packed(b"", PING))
        while (opcode := stream.next_message()[0]) != PONG:
            assert opcode != BINARY
    assert site.events.edges == tap("I")


def test_a_closed_socket_releases_its_keys(site):
    player, stream = play(site.phone(), "websocket")
    player.send(("I", 1))
    stream.close()
    site.host.wait_for_log("left: .*closed")
    assert site.events.edges == tap("I")


def test_a_connection_that_posted_frames_still_checks_each_request(site):
    phone = site.phone()
    line = phone.connect()

    def post(frame, headers=None):
        line.send(phone.wording("POST", "/frame", frame, headers))
        return line.response()

    player = Player(lambda frame: post(frame).body)
    press = player.frame(("I", 1))
    assert post(press, {"Cookie": None}).status == 401
    assert post(press, {"Origin": "https://elsewhere.example"}).status == 403
    assert post(press, {"Host": "elsewhere.example"}).status == 403
    assert post(press[:-1]).error == post(b"").error == (400, "bad_arguments")
    assert site.events.edges == []


def test_frames_that_tls_has_already_buffered_are_not_left_waiting(site):
    player, stream = play(site.phone(), "websocket")
    frames = [packed(player.frame(("I", 1), ("I", 0))) for _ in range(300)]
    # A record for each frame, and all of them in as few segments as can be.
    stream.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 1)
    for frame in frames:
        stream.send(frame)
    stream.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 0)
    assert all(stream.message(BINARY)[2] == 0 for _ in frames)
    site.events.expect("edges", tap("I") * 300)


def test_fragments_are_joined_around_a_ping(site):
    player, stream = play(site.phone(), "websocket")
    frame = player.frame(("I", 1), ("I", 0))
    for byte in packed(frame[:50], final=False) + packed(b"still there?", PING) + packed(frame[50:], 0):
        stream.send(bytes([byte]))
    assert stream.message(PONG) == b"still there?"
    stream.message(BINARY)
    site.events.expect("edges", tap("I"))
    stream.send(packed((1000).to_bytes(2, "big"), CLOSE))
    assert stream.close_code() == 1000 and stream.rest() == b""


def test_messages_that_break_the_rules_close_the_socket_and_press_nothing(site):
    phone = site.phone()
    for wording, code in [
        (lambda press: packed(press, masked=False), 1002),
        (lambda press: packed(press, 0), 1002),
        (lambda press: packed(press, BINARY | 0x40), 1002),
        (lambda press: packed(b"hello", TEXT) + packed(press), 1003),
        (lambda press: packed(bytes(2049)) + packed(press), 1009),
        (lambda press: packed(bytes(2000), final=False) + packed(press, 0), 1009),
        (lambda press: b"\x82\xff" + (1 << 62).to_bytes(8, "big") + press, 1009),
    ]:
        player, stream = play(phone, "websocket")
        stream.send(wording(player.frame(("I", 1))))
        assert stream.close_code() == code
        assert stream.rest() == b""
        stream.close()
    assert site.events.edges == []


def test_junk_within_the_size_limit_is_only_dropped(site):
    player, stream = play(site.phone(), "websocket")
    stream.send(packed(b"") + packed(bytes(2048)))
    player.send(("I", 1), ("I", 0))
    site.events.expect("edges", tap("I"))


def test_socket_wants_a_websocket_handshake(site):
    assert site.phone().get("/socket").error == (400, "bad_arguments")


def test_a_slow_reader_is_dropped_and_others_play_on(site):
    slow, stream = play(site.phone(), "websocket")
    slow.send(("I", 1))
    pings = packed(os.urandom(125), PING) * 500
    with pytest.raises(OSError) as ending:
        for _ in range(300):
            stream.send(pings + packed(slow.frame()))
    assert not isinstance(ending.value, TimeoutError)
    wait_for(lambda: KEYS["I"] not in site.events.held, "the release")
    play(site.phone(), "websocket")[0].send(("J", 1), ("J", 0))
    site.events.expect("edges", tap("I") + tap("J"))
