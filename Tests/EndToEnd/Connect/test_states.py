"""How `tiltwire connect` finds, pairs with and loses a host."""

import signal
import socket

import pytest

from events import KEYS, Events, tap
from namespaces import Lan, start_announced_host
from terminal import DOWN, ESCAPE, Terminal


def test_the_classic_protocol_comes_with_a_hint(rig, connect, terminal):
    connect("--to", f"127.0.0.1:{rig.host.port}")
    terminal.expect(r"classic, not paired(?s:.*)tiltwire\spair")


def test_a_pairing_is_remembered(rig, player, connect, terminal):
    first = connect(rig.user.json("pair")["url"])
    terminal.expect("native, paired")
    terminal.type("q")
    assert first.wait() == 0
    second = Terminal()
    player.start(
        "connect", "--to", f"127.0.0.1:{rig.host.port}", prefix=["setsid", "--ctty"], **second.streams
    )
    second.expect("native, paired")
    assert "tiltwire pair" not in second.screen
    assert len(rig.user.json("devices", "list")) == 1
    second.close()


def test_a_wrong_link_is_exit_5(rig, connect, terminal):
    place, secret = rig.user.json("pair")["url"].split("#")
    assert connect(f"{place}#{secret[1:-1][::-1].join((secret[0], secret[-1]))}").wait() == 5
    assert terminal.is_restored
    assert "tiltwire pair" in terminal.afterwards


def test_a_revoked_key_is_exit_5_then_and_later(rig, connect, terminal):
    client = connect(rig.user.json("pair")["url"])
    terminal.expect("Connected")
    [device] = rig.user.json("devices", "list")
    assert rig.user.run("devices", "revoke", device["id"]).returncode == 0
    assert client.wait() == 5
    assert terminal.is_restored
    # The host would admit the classic protocol, but the client does not fall back to it.
    assert connect("--to", f"127.0.0.1:{rig.host.port}").wait() == 5


def test_a_silent_address_can_be_left_and_ends_in_exit_3(connect, terminal):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        client = connect("--to", f"127.0.0.1:{silent.getsockname()[1]}")
        terminal.expect("Connecting|No host")
        terminal.type(ESCAPE)
        terminal.expect("Menu")
        terminal.type("\r")
        terminal.expect("No host")
        terminal.type("q")
        assert client.wait() == 3
    assert terminal.is_restored
    assert "127.0.0.1" in terminal.afterwards


def test_a_hold_does_not_outlive_a_timeout(rig, terminal, client):
    terminal.type("\ta")
    rig.events.expect("held", {KEYS["A"]})
    rig.host.process.send_signal(signal.SIGSTOP)
    retries = terminal.expect("Timed out(, trying again)?")[1]
    rig.host.process.send_signal(signal.SIGCONT)
    if not retries:
        terminal.type("\r")
    terminal.expect(r"Connected(?s:.*)Held +-")
    rig.events.expect("held", set())


@pytest.fixture
def lan():
    with Lan() as network:
        yield network


def test_a_lone_host_is_used_as_soon_as_it_appears(lan, user, connect, terminal, tmp_path):
    lan.desk.start_avahi()
    lan.laptop.start_avahi()
    connect(machine=lan.laptop)
    terminal.expect("Looking for hosts")
    events = Events(tmp_path / "events")
    host = start_announced_host(user, lan.desk, "--allow", "10.77.0.2", "--output", events.path)
    terminal.expect(f"Connected to 10.77.0.1:{host.port}")
    terminal.type("i")
    events.expect("edges", tap("I"))


def test_several_hosts_are_offered(lan, user, player, connect, terminal):
    lan.desk.start_avahi()
    lan.laptop.start_avahi()
    hosts = [
        start_announced_host(someone, lan.desk, "--name", name, "--allow", "10.77.0.2")
        for someone, name in ((user, "attic"), (player, "sofa"))
    ]
    for host in hosts:
        host.wait_for_log("Announced")
    connect(machine=lan.laptop)
    terminal.expect("> 1  attic\n  2  sofa")
    terminal.type(DOWN + "\r")
    terminal.expect(f"Connected to 10.77.0.1:{hosts[1].port}")
    terminal.type(ESCAPE + "\r")
    terminal.expect("  1  attic\n> 2  sofa")
    terminal.type("1")
    terminal.expect(f"Connected to 10.77.0.1:{hosts[0].port}")


def test_without_avahi_the_search_names_the_fix(lan, connect, terminal):
    client = connect(machine=lan.laptop)
    terminal.expect("No host(?s:.*)avahi-daemon")
    terminal.type("q")
    assert client.wait() == 3
