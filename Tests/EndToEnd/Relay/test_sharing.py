"""Several relays, and several clients, on one daemon."""

import contextlib
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import brickd
from programs import PATIENCE, wait_for

LONG = 600_000


def states(rig):
    return {row["name"]: row["state"] for row in rig.user.json("relay", "list")}


def wait_for_states(rig, **wanted):
    wait_for(
        lambda: states(rig) == {"garage": "ready", "light": "ready", "gate": "ready"} | wanted, str(wanted)
    )


@pytest.fixture
def house(rig):
    """A host with two channels of one bricklet, and a gate on another."""
    rig.gate = brickd.Device(brickd.QUAD_RELAY)
    rig.daemon.devices.append(rig.gate)
    rig.add("garage", "--ms", LONG)
    rig.add("light", "--channel", 1, "--cooldown-ms", LONG)
    assert rig.named("add", "gate", *rig.at, "--uid", rig.gate.uid, "--ms", LONG).returncode == 0
    rig.host = rig.user.start_host("--no-web")
    wait_for_states(rig)
    yield rig
    Path(f"/run/lock/tiltwire-relay-{rig.gate.uid}-0").unlink(missing_ok=True)


def test_one_connection_serves_every_relay_until_the_last_has_gone(house):
    wait_for(lambda: len(house.daemon.clients) == 1, "one connection")
    connections = house.daemon.connections
    assert house.named("pulse", "gate").returncode == 0
    assert house.named("disconnect", "gate").returncode == 0
    assert house.named("pulse", "garage").returncode == 0
    assert (house.relay.pulses, house.gate.pulses) == ([(0, LONG)], [(0, LONG)])
    assert house.named("remove", "garage").returncode == 0

    house.daemon.switch(house.relay, 1, True, ms=1)
    wait_for(lambda: house.user.json("relay", "list")[1]["cooldownRemainingMs"] > LONG / 2)
    assert house.daemon.connections == connections
    assert house.named("remove", "light").returncode == 0
    wait_for(lambda: not house.daemon.clients)


def test_outages_do_not_use_up_a_bricks_sockets(house):
    house.daemon.client_limit = 4
    for _ in range(2):
        before = house.daemon.connections
        house.daemon.strand_clients()
        wait_for(lambda before=before: house.daemon.connections > before, "a new connection")
        wait_for(lambda: not house.daemon.stranded, "the dead socket to be noticed")
        wait_for_states(house)
    assert house.run("status").returncode == 0 and house.daemon.commands == []


def test_a_missing_bricklet_fails_only_its_own_relay(house):
    connections = house.daemon.connections
    house.daemon.unplug(house.gate)
    wait_for_states(house, gate="failed")
    assert house.named("pulse", "garage").returncode == 0

    house.daemon.devices.append(house.gate)
    assert house.named("connect", "gate").returncode == 0
    wait_for_states(house)
    assert house.daemon.connections == connections and len(house.daemon.commands) == 1


def test_a_bricklet_that_falls_silent_with_a_command_fails_no_other_relay(house):
    arrived = threading.Event()

    def pull_the_cable(function):
        if function == brickd.SET_MONOFLOP:
            house.gate.mute = True
            arrived.set()

    house.faults.before_request = pull_the_cable
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(house.named, "pulse", "gate")
        assert arrived.wait(PATIENCE)
        assert house.named("pulse", "garage").returncode == 0
        assert stuck.result().returncode == 6
    house.host.wait_for_log("has no device with the UID")
    wait_for_states(house, gate="failed")
    assert house.relay.pulses == [(0, LONG)] and house.host.log.count("'garage' is not connected") == 0
    assert sum(brickd.subject(r)[:2] == (house.gate.number, 3) for r in house.daemon.requests) == 1


def test_the_simulator_answers_the_oldest_matching_request(rig):
    request = brickd.packet(rig.relay.number, brickd.GET_VALUE, options=0x28)
    address = (rig.daemon.host, rig.daemon.port)
    with (
        socket.create_connection(address, PATIENCE) as old,
        socket.create_connection(address, PATIENCE) as new,
    ):
        rig.relay.mute = True
        # The daemon refuses this itself, which shows that it is done with the request before it.
        old.sendall(request + brickd.packet(brickd.DAEMON_UID, 77, options=0x38))
        assert old.recv(99)[5] == 77
        rig.relay.mute = False
        new.sendall(request)
        assert brickd.subject(old.recv(99)) == brickd.subject(request)


def test_connections_do_not_all_start_at_one_sequence_number(rig):
    firsts = set()
    for _ in range(12):
        rig.daemon.requests.clear()
        assert rig.run("status").returncode == 0
        firsts.add(brickd.subject(rig.daemon.requests[0])[2])
    assert len(firsts) > 1 and 0 not in firsts


@pytest.mark.parametrize("hosted", [False, True])
def test_a_damaged_relay_hides_no_other(rig, hosted):
    damage = {"a": "uid = '0' || char(27)", "b": "port = -1", "c": "secret = 'é'", "d": "channel = 9"}
    for name in ["garage", *damage]:
        rig.add(name)
    with contextlib.closing(sqlite3.connect(rig.user.data / "tiltwire.db")) as database, database:
        for name, change in damage.items():
            database.execute(f"UPDATE relays SET {change} WHERE name = ?", (name,))
    if hosted:
        rig.user.start_host("--no-web")

    sound = "ready" if hosted else "disconnected"
    wait_for(lambda: states(rig) == dict.fromkeys(damage, "failed") | {"garage": sound})
    shown = rig.named("list").stdout
    assert shown.count("is damaged") == len(damage) and "\x1b" not in shown
    assert [rig.named("status", "garage").returncode, rig.named("pulse", "a").returncode] == [0, 1]

    assert rig.named("remove", "a").returncode == 0
    rig.add("c", "--replace")
    wait_for(lambda: states(rig) == {"b": "failed", "c": sound, "d": "failed", "garage": sound})
    assert rig.daemon.commands == []
