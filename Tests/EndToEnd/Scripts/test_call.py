"""`tiltwire call` and `tiltwire commands`."""

import json
import signal

import pytest

from programs import wait_for


def code(outcome):
    return outcome[0], outcome[1]["error"]["code"]


def test_answers_are_json_and_failures_have_their_exit_status(house):
    status, report = house.call("relay.pulse", {"name": "garage"})
    assert (status, report["on"], report["ms"], house.relay.pulses) == (0, True, 600_000, [(0, 600_000)])
    assert code(house.call("relay.pulse")) == (7, "cooling_down")
    assert code(house.call("relay.pulse", {"name": "gate"})) == (4, "not_found")
    assert code(house.call("relay.pulse", {"name": 5})) == (2, "bad_arguments")
    assert code(house.call("relay.pulse", ["garage"])) == (2, "bad_arguments")
    assert code(house.call("phone.vibrate")) == (3, "phone_left")

    typo = house.user.run("call", "relay.plse")
    assert typo.returncode == 2 and "Did you mean 'relay.pulse'?" in typo.stderr
    unquoted = house.user.run("call", "relay.pulse", "{name: garage}")
    assert unquoted.returncode == 2 and "Quote the arguments" in unquoted.stderr
    piped = house.user.run("call", "sensitivity.set", "-", input='{"sensitivity": 0.25}')
    assert json.loads(piped.stdout) == {"sensitivity": 0.25}


def test_stored_data_needs_no_host(house):
    everything = house.user.run("commands").stdout
    house.host.stop()
    assert house.call("profile.use", {"name": "shooter"})[1]["name"] == "shooter"
    assert house.call("relay.pulse")[0] == 0 and len(house.relay.pulses) == 1
    assert code(house.call("status")) == (3, "unreachable")

    stored = house.user.run("commands")
    assert "No host is running" in stored.stderr
    assert (
        "token.create" in stored.stdout and "phone.pick" not in stored.stdout and "phone.pick" in everything
    )


@pytest.mark.parametrize("victim", ["host", "caller"])
def test_a_pulse_without_an_answer_is_unknown_and_never_sent_again(house, victim):
    house.daemon.faults.lose_confirmations = True
    caller = house.user.start("call", "relay.pulse")
    wait_for(lambda: house.relay.pulses)
    if victim == "host":
        house.host.stop(signal.SIGKILL)
    else:
        caller.process.send_signal(signal.SIGINT)
    assert code((caller.wait(), json.loads(caller.output))) == (6, "outcome_unknown")
    assert len(house.daemon.commands) == 1
