"""Saved relays in a running host."""

import contextlib
import json
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import brickd
from house import open_house
from programs import PATIENCE, wait_for

LONG = 600_000


def call(rig, command, deadline=None, **arguments):
    """Gives a command over the control socket."""
    request = {"command": command, "arguments": json.dumps(arguments), "deadline": deadline}
    with rig.user.control_socket() as line:
        line.sendall(json.dumps(request).encode() + b"\n")
        answer = json.loads(line.makefile().readline())
    return answer.get("result", answer.get("error"))


def boot_time():
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def wait_for_state(rig, state):
    return wait_for(
        lambda: next((row for row in call(rig, "relay.list") if row["state"] == state), None), state
    )


def hosted(rig, *words, **options):
    rig.host = rig.user.start_host("--no-web")
    rig.add("garage", *words, **options)
    wait_for_state(rig, "ready")
    return rig


def test_the_host_connects_a_new_relay_and_pulses_over_that_connection(each_rig):
    rig = hosted(each_rig, "--ms", LONG)
    connections = rig.daemon.connections
    assert rig.user.json("relay", "pulse")["cooldownRemainingMs"] > LONG / 2
    assert (rig.relay.pulses, rig.daemon.connections) == ([(0, LONG)], connections)
    rig.host.wait_for_log("Relay 'garage' was pulsed")
    assert [rig.named("pulse").returncode, rig.run("pulse").returncode] == [7, 7]

    assert rig.named("remove", "garage").returncode == 0
    wait_for(lambda: not rig.daemon.clients)


def test_the_host_and_other_processes_race_to_one_pulse(rig):
    hosted(rig, "--ms", LONG)
    rig.daemon.switch = lambda *_: None
    forms = [[], [*rig.address, "--ms", LONG]] * 4
    racers = [rig.user.start("relay", "pulse", *form) for form in forms]
    assert sorted(racer.wait() for racer in racers) == [0] + [7] * 7
    assert len(rig.daemon.commands) == 1


def test_disconnect_and_connect_survive_a_restart(rig):
    hosted(rig)
    assert rig.user.json("relay", "disconnect", "garage")["state"] == "disconnected"
    wait_for(lambda: not rig.daemon.clients)
    rig.host.stop()
    host = rig.user.start_host("--no-web")
    assert [(row["state"], row["keepConnected"]) for row in call(rig, "relay.list")] == [
        ("disconnected", False)
    ]

    assert rig.named("pulse").returncode == 0 and rig.relay.pulses == [(0, 1500)]
    wait_for(lambda: not rig.daemon.clients)

    assert rig.named("connect", "garage").returncode == 0
    host.stop()
    wait_for(lambda: not rig.daemon.clients)
    rig.user.start_host("--no-web")
    wait_for(lambda: rig.daemon.clients, "the host to connect unasked")
    wait_for_state(rig, "ready")


def test_a_restarted_daemon_is_found_again_and_no_command_waits_for_it(make_rig):
    rig = hosted(make_rig(secret="hunter2"), env={"TILTWIRE_RELAY_SECRET": "hunter2"})
    rig.daemon.stop()
    assert wait_for_state(rig, "failed")["failure"]["code"] == "unreachable"
    assert rig.named("pulse").returncode == 3

    rig.daemon.secret = "changed"
    rig.daemon.start()
    rig.host.wait_for_log("refused the secret")
    assert "refused the secret" in rig.named("list").stdout

    rig.daemon.secret = "hunter2"
    wait_for_state(rig, "ready")
    assert rig.named("status").returncode == 0
    assert rig.daemon.commands == [] and "hunter2" not in rig.host.log


def test_retries_back_off(rig):
    hosted(rig)
    attempts = []
    rig.faults.before_request = lambda _: attempts.append(time.monotonic()) or rig.daemon.drop_clients()
    rig.daemon.drop_clients()
    wait_for(lambda: len(attempts) >= 3)
    assert attempts[1] - attempts[0] >= 0.5 and attempts[2] - attempts[1] >= 1
    assert rig.host.log.count("is not a Brick Daemon") == 1


def test_a_daemon_that_falls_silent_is_noticed(rig):
    hosted(rig)
    rig.faults.silent = True
    assert "gave no answer" in wait_for_state(rig, "failed")["failure"]["message"]


def test_an_unplugged_bricklet_is_noticed(rig):
    hosted(rig)
    rig.daemon.unplug(rig.relay)
    assert wait_for_state(rig, "failed")["failure"]["code"] == "not_found"


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_connection_that_died_unnoticed_is_no_unknown_outcome(rig, comes_back):
    hosted(rig)
    wait_for(lambda: len(rig.daemon.clients) == 1)
    # Forgotten by the daemon, as after a power cut: it gets no answers, and no word that it is over.
    rig.daemon.clients[0].admitted = False
    if not comes_back:
        rig.daemon.drop_clients = lambda: None
        rig.daemon.stop()
    assert rig.named("pulse").returncode == (0 if comes_back else 3)
    assert len(rig.daemon.commands) == comes_back


@pytest.mark.parametrize("fault", ["lose_confirmations", "close_after_command"])
def test_an_unconfirmed_pulse_is_not_repeated_after_reconnecting(rig, fault):
    hosted(rig, "--ms", 1, "--cooldown-ms", 0)
    setattr(rig.faults, fault, True)
    result = rig.named("pulse")
    assert result.returncode == 6 and "look at the door" in result.stderr
    rig.host.wait_for_log(r"(?s)is not connected.*is connected")
    assert rig.named("status").returncode == 0 and len(rig.daemon.commands) == 1


def test_a_host_that_dies_with_the_command_is_not_stood_in_for(rig):
    hosted(rig, "--ms", 1, "--cooldown-ms", 0)
    rig.faults.lose_confirmations = True
    pulse = rig.user.start("relay", "pulse")
    wait_for(lambda: rig.daemon.commands)
    rig.host.stop(signal.SIGKILL)
    assert pulse.wait() == 6 and "look at the door" in pulse.log
    assert len(rig.daemon.commands) == 1


def test_a_frozen_host_does_not_pulse_when_it_thaws(rig):
    hosted(rig)
    rig.host.process.send_signal(signal.SIGSTOP)
    assert rig.named("pulse").returncode == 6
    rig.host.process.send_signal(signal.SIGCONT)
    assert rig.named("status").returncode == 0 and rig.daemon.commands == []


def test_the_callers_deadline_is_checked_again_just_before_sending(rig):
    hosted(rig, "--ms", LONG)
    deadline = boot_time() + 1
    rig.faults.before_request = lambda _: wait_for(lambda: boot_time() > deadline)
    refusal = call(rig, "relay.pulse", deadline)
    assert refusal["code"] == "expired" and "'garage'" in refusal["message"]
    assert rig.daemon.commands == [] and rig.rested()


def test_a_pulse_that_spent_the_cooldown_on_its_way_is_refused(rig):
    hosted(rig, "--ms", 1, "--cooldown-ms", 50)
    rig.faults.before_request = lambda function: function == brickd.SET_MONOFLOP and taps.append(boot_time())
    taps = []
    assert call(rig, "relay.pulse")["on"]
    wait_for(rig.rested)
    assert call(rig, "relay.pulse", taps[0] + 3)["code"] in ("cooling_down", "expired")
    assert len(rig.daemon.commands) == 1


def test_an_early_deadline_does_not_date_a_pulse_back_into_the_cooldown(user):
    with open_house(user) as house:
        script = house.script()
        record = Path(f"/run/lock/tiltwire-relay-{house.relay.uid}-0")
        ended = int(boot_time() * 1000)
        record.write_text(f"{ended} {ended} 0".ljust(63) + "\n")
        record.chmod(0o666)
        answer = script.call("relay.pulse", deadline=time.time() + 2)
        # A loaded machine may miss the deadline.
        assert answer.status == 200 or answer.error == (410, "expired")


def test_a_command_in_flight_holds_up_neither_the_host_nor_a_disconnect(rig):
    hosted(rig)
    arrived, resume = threading.Event(), threading.Event()
    rig.faults.before_request = lambda function: (
        function == brickd.SET_MONOFLOP and (arrived.set() or resume.wait(PATIENCE))
    )
    with ThreadPoolExecutor() as pool:
        pulse = pool.submit(call, rig, "relay.pulse")
        assert arrived.wait(PATIENCE)
        assert "uptime" in call(rig, "status")
        assert call(rig, "relay.disconnect", name="garage")["state"] == "disconnected"
        resume.set()
        assert pulse.result()["on"]
    wait_for(lambda: not rig.daemon.clients)


def test_the_end_of_someone_elses_timer_starts_the_cooldown(each_rig):
    rig = hosted(each_rig, "--cooldown-ms", LONG)
    rig.daemon.switch(rig.relay, 0, True, ms=1)
    wait_for(lambda: call(rig, "relay.list")[0]["cooldownRemainingMs"] > LONG / 2)
    assert rig.run("pulse").returncode == 7


def test_replacing_keeps_the_secret_for_the_same_daemon_only(make_rig):
    rig, other = hosted(make_rig(secret="s"), env={"TILTWIRE_RELAY_SECRET": "s"}), make_rig()

    def replace(target, **more):
        where = {"host": "127.0.0.1", "port": target.daemon.port, "uid": target.relay.uid}
        return call(rig, "relay.add", name="garage", replace=True, **where | more)

    assert replace(rig, ms=9)["hasSecret"]
    assert not replace(other)["hasSecret"]
    assert call(rig, "relay.pulse")["uid"] == other.relay.uid
    assert (rig.relay.pulses, other.relay.pulses) == ([], [(0, 1500)])


def test_the_router_checks_its_arguments(rig):
    hosted(rig)
    where = {"name": "new", "host": "127.0.0.1", "port": rig.daemon.port, "uid": rig.relay.uid}
    wrong = [
        {"port": 65536},
        {"channel": 4},
        {"ms": 0},
        {"ms": 2**32},
        {"cooldownMs": -1},
        {"host": "127.0.0.1\0"},
    ]
    answers = [call(rig, "relay.add", **where | field) for field in wrong]
    answers += [call(rig, "relay.pulse", **field) for field in ({"uid": "abc"}, {"ms": -1}, {"channel": 16})]
    answers += [call(rig, "relay.set"), call(rig, "relay.remove")]
    assert {answer["code"] for answer in answers} == {"bad_arguments"}
    assert rig.daemon.commands == []


def test_no_thread_is_left_to_wake_once_nothing_is_kept(rig):
    hosted(rig)

    def keepers():
        names = []
        for thread in Path(f"/proc/{rig.host.pid}/task").iterdir():
            with contextlib.suppress(OSError):
                names.append((thread / "comm").read_text())
        return names.count("relay\n")

    assert keepers() == 1
    call(rig, "relay.disconnect", name="garage")
    wait_for(lambda: keepers() == 0)
    rig.daemon.stop()
    call(rig, "relay.connect", name="garage")
    wait_for_state(rig, "failed")
    call(rig, "relay.remove", name="garage")
    wait_for(lambda: keepers() == 0)
