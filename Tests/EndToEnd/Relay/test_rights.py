"""What a paired browser with only the relay right can do and see."""

import json
import uuid

import pytest

from web import Browser


@pytest.fixture
def guest(rig):
    host = rig.user.start_host()
    rig.add("garage", "--ms", 600_000)
    return Browser(rig.user, host).pair("relay")


def tap(guest, **arguments):
    events = guest.events()
    clock = events.event("clock")
    events.close()
    return guest.call("relay.pulse", arguments, tap=uuid.uuid4().hex, run=clock["run"], at=clock["now"])


def test_it_hears_of_each_change_and_never_of_an_address(rig, guest):
    events = guest.events()
    seen = [events.event("relays", lambda rows: rows[0]["state"] == "ready")]
    seen += [tap(guest).json, tap(guest).json, guest.call("relay.status").json]
    assert (seen[1]["on"], seen[2]["error"]["code"], seen[3]["on"]) == (True, "cooling_down", True)
    seen.append(events.event("relays", lambda rows: rows[0]["cooldownRemainingMs"] > 0))

    rig.daemon.stop()
    seen.append(events.event("relays", lambda rows: rows[0]["state"] == "failed"))
    seen += [tap(guest).json, guest.call("relay.list").json]
    assert seen[-2]["error"]["code"] == seen[-1][0]["failure"]["code"] == "unreachable"

    rig.daemon.secret = "new"
    rig.daemon.start()
    seen.append(guest.call("relay.status").json)
    assert seen[-1]["error"]["code"] == "unauthenticated"
    events.close()
    for private in ("127.0.0.1", rig.relay.uid, '"port"', '"channel"', "hasSecret"):
        assert private not in json.dumps(seen)


def test_it_can_pulse_only_what_is_saved(rig, guest):
    for extra in ({"ms": 5}, {"channel": 1}, {"uid": rig.relay.uid}, {"host": "127.0.0.1"}):
        assert tap(guest, name="garage", **extra).error == (403, "forbidden")
    for verb in ("scan", "add", "remove", "set", "connect", "disconnect"):
        assert guest.call(f"relay.{verb}", {"name": "garage", "on": True}).error == (403, "forbidden")
    assert rig.daemon.commands == []
