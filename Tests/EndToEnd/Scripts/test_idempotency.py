"""A request that is repeated with its Idempotency-Key acts once."""

import contextlib
import signal
import sqlite3
import threading

from programs import PATIENCE, wait_for

GARAGE = {"name": "garage"}
DAY = 24 * 3600


def sql(house, statement):
    with contextlib.closing(sqlite3.connect(house.user.data / "tiltwire.db")) as database, database:
        return database.execute(statement).fetchall()


def test_a_repeat_gets_the_first_answer_across_a_restart(house):
    script = house.script()
    first = script.call("relay.pulse", GARAGE, key="'; --")
    house.forget_pulses()
    assert script.call("relay.pulse", key="'; --", msg='{ "name" : "garage" }').body == first.body
    house.restart(signal.SIGKILL)
    again = script.call("relay.pulse", GARAGE, key="'; --")
    assert (again.status, again.body, len(house.relay.pulses)) == (200, first.body, 1)

    assert house.script().call("relay.pulse", GARAGE, key="'; --").status == 200
    assert len(house.relay.pulses) == 2


def test_a_repeat_does_not_outwait_a_cooldown(house):
    script = house.script()
    script.call("relay.pulse")
    refusal = script.call("relay.pulse", key="k")
    house.forget_pulses()
    again = script.call("relay.pulse", key="k")
    assert (again.error, again.body, len(house.relay.pulses)) == ((409, "cooling_down"), refusal.body, 1)


def test_a_host_killed_in_the_middle_leaves_the_outcome_unknown(house, later):
    script = house.script()
    house.daemon.on_move = lambda *_: house.host.process.kill() or house.host.wait()
    assert isinstance(later(script.call, "relay.pulse", key="k").exception(PATIENCE), OSError)
    house.daemon.on_move = lambda *_: None
    house.restart()
    house.forget_pulses()
    for _ in range(2):
        assert script.call("relay.pulse", key="k").error == (504, "outcome_unknown")
    assert len(house.relay.pulses) == 1


def test_nothing_runs_unless_its_key_was_saved(house):
    script = house.script()
    sql(house, "CREATE TRIGGER full BEFORE INSERT ON receipts BEGIN SELECT RAISE(FAIL, 'disk full'); END")
    assert script.call("relay.pulse", key="k").error == (500, "failed")
    assert house.daemon.commands == []


def test_concurrent_repeats_wait_for_the_first_answer(house):
    script, phone = house.script("admin"), house.phone()
    headers = {"Authorization": f"Bearer {script.token}", "Idempotency-Key": "k"}
    lines = [script.connect() for _ in range(20)]
    for line in lines:
        line.send(script.wording("POST", "/call?cmd=phone.pick", headers=headers))
    request = phone.stream.event("request")
    assert script.call("status").status == 200
    phone.call("phone.reply", {"id": request["id"], "result": {"value": "2031-02-03"}})
    assert [line.response().json for line in lines] == [{"value": "2031-02-03"}] * 20


def test_racing_pulses_move_the_door_once(house, later):
    script, start = house.script(), threading.Barrier(12)

    def race():
        start.wait()
        response = script.call("relay.pulse", key="k")
        return response.status, response.body

    [(status, _)] = {answer.result(PATIENCE) for answer in [later(race) for _ in range(12)]}
    assert (status, len(house.daemon.commands)) == (200, 1)


def test_a_key_serves_one_request_only(house):
    script = house.script()
    assert script.call("relay.status", GARAGE, key="k").status == 200
    assert script.call("relay.pulse", GARAGE, key="k").error == (412, "conflict")
    assert script.call("relay.status", key="k").error == (412, "conflict")
    assert house.daemon.commands == []


def test_a_refused_request_leaves_its_key_unused(house):
    script = house.script()
    refused = [("relay.pulse", b"{"), ("relay.set", {}), ("relay.pulse", {"ms": 5}), ("relay.plse", {})]
    refused.append(("relay.pulse", {"name": "gate"}))
    assert [script.call(*request, key="k").status for request in refused] == [400, 403, 403, 404, 422]
    for key in ("", "k" * 256, "ключ"):
        assert script.call("relay.pulse", key=key).error == (400, "bad_arguments")
    assert script.call("relay.pulse", GARAGE, key="k").status == 200
    assert len(house.relay.pulses) == 1


def test_a_key_lasts_a_day(house):
    script = house.script()
    script.call("relay.pulse", key="k" * 255)
    house.forget_pulses()
    for age, pulses in [(DAY - 600, 1), (601, 2)]:
        sql(house, f"UPDATE receipts SET made_at = made_at - {age}")
        assert (script.call("relay.pulse", key="k" * 255).status, len(house.relay.pulses)) == (200, pulses)


def test_a_full_ledger_refuses_new_keys_and_forgets_none(house):
    script = house.script(name="busy")
    first = script.call("relay.status", key="first")
    sql(
        house,
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < 9999) "
        "INSERT INTO receipts (token, key, made_at, request) "
        "SELECT token, n, made_at, request FROM numbers, receipts",
    )
    assert script.call("relay.pulse", key="new").error == (429, "busy")
    assert script.call("relay.status", key="first").body == first.body
    assert house.daemon.commands == []
    assert house.script().call("relay.status", key="new").status == 200
    house.user.run("token", "revoke", "busy")
    assert sql(house, "SELECT key FROM receipts") == [("new",)]


def test_an_answer_that_holds_a_token_stays_off_the_disk(house):
    script, wish = house.script("admin"), {"name": "made", "rights": ["relay"]}
    made = script.call("token.create", wish, key="k").json
    assert script.call("token.create", wish, key="k").json == made
    wait_for(lambda: "Made the token 'made'" in house.host.log)
    stored = b"".join(path.read_bytes() for path in house.user.data.glob("tiltwire.db*"))
    assert made["token"].encode() not in stored + house.host.log.encode()
    house.restart()
    assert script.call("token.create", wish, key="k").error == (504, "outcome_unknown")
