"""The limits in commands.md, automation.md, relays.md and host.md of docs/reference."""

import contextlib
import json
import socket
import sqlite3
import time

import pytest

import brickd
from programs import PATIENCE, wait_for


def test_tokens(house):
    script = house.script("admin", name="é" * 40)
    answers = script.call_many("token.create", [{"name": f"t{n}", "rights": ["relay"]} for n in range(64)])
    assert [answer.status for answer in answers] == [200] * 63 + [400]
    assert "64 tokens" in answers[-1].json["error"]["message"]


def test_a_devices_name(house):
    phone = house.phone()
    assert [phone.call("device.set", {"name": "é" * length}).status for length in (40, 41)] == [200, 400]


@pytest.mark.parametrize(
    ("rows", "size"), [(9_999, 0), (1, (16 << 20) - 1)], ids=["10,000 keys", "16 MiB of answers"]
)
def test_the_last_idempotency_key_that_fits(house, rows, size):
    script = house.script()
    with contextlib.closing(sqlite3.connect(house.user.data / "tiltwire.db")) as database, database:
        statement = "INSERT INTO receipts VALUES (1, ?, unixepoch(), x'', zeroblob(?), 0)"
        database.executemany(statement, [(f"k{number}", size) for number in range(rows)])
    assert [script.call("relay.list", key=key).status for key in ("last", "more", "last")] == [200, 429, 200]


def test_secret_answers_in_memory(house):
    script = house.script("admin")
    first = script.call_many("dashboard", [{}] * 257, keys=range(257))
    assert script.call("dashboard", key=0).error == (504, "outcome_unknown")
    assert script.call("dashboard", key=1).body == first[1].body


def test_repeats_that_wait(house):
    script, phone = house.script("admin"), house.phone()
    lines = []
    for number in range(1 + 65):
        script.source = f"127.0.0.{2 + number % 2}"
        lines.append(script.connect())
    for line in lines:
        line.send(script.request_for("phone.pick", key="k"))
    request = phone.stream.event("request")
    # The refusal shows that all have been read.
    assert script.call("phone.pick", key="k").error == (429, "busy")
    phone.call("phone.reply", {"id": request["id"], "result": {"value": "2031-02-03"}})
    assert sorted(line.response().status for line in lines) == [200] * 65 + [429]


@pytest.mark.parametrize(
    ("command", "make", "limit"),
    [
        ("phone.vibrate", lambda n: {"pattern": [1] * n}, 21),
        ("phone.vibrate", lambda n: {"pattern": [1, n - 1]}, 10_000),
        ("phone.vibrate", lambda n: {"ms": n}, 10_000),
        ("phone.pick", lambda n: {"prompt": "é" * n}, 200),
        ("phone.record", lambda n: {"seconds": n}, 30),
        ("phone.measure", lambda n: {"seconds": n}, 30),
        ("phone.sound", lambda n: {"timeout": n}, 120),
    ],
    ids=["steps", "a pattern's time", "ms", "prompt", "seconds", "measuring", "timeout"],
)
def test_a_phone_services_arguments(house, command, make, limit):
    """Good arguments get as far as finding that no phone is there."""
    codes = [house.call(command, make(size))[1]["error"]["code"] for size in (limit, limit + 1)]
    assert codes == ["phone_left", "bad_arguments"]


def test_logged_messages(house):
    started = time.monotonic()
    messages = [{"message": "x" * 500}, {"message": "y" * 501}] * 15
    statuses = [answer.status for answer in house.script().call_many("phone.log", messages)]
    assert statuses[:20] == [200] * 20 and statuses.count(200) <= 20 + (time.monotonic() - started) / 3
    house.host.wait_for_log(": x{500}\n.*: y{500}…\n")


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda n: {"name": "x" * n}, 1000),
        (lambda n: {"channel": n}, 3),
        (lambda n: {"ms": n}, 3_600_000),
        (lambda n: {"cooldownMs": n}, 3_600_000),
        (lambda n: {"secret": "s" * n}, 256),
    ],
    ids=["name", "channel", "ms", "cooldown", "secret"],
)
def test_a_relays_settings(house, make, limit):
    with brickd.Daemon([house.relay], secret=make(limit).get("secret")) as daemon:
        relay = {"name": "gate", "host": daemon.host, "port": daemon.port, "uid": house.relay.uid}
        assert [house.call("relay.add", relay | make(size))[0] for size in (limit + 1, limit)] == [2, 0]


@pytest.mark.parametrize("threads", [140])
def test_saved_relays(house):
    relay = {"host": house.daemon.host, "port": house.daemon.port, "uid": house.relay.uid}
    script = house.script("admin")
    answers = script.call_many("relay.add", [relay | {"name": f"r{number}"} for number in range(99)])
    assert {answer.status for answer in answers} == {200}
    refusal = script.call("relay.add", relay | {"name": "more"})
    assert refusal.status == 400 and "100 relays" in refusal.json["error"]["message"]
    wait_for(lambda: {row["state"] for row in script.call("relay.list").json} == {"ready"}, "every relay")
    assert (script.call("relay.pulse", {"name": "r98"}).status, len(house.relay.pulses)) == (200, 1)


def test_a_line_on_the_control_socket(house, monkeypatch):
    monkeypatch.chdir(house.user.data)

    def answer(length):
        with socket.socket(socket.AF_UNIX) as client:
            client.settimeout(PATIENCE)
            client.connect("control.sock")
            with contextlib.suppress(BrokenPipeError):
                client.sendall(b'{"command": "token.list"}'.ljust(length - 1) + b"\n")
            return json.loads(client.makefile().readline())

    assert answer(1 << 20) == {"result": []}
    assert "1048576 bytes" in answer((1 << 20) + 1)["error"]["message"]
