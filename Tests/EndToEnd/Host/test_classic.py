"""The classic protocol, from the socket to the events."""

import math
import os
import signal
import socket
import threading
from pathlib import Path

import pytest

from classic import BUTTON, DISCONNECT, IDS, PING, PONG, Remote, button, packet, rotation
from events import EV_ABS, EV_REL, KEYS, X, Y, tap
from programs import wait_for
from rig import Rig


@pytest.mark.parametrize("address", ["127.0.0.1", "::1"])
@pytest.mark.parametrize("polling", [[], ["--busy-poll"]])
def test_buttons_and_motion_arrive(user, address, polling):
    rig = Rig(user, "--bind", address, *polling)
    remote = rig.join(address)
    remote.sync(rotation(yaw=1), rotation(pitch=0.05, yaw=0.9))
    assert rig.events.reports == [[(EV_REL, X, 200), (EV_REL, Y, -100)]]
    remote.sync(*[button(letter, state) for letter in IDS for state in (7, 0)])
    assert rig.events.edges == [edge for letter in IDS for edge in tap(letter)]
    assert len(rig.events.reports) == 33
    assert rig.host.stop() == 0


def test_by_default_one_socket_serves_both_families(user):
    """In a network namespace of its own, since this host listens on every address."""
    script = """
        ip link set lo up
        "$0" host --no-discovery --allow 127.0.0.1 --allow ::1 --output preview & host=$!
        for _ in $(seq 600); do "$0" status >/dev/null 2>&1 && break; sleep 0.1; done
        "$0" replay --speed 100 --to 127.0.0.1 && "$0" replay --speed 100 --to '[::1]:26780' &&
            "$0" replay --speed 100
        outcome=$?; kill $host; wait; exit $outcome
    """
    run = user.start(prefix=["unshare", "--net", "--map-root-user", "sh", "-c", script])
    assert run.wait() == 0, run.log
    assert "Listening on UDP [::]:26780" in run.log
    assert "Player 1, 127.0.0.1:" in run.log and "Player 1, [::1]:" in run.log
    assert run.output.count("BTN_LEFT down") == 3


def test_pointer_mode_scales_the_screen(user):
    rig = Rig(user, "--mode", "pointer", "--screen", "1000x500")
    rig.join().sync(rotation(), rotation(pitch=0.05, yaw=-0.1))
    assert rig.events.reports == [
        [(EV_ABS, X, round(0.7 * 65535 + 1e-6)), (EV_ABS, Y, round(0.3 * 65535 + 1e-6))]
    ]


def test_nobody_is_admitted_without_allow(user):
    host = user.start_host()
    remote = Remote(host.port)
    remote.send(*[packet(PING)] * 50)
    wait_for(lambda: user.json("status")["drops"]["notAllowed"] == 50)
    assert not remote.has_mail()
    assert host.stop() == 0
    assert host.log.count("--allow 127.0.0.1/32") == 3


def test_a_seventeenth_is_refused_and_logged(user):
    rig = Rig(user)
    remotes = [rig.join() for _ in range(16)]
    late = Remote(rig.host.port)
    late.send(packet(PING))
    remotes[0].sync()
    assert not late.has_mail()
    rig.host.wait_for_log("Refused .* the host is full, with 16 sessions")


@pytest.mark.parametrize("ending", ["goodbye", "silence", "SIGINT", "SIGTERM", "SIGHUP", "SIGTSTP"])
def test_every_ending_releases(user, ending):
    rig = Rig(user)
    remote = rig.join().sync(button("A", 1), button("P", 1))
    if ending == "goodbye":
        remote.send(packet(DISCONNECT))
        rig.host.wait_for_log("left: it said goodbye")
    elif ending == "silence":
        rig.host.wait_for_log("left: it timed out")
    elif ending == "SIGTSTP":
        rig.host.process.send_signal(signal.SIGTSTP)
        os.waitpid(rig.host.pid, os.WUNTRACED)
    else:
        assert rig.host.stop(signal.Signals[ending]) == 0
    assert rig.events.edges == [(KEYS["A"], 1), (KEYS["P"], 1), (KEYS["A"], 0), (KEYS["P"], 0)]


def test_bad_packets_change_nothing_and_are_counted(user):
    rig = Rig(user)
    remote = rig.join().sync(rotation())
    Remote(rig.host.port).send(button("A", 1), packet(DISCONNECT))
    remote.sync(
        *[b"", button("A", 1)[:24], button("A", 1) + b"\0", button("A", 1) * 400],
        *[packet(9), packet(PONG), packet(BUTTON, b"\x0a\x01")],
        *[rotation(roll=math.nan), rotation(pitch=math.inf), rotation(yaw=1e300)],
    )
    remote.sync(rotation(yaw=-0.01))
    assert rig.events.reports == [[(EV_REL, X, 20)]]
    drops = {cause: count for cause, count in rig.status()["drops"].items() if count}
    assert drops == {"wrongLength": 4, "unknownType": 2, "unknownButton": 1, "badNumber": 3, "noSession": 2}


def test_a_session_times_out_during_a_flood(user):
    rig = Rig(user)
    rig.join().sync(button("I", 1))
    done = threading.Event()

    def flood():
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as source:
            for _ in range(5_000_000):
                if done.is_set():
                    return
                source.sendto(b"junk", ("127.0.0.1", rig.host.port))

    flooder = threading.Thread(target=flood)
    flooder.start()
    try:
        rig.events.expect("edges", tap("I"))
        assert flooder.is_alive()
    finally:
        done.set()
        flooder.join()
    assert rig.status()["drops"]["wrongLength"] > 100
    assert rig.host.log.count("wrong length") <= 5


def test_status_shows_sessions_and_what_they_hold(user):
    rig = Rig(user)
    remote = rig.join().sync(button("B", 1), button("K", 1))
    (session,) = rig.status()["sessions"]
    assert session["address"] == f"127.0.0.1:{remote.socket.getsockname()[1]}"
    assert (session["held"], session["packets"]) == (["B", "K"], 4)
    assert session["packetRate"] > 0
    remote.sync(button("B", 1), button("K", 1))
    assert "B K" in user.run("status").stdout


def test_an_idle_host_sleeps_without_a_timer(user):
    """Looks at what each thread is blocked in, rather than waiting to see whether one wakes."""
    rig = Rig(user)
    rig.join().send(packet(DISCONNECT))
    assert rig.status()["sessions"] == []
    if os.uname().machine != "x86_64" or os.geteuid() != 0:
        pytest.skip("reading another process's system calls needs root, and their numbers are x86-64's")
    recvfrom, epoll_wait, futex, a_week = 45, 232, 202, 7 * 86400

    def sleeps(thread):
        number, *arguments = (thread / "syscall").read_text().split()
        if number == str(epoll_wait):
            return int(arguments[3], 16) > a_week * 1000
        if number == str(futex) and int(arguments[3], 16):
            with (thread / "mem").open("rb", buffering=0) as memory:
                memory.seek(int(arguments[3], 16))
                return int.from_bytes(memory.read(8), "little") > 2**30
        return number in (str(futex), str(recvfrom))

    wait_for(lambda: all(map(sleeps, Path(f"/proc/{rig.host.pid}/task").iterdir())), "every thread to sleep")
