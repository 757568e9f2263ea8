"""The host's half of the garage screen, against the simulated daemon."""

import threading
import time
from pathlib import Path

import pytest

import brickd
from programs import wait_for


class Garage:
    def __init__(self, site, daemon):
        self.site, self.daemon, self.relay = site, daemon, daemon.devices[0]
        self.admin, self.phone = site.phone("admin"), site.phone("relay")
        self.stream = self.phone.events()
        self.run = self.stream.event("clock")["run"]
        self.address = {"host": daemon.host, "port": daemon.port}
        saved = {"name": "door", "uid": self.relay.uid, "ms": 20, "cooldownMs": 0, "secret": daemon.secret}
        assert self.admin.call("relay.add", self.address | saved).status == 200
        self.listed = self.stream.event("relays", lambda relays: relays and relays[0]["state"] == "ready")

    def query(self, tap, age=0, run=None):
        """The host's clock is this machine's."""
        return {"tap": tap, "run": run or self.run, "at": time.clock_gettime(time.CLOCK_BOOTTIME) - age}

    def tap(self, tap, **options):
        return self.phone.call("relay.pulse", **self.query(tap, **options))

    def rest(self):
        def is_ready():
            status = self.phone.call("relay.status").json
            return not status["on"] and status["cooldownRemainingMs"] == 0

        wait_for(is_ready, "the relay to rest")


@pytest.fixture
def garage(site):
    relay = brickd.Device()
    with brickd.Daemon([relay], secret="sesame") as daemon:
        yield Garage(site, daemon)
        site.host.stop()
    for record in Path("/run/lock").glob(f"tiltwire-relay-{relay.uid}-*"):
        record.unlink()


def test_a_repeated_tap_gets_the_first_answer_and_pulses_nothing(garage):
    first = garage.tap("one")
    assert first.status == 200
    garage.rest()
    assert garage.tap("one").body == garage.tap("one", age=60).body == first.body
    assert len(garage.relay.pulses) == 1
    assert garage.tap("two").status == 200 and len(garage.relay.pulses) == 2


def test_a_tap_resent_while_it_runs_pulses_once(garage):
    reached, release = threading.Event(), threading.Event()
    garage.daemon.faults.before_request = lambda _: (reached.set(), release.wait(10))
    phone = garage.phone
    lines = [phone.connect() for _ in range(3)]
    query = "&".join(f"{name}={value}" for name, value in garage.query("one").items())
    for line in lines:
        line.send(phone.wording("POST", f"/call?cmd=relay.pulse&{query}"))
        assert reached.wait(10)
    # The page that sent the first was reloaded.
    lines.pop(0).close()
    assert phone.get("/").status == 200
    release.set()
    first, second = (line.response() for line in lines)
    assert first.status == 200 and first.body == second.body
    assert len(garage.relay.pulses) == 1


def test_stale_undated_and_foreign_taps_pulse_nothing(garage):
    for number, options in enumerate([{"age": 3.01}, {"age": -60}, {"run": "earlier"}]):
        assert garage.tap(number, **options).error == (410, "expired")
    for query in ({}, garage.query("x") | {"at": "nan"}, garage.query("x" * 65), garage.query("")):
        assert garage.phone.call("relay.pulse", **query).error == (400, "bad_arguments")
    assert garage.site.phone("control").call("relay.pulse", **garage.query("x")).error == (403, "forbidden")
    assert garage.relay.pulses == []


def test_a_tap_resent_across_a_restart_pulses_nothing(garage):
    assert garage.tap("one").status == 200
    garage.rest()
    garage.site.restart()
    garage.phone.events().event("relays", lambda relays: relays[0]["state"] == "ready")
    assert garage.tap("one").error == (410, "expired")
    assert len(garage.relay.pulses) == 1


def test_an_unknown_outcome_and_a_cooldown_have_their_own_statuses(garage):
    slow = {"name": "door", "uid": garage.relay.uid, "cooldownMs": 50000, "secret": "sesame", "replace": True}
    assert garage.admin.call("relay.add", garage.address | slow).status == 200
    garage.daemon.faults.close_after_command = True
    assert garage.tap("one").error == garage.tap("one").error == (504, "outcome_unknown")
    garage.daemon.faults.close_after_command = False
    wait_for(lambda: garage.phone.call("relay.list").json[0]["state"] == "ready", "the relay to come back")
    assert garage.tap("two").error == (409, "cooling_down")
    assert len(garage.relay.pulses) == 1


def test_only_admins_see_where_a_relay_is(garage):
    assert not {"host", "port", "uid", "hasSecret"} & set(garage.listed[0])
    (detailed,) = garage.admin.events().event("relays")
    assert detailed["uid"] == garage.relay.uid and "sesame" not in str(detailed)
    assert garage.phone.call("relay.scan", garage.address).error == (403, "forbidden")


def test_a_relays_wrong_secret_does_not_look_like_a_lost_pairing(garage):
    assert garage.admin.call("relay.scan", garage.address | {"secret": "no"}).error == (
        424,
        "unauthenticated",
    )


def test_one_device_cannot_take_every_worker(garage):
    admin = garage.admin
    with brickd.Daemon([]) as silent:
        silent.faults.silent = True
        lines = [admin.connect() for _ in range(9)]
        address = {"host": silent.host, "port": silent.port, "secret": "x"}
        for line in lines:
            line.send(admin.wording("POST", "/call?cmd=relay.scan", address))
        assert garage.tap("one").status == 200
        assert [line.response().status for line in lines].count(429) == 1
