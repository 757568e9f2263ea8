"""Can a caller change, or learn, something that belongs to a caller with more rights?"""

import json
import re

import pytest

from programs import ROOT
from web import Player

SECRET = "hunter2-7391"
OTHERS_NAME = "Olga's phone"


def document(name, action="KEY_X", **fields):
    return {"version": 1, "name": name, "controls": [{"id": "A", "label": "a", "action": action} | fields]}


# What a caller without admin tries, and the right that lets it through. With None, nobody gets through.
# The owner's phone is device 1. The host plays with 'vault', and that phone with 'owners'.
ATTEMPTS = {
    "backup.restore": [({"id": "0"}, None)],
    "commands": [({}, "any")],
    "dashboard": [({}, None)],
    "device.get": [({}, "any")],
    "device.set": [({"name": "Mine", "mode": "off", "sensitivity": 1}, "any")],
    "device.spare": [({}, "any")],
    "devices.grant": [({"id": "1", "rights": ["relay"]}, None)],
    "devices.list": [({}, None)],
    "devices.revoke": [({"id": "1"}, None)],
    "host.setup": [({}, None)],
    "input.type": [({"text": "a"}, "control")],
    "pair": [({}, None), ({"device": "1"}, None)],
    "phone.location": [({"device": "1"}, None)],
    "phone.log": [({"message": "Hello"}, "any")],
    "phone.measure": [({"device": "1"}, None)],
    "phone.pick": [({"device": "1"}, None)],
    "phone.record": [({"device": "1"}, None)],
    "phone.reply": [({"id": "0"}, "any")],
    "phone.sound": [({"device": "1"}, None)],
    "phone.vibrate": [({"device": "1"}, None)],
    "player.seat": [({"player": 1}, "gamepad")],
    "players.list": [({}, None)],
    "players.move": [({"player": 1, "to": 2}, None)],
    "pointer.calibrate": [({"corner": "topLeft"}, "control")],
    "pointer.reset": [({}, "control")],
    "profile.choose": [
        ({"name": "wii"}, "gamepad"),
        ({"name": "vault"}, "control"),
        ({"name": "wii", "device": "1"}, None),
    ],
    "profile.delete": [({"name": name}, None) for name in ("vault", "SPARE", "owners", "guests")],
    "profile.export": [({"name": "wii"}, "control"), ({"name": "vault"}, None)],
    "profile.get": [({}, "control"), ({"name": "spare"}, "control")],
    "profile.import": [
        *(({"profile": document(name, "KEY_Z")}, None) for name in ("vault", "Spare", "owners", "guests")),
        ({"profile": document("new", "command:relay.pulse")}, None),
        ({"profile": document("new")}, "control"),
    ],
    "profile.list": [({}, "gamepad")],
    "profile.options": [({}, "control")],
    "profile.save": [
        (lambda seen: {"profile": document("new2", "command:pair"), "revision": seen}, None),
        (lambda seen: {"profile": document("vault"), "revision": seen}, "playing"),
    ],
    "profile.use": [({"name": "garage"}, None), ({"name": "spare"}, None)],
    "relay.add": [({"name": "garage", "host": "127.0.0.1", "uid": "abc", "replace": True}, None)],
    "relay.connect": [({"name": "garage"}, None)],
    "relay.disconnect": [({"name": "garage"}, None)],
    "relay.list": [({}, "relay")],
    "relay.pulse": [({"name": "other"}, "relay")],
    "relay.remove": [({"name": "garage"}, None)],
    "relay.scan": [({"host": "127.0.0.1"}, None)],
    "relay.set": [({"on": True}, None)],
    "relay.status": [({}, "relay"), ({"channel": 1}, None)],
    "sensitivity.set": [({"sensitivity": 1}, None)],
    "status": [({}, None)],
    "token.create": [({"name": "mine", "rights": ["admin"]}, None)],
    "token.list": [({}, None)],
    "token.revoke": [({"name": "owners"}, None)],
}

# The right that a phone needs to be told of what others do. With None, it is not.
EVENTS = {
    "device": "any",
    "clock": "any",
    "relays": "relay",
    "status": None,
    "devices": None,
    "outcome": None,
    "request": None,
    "withdrawn": None,
    "revoked": "any",
}


class Estate:
    """What the owner and another guest have."""

    def __init__(self, house):
        self.house, self.script = house, house.script("admin", "owners")
        self.owner, self.guest = house.phone("admin", name=OTHERS_NAME), house.phone("control")
        for name in ("vault", "spare"):
            self.store(document(name, "command:relay.pulse", arguments={"name": SECRET}))
        self.store(document("owners"))
        assert self.script.call("profile.use", {"name": "vault"}).status == 200
        assert self.owner.call("profile.choose", {"name": "owners"}).status == 200
        assert self.guest.call("profile.import", {"profile": document("guests")}).status == 200

    def store(self, profile):
        assert self.script.call("profile.import", {"profile": profile}).status == 200

    def inventory(self):
        ask = self.script.call
        return [
            [ask("profile.get", {"name": name}).json for name in ("vault", "spare", "owners", "guests")],
            [phone.call("device.get").json for phone in (self.owner, self.guest)],
            [ask(command).json for command in ("profile.get", "token.list")],
            [ask("status").json["sensitivity"], self.house.relay.pulses[:]],
            [(each["name"], each["uid"], each["keepConnected"]) for each in ask("relay.list").json],
        ]

    def assert_nothing_told(self, text):
        private = [SECRET, OTHERS_NAME, f'"{self.house.relay.uid}"', f":{self.house.daemon.port},"]
        assert [each for each in private if each in text] == [], text


def test_every_command_and_event_is_in_the_tables(house):
    assert sorted(ATTEMPTS) == [entry["name"] for entry in house.user.json("commands")]
    section = (ROOT / "docs/reference/web-server.md").read_text().split("### Events")[1].split("\n#")[0]
    assert list(EVENTS) == re.findall(r"^\| `(\w+)`", section, re.MULTILINE)


@pytest.mark.parametrize("right", ["gamepad", "control", "relay"])
@pytest.mark.parametrize("kind", ["token", "phone"])
def test_no_command_changes_or_tells_what_belongs_to_others(house, kind, right):
    estate = Estate(house)
    caller = house.script(right) if kind == "token" else house.phone(right)
    passes = {"any", right} | ({"playing"} if (kind, right) == ("phone", "control") else set())
    passes |= {"gamepad"} if right == "control" else set()
    before, revision = estate.inventory(), estate.script.call("profile.get").json["revision"]
    for command, attempts in ATTEMPTS.items():
        for arguments, needed in attempts:
            answer = caller.call(command, arguments(revision) if callable(arguments) else arguments)
            assert (answer.status != 403) == (needed in passes), (command, arguments, answer.body)
            estate.assert_nothing_told(answer.body.decode())
    assert estate.inventory() == before


@pytest.mark.parametrize("right", ["gamepad", "control", "relay"])
def test_no_event_tells_what_belongs_to_others(house, right):
    estate, phone = Estate(house), house.phone(right)
    assert ("profile" in phone.call("device.get").json) == (right != "relay")
    stream, dashboard = phone.events(), estate.owner.events("?dashboard")
    assert phone.get("/events?dashboard").status in (401, 403)
    assert estate.owner.call("profile.choose").status == 200
    post = estate.owner.poster()
    Player(lambda frame: post(frame).body).send(("A", 1))
    assert SECRET in estate.owner.stream.event("outcome")["error"]["message"]
    dashboard.event("status")
    assert estate.script.call("phone.vibrate", {"device": "1", "timeout": 1}).error[1] == "timed_out"
    estate.owner.stream.event("withdrawn")
    estate.script.call("profile.use", {"name": "spare"})
    estate.script.call("devices.revoke", {"id": phone.id})
    told = [stream.next_event()]
    while told[-1]["event"] != "revoked":
        told.append(stream.next_event())
    assert {each["event"] for each in told} == {name for name in EVENTS if EVENTS[name] in ("any", right)}
    estate.assert_nothing_told(json.dumps(told, separators=(",", ":")))


@pytest.mark.parametrize(
    ("command", "arguments", "code"),
    [
        ("relay.pulse", {"name": SECRET}, "not_found"),
        ("device.set", {"mode": SECRET}, "bad_arguments"),
        ("token.revoke", {"name": SECRET}, "forbidden"),
        ("profile.get", {"name": SECRET}, "bad_arguments"),
        ("profile.import", {"profile": document(SECRET)}, None),
    ],
)
def test_an_outcome_does_not_repeat_the_arguments(house, command, arguments, code):
    house.call("profile.import", {"profile": document("bound", f"command:{command}", arguments=arguments)})
    house.call("profile.use", {"name": "bound"})
    phone = house.phone("control,relay")
    Player(phone.socket().exchange).send(("A", 1))
    outcome = phone.stream.event("outcome")
    assert (outcome.get("error", {}).get("code"), SECRET in json.dumps(outcome)) == (code, False)
