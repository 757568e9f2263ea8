"""Standard streams that are closed, full, or without a reader."""

import contextlib
import os
import signal
import sqlite3
import subprocess

import pytest

from classic import Remote, button
from events import Events, tap
from programs import host_arguments, wait_for
from usage import rests


def redirected(how):
    return ["sh", "-c", f'exec "$@" {how}', "-"]


@pytest.fixture
def abandoned_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("how", ["<&- >&- 2>&-", ">/dev/full 2>&1", "2>&1"])
@pytest.mark.parametrize("output", ["preview", "file"])
def test_a_host_that_cannot_print_serves_on(user, tmp_path, abandoned_pipe, how, output):
    events = Events(tmp_path / "events")
    words = host_arguments("--allow", "127.0.0.1", "--output", events.path if output == "file" else output)
    host = user.start("host", *words, prefix=redirected(how), stdout=abandoned_pipe)
    wait_for(lambda: host.process.poll() or user.run("status").returncode == 0, "the host")
    port = int(user.json("status")["listening"].split(":")[-1])
    Remote(port).sync().sync(button("I", 1))
    assert user.run("token", "create", "kept", "--can", "relay").returncode == 0
    rests(host.pid)
    assert host.stop(signal.SIGTERM) == 0
    assert events.edges == (tap("I") if output == "file" else [])
    assert (user.data / "host.lock").read_bytes() == b""
    with contextlib.closing(sqlite3.connect(user.data / "tiltwire.db")) as database:
        assert database.execute("SELECT name FROM tokens").fetchall() == [("kept",)]


@pytest.mark.parametrize(("how", "cause"), [(">&-", "Bad file descriptor"), (">/dev/full", "No space left")])
def test_a_result_that_is_lost_is_a_failure(house, how, cause):
    for command in [
        "profile export classic",
        "profile list",
        "token create new --can relay",
        "token list",
        "devices list --json",
        "pair",
        "dashboard --no-open",
        "status",
        "commands",
        "call status",
        "relay list",
        "relay status",
        "doctor",
        "--manual",
    ]:
        program = house.user.start(*command.split(), prefix=redirected(how))
        assert (command, program.wait(), cause in program.log) == (command, 1, True)


def test_a_reader_may_leave_early(user, abandoned_pipe):
    result = user.run("profile", "list", capture_output=False, stdout=abandoned_pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("command", ["relay pulse", "call relay.pulse"])
def test_a_pulse_that_cannot_be_printed_is_still_a_success(house, abandoned_pipe, command):
    for count, how in enumerate([">&-", ">/dev/full", ""], 1):
        program = house.user.start(*command.split(), prefix=redirected(how), stdout=abandoned_pipe)
        assert (program.wait(), len(house.relay.pulses)) == (0, count)
        house.forget_pulses()
