"""A process that can open nothing more."""

import contextlib
import resource

import dtls
from classic import Remote, button
from events import tap
from programs import host_arguments, wait_for
from usage import rests
from web import Player


@contextlib.contextmanager
def starved(host):
    """Every descriptor that it has stays open."""
    usual = resource.prlimit(host.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(host.pid, resource.RLIMIT_NOFILE, (3, usual[1]))
    yield
    resource.prlimit(host.pid, resource.RLIMIT_NOFILE, usual)


def state(house):
    return house.call("relay.list")[1][0]["state"]


def test_players_play_on_and_commands_wait_their_turn(house):
    phone, link = house.phone(), house.user.json("pair")["url"]
    with starved(house.host):
        waiting = house.user.start("status")
        Player(phone.stream.exchange).send(("I", 1), ("I", 0))
        house.events.expect("edges", tap("I"))
        with dtls.connect(house.host.port, dtls.pair(house.host.port, link, bytes(32))) as native:
            Player(native.exchange).send(("J", 1), ("J", 0))
            house.events.expect("edges", tap("I") + tap("J"))
        Remote(house.host.port).sync().sync(button("K", 1))
        rests(house.host.pid)
        house.events.expect("edges", tap("I") + tap("J") + tap("K"))
    # It has its answer, or was refused for having waited too long.
    assert waiting.wait() in (0, 1, 3)
    assert [device["name"] for device in house.user.json("devices", "list")] == ["Phone", "native"]


def test_a_pulse_fails_plainly_and_the_relay_comes_back(house):
    script = house.script("admin")
    line, stream = script.connect(), house.phone("relay").events()
    stream.event("relays", lambda relays: relays[0]["state"] == "ready")

    def pulse():
        line.send(script.request_for("relay.pulse"))
        return line.response()

    with starved(house.host):
        refusal = pulse()
        assert refusal.status == 500 and "ulimit -n" in refusal.json["error"]["message"]
        house.daemon.drop_clients()
        stream.event("relays", lambda relays: relays[0]["state"] == "failed")
        assert pulse().error == (502, "unreachable")
        rests(house.host.pid)
    wait_for(lambda: state(house) == "ready", "the relay to come back")
    assert house.daemon.commands == []
    assert (pulse().status, len(house.relay.pulses)) == (200, 1)


def test_a_start_with_too_few_names_the_cure(user):
    for limit in (5, 8, 12, 63):
        host = user.start("host", *host_arguments(), prefix=["prlimit", f"--nofile={limit}"])
        host.wait_for_log("ulimit -n|Ready")
        assert "Ready" not in host.log and host.wait() == 1
    assert user.start_host(prefix=["prlimit", "--nofile=64"]).stop() == 0
