"""Pairing a native client, and taking its key away."""

import signal
import sqlite3

import pytest

from events import KEYS, tap
from lossy import DOWN
from native import ALERT, CHANGE_CIPHER, DATA, NativeRig
from programs import User, wait_for

HOLD = [(0, 0, "A"), (600, 0, "A")]


def test_a_phones_link_pairs_over_udp_alone(user):
    host = user.start_host()
    link = user.json("pair")["url"]
    assert f"udp={host.port}" in link
    assert user.run("replay", "--link", link, "--speed", "50").returncode == 0
    host.wait_for_log(r"(?s)Paired .*connected \(dtls\).*said goodbye")


def test_a_client_shows_as_a_device_and_as_a_session(rig):
    replay = rig.replay(rig.link(), *HOLD)
    rig.events.expect("held", {KEYS["A"]})
    [device] = rig.devices()
    assert (device["rights"], device["connected"]) == (["control"], True)
    session = wait_for(lambda: next((s for s in rig.status()["sessions"] if s.get("roundTripMs")), None))
    assert (session["transport"], session["name"], session["held"]) == ("dtls", device["name"], ["A"])
    assert replay.stop(signal.SIGINT) == 130
    rig.events.expect("edges", tap("A"))
    wait_for(lambda: not rig.devices()[0]["connected"])


def test_a_link_stands_for_its_key_once_it_is_closed(rig):
    link = rig.link()
    assert [rig.replay(link).wait() for _ in range(2)] == [0, 0]
    rig.host.stop()
    rig.restart_host()
    assert rig.replay(link).wait() == 0
    rig.events.expect("edges", tap("A"))
    assert len(rig.devices()) == 1


@pytest.mark.parametrize(("rights", "second", "devices"), [("control", 0, 2), ("control,relay", 5, 1)])
def test_only_a_control_link_serves_a_second_client(rig, tmp_path, rights, second, devices):
    link = rig.link(rights)
    assert rig.replay(link).wait() == 0
    result = User(tmp_path / "other").run("replay", rig.recording((0, 0, "")), "--link", link)
    assert (result.returncode, len(rig.devices())) == (second, devices)


def test_a_link_without_control_is_refused_and_stays_open(rig):
    link = rig.link("relay")
    for _ in range(2):
        replay = rig.replay(link)
        assert (replay.wait(), "control right" in replay.log) == (5, True)
    assert rig.devices() == []


def test_a_link_of_another_host_is_exit_5_even_if_the_first_alert_is_lost(rig, proxy, tmp_path):
    (tmp_path / "other").mkdir()
    other = NativeRig(User(tmp_path / "other"), tmp_path / "other")
    try:
        link = other.link()
    finally:
        other.user.leave()
    assert rig.replay(rig.link(), via=proxy).wait() == 0
    proxy.drops = lambda way, datagram: (way, datagram[0], len(datagram), proxy.lost) == (DOWN, ALERT, 15, 0)
    proxy.seen.clear()
    replay = rig.replay(link, via=proxy)
    assert (replay.wait(), "another host" in replay.log) == (5, True)
    assert link.split("#")[1] not in replay.log
    first, second = [datagram for datagram in proxy.sent(DOWN) if datagram[0] == ALERT][-2:]
    assert (proxy.lost, first) == (1, second)
    assert len(rig.devices()) == 1


@pytest.mark.parametrize("command", [["revoke", "1"], ["grant", "1", "relay"]])
def test_losing_the_right_to_control_cuts_a_client_off(rig, command):
    link = rig.link("control,relay")
    replay = rig.replay(link, *HOLD)
    rig.events.expect("held", {KEYS["A"]})
    assert rig.user.run("devices", *command).returncode == 0
    rig.events.expect("edges", tap("A"))
    assert (replay.wait(), "revoked" in replay.log) == (5, True)
    assert rig.replay(link).wait() == 5
    rig.events.expect("edges", tap("A"))
    assert rig.replay(rig.link()).wait() == 0


@pytest.mark.parametrize("rights", ["control", "admin"])
def test_a_pairing_whose_answers_are_all_lost_makes_one_device(rig, proxy, rights):
    def drops(way, datagram):
        connections = {flight for flight in proxy.sent(DOWN) if flight[0] == CHANGE_CIPHER}
        return (way, datagram[0]) == (DOWN, DATA) and len(connections) < 2

    proxy.drops = drops
    link = rig.link(rights)
    assert rig.replay(link, via=proxy).wait() == 0
    assert proxy.lost > 0
    assert rig.replay(link).wait() == 0
    rig.events.expect("edges", tap("A") * 2)
    assert len(rig.devices()) == 1


def test_a_lost_last_flight_is_sent_again(rig, proxy):
    proxy.drops = lambda way, datagram: (way, datagram[0]) == (DOWN, CHANGE_CIPHER) and proxy.lost < 2
    assert rig.replay(rig.link(), via=proxy).wait() == 0
    server_hellos = {datagram[27:59] for datagram in proxy.sent(DOWN) if datagram[:14:13] == bytes([22, 2])}
    assert (proxy.lost, len(server_hellos)) == (2, 1)


def test_a_key_is_saved_before_it_counts_while_input_goes_on(rig):
    playing, waiting = rig.link(), rig.link("admin")
    assert rig.replay(playing).wait() == 0
    database = sqlite3.connect(rig.user.data / "tiltwire.db", isolation_level=None)
    database.execute("BEGIN IMMEDIATE")
    newcomer = rig.replay(waiting, (0, 0, "B"))
    assert rig.replay(playing, (0, 0, "C")).wait() == 0
    assert (newcomer.wait() != 0, len(rig.devices())) == (True, 1)
    rig.events.expect("edges", tap("A") + tap("C"))
    database.close()


@pytest.mark.parametrize(
    "link",
    [
        "127.0.0.1:1",
        "http://127.0.0.1:1/#" + "5e" * 16,
        "https://127.0.0.1:1/#" + "5e" * 15,
        "https://127.0.0.1:1/?udp=70000#" + "5e" * 16,
        "https://127.0.0.1:1/dashboard#" + "5e" * 16,
    ],
)
def test_a_malformed_link_is_exit_2_and_is_not_echoed(user, link):
    result = user.run("replay", "--link", link)
    assert (result.returncode, "tiltwire pair" in result.stderr, "5e5e" in result.stderr) == (2, True, False)


def test_no_answer_is_exit_3(rig, proxy):
    proxy.loss = 1
    replay = rig.replay(rig.link(), via=proxy)
    assert (replay.wait(), proxy.address in replay.log) == (3, True)
