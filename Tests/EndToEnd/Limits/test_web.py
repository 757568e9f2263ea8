"""The limits in docs/reference/web-server.md that Server/test_limits.py leaves or only comes near."""

import contextlib
import json
import socket
import sqlite3

import pytest

import brickd
from profiles import control, profile
from programs import PATIENCE
from web import Browser, Player, packed


def test_a_requests_head(house):
    browser = Browser(house.user, house.host)
    room = (16 << 10) - len(browser.wording("GET", "/", headers={"X": ""}))
    assert [browser.get("/", {"X": "x" * size}).status for size in (room, room + 1)] == [200, 431]


def test_a_websocket_message(house):
    stream = house.phone().stream
    stream.send(packed(bytes(2048)))
    Player(stream.exchange)
    stream.send(packed(bytes(2049)))
    assert stream.close_code() == 1009


def test_axes_in_a_frame(house):
    post = house.phone().poster()
    player = Player(lambda frame: post(frame).body)

    def is_taken(axes):
        frame = player.frame()
        answer = post(frame[:99] + bytes([axes, 0, 0]) + bytes(5 * axes))
        return answer.status == 200 and answer.body[:2] == bytes([1, 2])

    assert [is_taken(32), is_taken(33)] == [True, False]


def test_a_taps_id(house):
    phone = house.phone("relay")
    clock = phone.stream.event("clock")
    answers = [phone.call("relay.pulse", tap="x" * n, run=clock["run"], at=clock["now"]) for n in (64, 65)]
    assert [answer.status for answer in answers] == [200, 400]


@pytest.fixture
def scan():
    """The arguments of a command that runs for seconds, since its daemon never answers."""
    with brickd.Daemon([]) as daemon:
        daemon.faults.silent = True
        yield {"host": daemon.host, "port": daemon.port, "secret": "x"}


@pytest.mark.parametrize(("calls", "taken"), [([9], 8), ([6, 6, 5], 16)], ids=["per token", "in all"])
def test_commands_that_run(house, scan, calls, taken):
    scripts = [house.script("admin") for _ in calls]
    callers = [script for script, count in zip(scripts, calls, strict=True) for _ in range(count)]
    lines = [(script, script.connect()) for script in callers]
    for script, line in lines:
        line.send(script.request_for("relay.scan", scan))
    assert house.user.run("status").returncode == 0
    assert sum(line.response().status != 429 for _, line in lines) == taken


@pytest.mark.parametrize(("presses", "taken"), [([5], 4), ([3, 3, 3], 8)], ids=["per device", "in all"])
def test_commands_that_controls_run(house, scan, presses, taken):
    scanner = control(0, id="A", action="command:relay.scan", arguments=scan)
    house.call("profile.import", {"profile": profile(controls=[scanner])})
    house.call("profile.use", {"name": "mine"})
    phones = [house.phone("admin") for _ in presses]
    posts = [phone.poster() for phone in phones]
    for post, count in zip(posts, presses, strict=True):
        Player(lambda frame, post=post: post(frame).body).send(*[("A", 1), ("A", 0)] * count)
    codes = [
        phone.stream.event("outcome")["error"]["code"]
        for phone, count in zip(phones, presses, strict=True)
        for _ in range(count)
    ]
    assert len(codes) - codes.count("busy") == taken


def test_workers(house, scan, monkeypatch):
    monkeypatch.chdir(house.user.data)
    request = json.dumps({"command": "relay.scan", "arguments": json.dumps(scan)}).encode() + b"\n"
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(socket.socket(socket.AF_UNIX)) for _ in range(33)]
        for client in clients:
            client.connect("control.sock")
            client.settimeout(PATIENCE)
            client.sendall(request)
        codes = [json.loads(client.makefile().readline())["error"]["code"] for client in clients]
    assert codes.count("busy") == 1


def test_names_in_the_certificate(user):
    def names():
        host = user.start_host("--name", "newest.local")
        line = Browser(user, host, name="newest.local").connect()
        return [name for _, name in line.socket.getpeercert()["subjectAltName"]]

    user.start_host().stop()
    with contextlib.closing(sqlite3.connect(user.data / "tiltwire.db")) as database, database:
        [[saved]] = database.execute("SELECT value FROM settings WHERE name = 'certificates'")
        saved = json.loads(saved)
        saved["names"] += [f"old{number}.local" for number in range(len(saved["names"]), 64)]
        database.execute(
            "UPDATE settings SET value = ? WHERE name = 'certificates'", [json.dumps(saved).encode()]
        )
    kept = names()
    assert len(kept) == 64 and {"newest.local", "old62.local"} <= set(kept) and "old63.local" not in kept
