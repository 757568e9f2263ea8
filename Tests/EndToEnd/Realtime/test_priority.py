"""The input loop's real-time priority: how it is got, who has it, and how a flood ends it."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import rtkit
from classic import button, rotation
from namespaces import BUS
from programs import Program, wait_for
from rig import Rig
from usage import rests

WITH_TIME = ["prlimit", "--rttime=200000"]
# In a user namespace of its own, not even root may raise a thread.
WITHOUT_RIGHT = [*WITH_TIME, "--rtprio=0", "unshare", "--user", "--map-current-user"]
needs_the_right = pytest.mark.skipif(
    subprocess.run(["chrt", "--rr", "10", "true"], capture_output=True).returncode != 0,
    reason="needs the right to real-time priority",
)


@pytest.fixture(autouse=True)
def start_rtkit(user, tmp_path):
    """Nothing here reaches the machine's own bus."""
    path = f"@tiltwire-test-{os.getpid()}-{tmp_path.name}"
    address = user.env["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:abstract={path[1:]}"
    config = tmp_path / "bus.conf"
    config.write_text(BUS.replace("unix:path=/run/dbus/system_bus_socket", address))
    with contextlib.ExitStack() as stack:

        def start(manner):
            bus = ["dbus-daemon", f"--config-file={config}", "--nofork", "--print-address"]
            for command in (bus, [sys.executable, rtkit.__file__, manner]):
                program = Program(command, user.env)
                stack.callback(program.stop)
                wait_for(lambda it=program: it.output, lambda it=program: it.log)
            return program

        yield start


def realtime_threads(host):
    found = {}
    for thread in map(int, os.listdir(f"/proc/{host.pid}/task")):
        with contextlib.suppress(ProcessLookupError):
            if priority := os.sched_getparam(thread).sched_priority:
                found[thread] = priority
    return found


def input_threads(host):
    tasks = Path(f"/proc/{host.pid}/task").iterdir()
    (reader,) = [int(task.name) for task in tasks if (task / "comm").read_text() == "datagrams\n"]
    return host.pid, reader


def finding(user):
    findings = json.loads(user.run("doctor", "--json").stdout)["findings"]
    (found,) = [each for each in findings if each["check"] == "realtime"]
    return found


@needs_the_right
def test_the_input_threads_alone_have_it_and_still_rest(user):
    rig = Rig(user, prefix=WITH_TIME)
    assert rig.status()["realtime"] == {"state": "on", "through": "direct"}
    names = {path.read_text().strip() for path in Path(f"/proc/{rig.host.pid}/task").glob("*/comm")}
    assert {"web", "worker", "log"} <= names
    assert realtime_threads(rig.host) == dict.fromkeys(input_threads(rig.host), 10)
    assert "Input runs at real-time priority." in rig.host.log
    assert finding(user)["status"] == "ok"
    rests(rig.host.pid)
    assert rig.host.stop() == 0


@pytest.mark.parametrize("option", ["--no-realtime", "--busy-poll"])
def test_it_can_be_off(user, option):
    rig = Rig(user, option, prefix=WITH_TIME)
    assert rig.status()["realtime"]["state"] == "off"
    assert realtime_threads(rig.host) == {}
    assert "priority" not in rig.host.log + user.run("status").stdout


@needs_the_right
def test_rtkit_is_asked_within_its_limits(user, start_rtkit):
    start_rtkit("grant")
    rig = Rig(user, prefix=WITHOUT_RIGHT)
    rig.host.wait_for_log("real-time priority, through rtkit")
    assert rig.status()["realtime"] == {"state": "on", "through": "rtkit"}
    assert realtime_threads(rig.host) == dict.fromkeys(input_threads(rig.host), rtkit.HIGHEST)


@pytest.mark.parametrize(("manner", "cause"), [(None, "no system bus"), ("refuse", "rtkit refused")])
def test_its_lack_is_told_with_the_cure(user, start_rtkit, manner, cause):
    if manner:
        start_rtkit(manner)
    rig = Rig(user, prefix=WITHOUT_RIGHT)
    rig.host.wait_for_log(f"normal priority, since .*{cause}.*Install rtkit")
    status, text, found = rig.status()["realtime"], user.run("status").stdout, finding(user)
    assert status["state"] == "unavailable" and cause in status["cause"] and "rtprio" in status["cure"]
    assert cause in text and status["cure"] in text
    assert (found["status"], found["fix"]) == ("note", status["cure"])


def test_the_doctor_foresees_it_without_asking_for_it(user, start_rtkit):
    user.prefix = WITHOUT_RIGHT
    assert "would run at normal priority" in finding(user)["message"]
    daemon = start_rtkit("grant")
    assert "would run at real-time priority, through rtkit" in finding(user)["message"]
    assert "asked" not in daemon.output


def test_a_silent_rtkit_holds_nothing_up(user, start_rtkit):
    daemon = start_rtkit("hang")
    rig = Rig(user, prefix=WITHOUT_RIGHT)
    wait_for(lambda: "asked" in daemon.output, "the request")
    rig.join().sync(button("A", 1))
    assert rig.status()["keys"]
    assert rig.host.stop() == 0


def test_a_time_limit_that_could_kill_the_host_rules_it_out(user):
    rig = Rig(user, prefix=["prlimit", "--rttime=50000"])
    assert "RLIMIT_RTTIME" in rig.status()["realtime"]["cause"]
    assert realtime_threads(rig.host) == {}


@needs_the_right
@pytest.mark.parametrize("prefix", [WITH_TIME, WITHOUT_RIGHT], ids=["direct", "rtkit"])
def test_a_flood_takes_it_away_until_it_is_over(user, start_rtkit, prefix):
    start_rtkit("grant")
    rig = Rig(user, prefix=prefix)
    rig.host.wait_for_log("real-time priority")
    threads = input_threads(rig.host)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as flooder:
        flooder.connect(("127.0.0.1", rig.host.port))
        # One call carries 64 datagrams, so that the flood outruns the host even on its processor.
        udp_segment = 103
        flooder.setsockopt(socket.IPPROTO_UDP, udp_segment, len(rotation()))
        volley = b"".join(rotation(yaw=step % 2 / 10) for step in range(64))

        def has_dropped():
            for _ in range(2000):
                flooder.send(volley)
                if not any(os.sched_getparam(thread).sched_priority for thread in threads):
                    return True
            return False

        for _ in range(2):
            wait_for(has_dropped, "normal priority")
            wait_for(
                lambda: realtime_threads(rig.host).keys() == set(threads), "real-time priority to return"
            )
    assert rig.host.stop() == 0
