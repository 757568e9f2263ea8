"""The host's end of a data channel, met by a client without a browser."""

import hmac
import struct

import pytest

from channel import ABORT, COOKIE, Channel, identity
from events import KEYS, tap
from programs import wait_for
from web import Player


def sessions(site):
    return site.user.json("status")["sessions"]


def expect_junk(site, count):
    wait_for(lambda: site.user.json("status")["drops"]["notAuthentic"] == count, f"{count} drops")


def test_frames_press_keys_and_status_names_the_path(site):
    with Channel(site.phone()).open() as channel:
        player = Player(channel.exchange)
        assert player.send(("A", 1), ("A", 0)).edges_taken == 2
        site.events.expect("edges", tap("A"))
        wait_for(lambda: [each["transport"] for each in sessions(site)] == ["webrtc"] or not player.send())
        assert (channel.answer["address"], channel.answer["port"]) == ("127.0.0.1", site.host.port)

        (response,) = channel.responses
        port, address = struct.unpack_from(">HI", response, 26)
        assert (address ^ COOKIE, port ^ COOKIE >> 16) == (0x7F000001, channel.socket.getsockname()[1])
        signed = response[:2] + struct.pack(">H", 36) + response[4:32]
        assert response[36:56] == hmac.digest(channel.answer["password"].encode(), signed, "sha1")


def test_asking_needs_a_key_the_control_right_and_a_fingerprint(site):
    offer = {"fingerprint": identity()[1]}
    assert site.browser().request("POST", "/channel", offer).error == (401, "unauthenticated")
    assert site.phone("relay").request("POST", "/channel", offer).error == (403, "forbidden")
    assert site.browser().open_dashboard().request("POST", "/channel?dashboard", offer).error == (
        403,
        "forbidden",
    )
    phone = site.phone()
    assert phone.get("/channel").status == 405
    for bad in [b"", {}, {"fingerprint": 7}, {"fingerprint": "AB:CD"}, offer | {"sdp": ""}]:
        assert phone.request("POST", "/channel", bad).error == (400, "bad_arguments"), bad


def test_a_check_without_the_password_gets_no_reply(site):
    with Channel(site.phone()) as channel:
        channel.check(password="0" * 32)
        channel.check(ufrag="0" * 16)
        expect_junk(site, 2)
        assert not channel.has_mail()
        assert Player(channel.open().exchange).session


def test_another_certificate_than_the_one_announced_is_refused(site):
    with Channel(site.phone(), fingerprint=":".join(["00"] * 32)) as channel:
        channel.check()
        wait_for(lambda: channel.step() or channel.was_closed(), "the host's alert")
        assert not channel.step()


def test_a_packet_with_another_tag_presses_nothing(site):
    with Channel(site.phone()).open() as channel:
        player = Player(channel.exchange)
        channel.tag ^= 1
        channel.send_frame(player.frame(("A", 1), ("A", 0)))
        channel.send_chunk(ABORT)
        channel.tag ^= 1
        assert player.send().edges_taken == 0
        assert site.events.edges == []


def test_a_session_follows_its_channel_to_another_address(site):
    phone = site.phone()
    with Channel(phone).open() as other, Channel(phone).open() as channel:
        player = Player(channel.exchange)
        player.send(("F", 1))
        channel.move_to("127.0.0.2")
        assert player.send(("F", 0)).edges_taken == 2
        site.events.expect("edges", tap("F"))
        assert Player(other.exchange).session != player.session


def test_a_repeated_check_from_elsewhere_does_not_take_the_channel(site):
    phone = site.phone()
    with Channel(phone).open() as channel, Channel(phone) as elsewhere:
        player = Player(channel.exchange)
        elsewhere.check(ufrag=channel.answer["ufrag"], password=channel.answer["password"])
        wait_for(elsewhere.has_mail)
        assert player.send(("F", 1)).edges_taken == 1


def test_a_session_outlives_its_socket_and_then_its_channel(site):
    phone = site.phone()
    with Channel(phone).open() as channel:
        socket, post = phone.socket(), phone.poster()
        player = Player(socket.exchange)
        for player.exchange in (socket.exchange, channel.exchange, socket.exchange):
            player.send(("F", 1))
        socket.close()
        player.exchange = channel.exchange
        wait_for(lambda: player.send() and not phone.user.json("devices", "list")[0]["connected"])
        channel.send_chunk(ABORT)
        wait_for(channel.was_closed)
        player.exchange = lambda frame: post(frame).body
        player.send(("F", 0))
    site.events.expect("edges", tap("F"))


@pytest.mark.parametrize("how", [("revoke",), ("grant", "relay")], ids=["revoked", "no control"])
def test_losing_the_right_releases_and_closes_the_channel(site, how):
    phone = site.phone()
    with Channel(phone).open() as channel, Channel(phone) as unused, Channel(site.phone()).open() as other:
        Player(channel.exchange).send(("F", 1))
        assert site.user.run("devices", how[0], phone.id, *how[1:]).returncode == 0
        assert channel.was_closed()
        site.events.expect("edges", tap("F"))
        unused.check()
        Player(other.exchange).send(("J", 1))
        assert not unused.has_mail()
        site.events.expect("held", {KEYS["J"]})


def test_a_silent_channel_is_released_and_closed(site):
    with Channel(site.phone()).open() as channel:
        Player(channel.exchange).send(("F", 1))
        site.events.expect("edges", tap("F"))
        wait_for(channel.was_closed)


@pytest.mark.parametrize(("devices", "each"), [(1, 17), (4, 8)], ids=["of a device", "in all"])
def test_the_stalest_channel_of_the_greediest_device_gives_way(site, devices, each):
    modest, greedy = site.phone(), [site.phone() for _ in range(devices)]
    with Channel(modest) as kept:
        asked = [Channel(phone) for phone in greedy for _ in range(each)]
        asked[0].check()
        expect_junk(site, 1)
        for channel in (kept, asked[1], asked[-1]):
            assert Player(channel.open().exchange).session
        for channel in asked:
            channel.close()
