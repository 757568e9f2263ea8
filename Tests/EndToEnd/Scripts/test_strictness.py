"""A request means what it says: nothing in it is ignored, and nothing acts after its deadline."""

import json
import socket
import time

import pytest

from web import Browser

SLIPS = [
    ("pair", {"can": "relay"}, "'can'", "'rights'"),
    ("relay.pulse", {"relay": "gate"}, "'relay'", "'name'"),
    ("relay.pulse", {"dryRun": True}, "'dryRun'", "'name'"),
    ("relay.pulse", {"on": False}, "'on'", "'name'"),
    ("relay.set", {"on": True, "ms": 500}, "'ms'", "'on'"),
    ("relay.add", {"name": "b", "host": "127.0.0.1", "uid": "b", "chanel": 2}, "'chanel'", "mean 'channel'"),
    ("token.create", {"name": "b", "rights": ["relay"], "expiresIn": 60}, "'expiresIn'", "'rights'"),
    ("devices.revoke", {"id": "1", "rights": ["relay"]}, "'rights'", "'id'"),
]


def dated(browser):
    events = browser.events()
    clock = events.event("clock")
    events.close()
    return {"tap": str(time.monotonic_ns()), "run": clock["run"], "at": clock["now"]}


def test_an_unknown_field_is_refused_on_every_route(house):
    script, browser = house.script("admin"), Browser(house.user, house.host).pair("admin")

    def check(answer, *words):
        assert answer["error"]["code"] == "bad_arguments"
        assert all(word in answer["error"]["message"] for word in words), answer

    for command, arguments, *words in SLIPS:
        check(house.call(command, arguments)[1], *words)
        check(script.call(command, arguments).json, *words)
        check(script.call(command, msg=json.dumps(arguments)).json, *words)
        check(browser.call(command, arguments, **dated(browser)).json, *words)
    house.host.stop()
    for command, arguments, *words in SLIPS[1:]:
        check(house.call(command, arguments)[1], *words)
    assert house.daemon.commands == []
    assert [len(house.call(f"{kind}.list")[1]) for kind in ("relay", "token", "devices")] == [1, 1, 1]


def test_every_command_refuses_a_field_that_it_does_not_list(house):
    script = house.script("admin")
    for entry in script.call("commands").json:
        refusal = script.call(entry["name"], {"surplus": None})
        assert refusal.error == (400, "bad_arguments") and "'surplus'" in refusal.json["error"]["message"]


def test_what_is_given_twice_is_refused(house):
    script, twice = house.script(), '{"name": "gate", "name": "garage"}'
    assert "twice" in script.call("relay.pulse", twice.encode()).json["error"]["message"]
    assert (
        "twice"
        in script.request("POST", "/call?cmd=relay.pulse&cmd=x", headers=script.headers()).json["error"][
            "message"
        ]
    )
    result = house.user.run("call", "relay.pulse", twice)
    assert (result.returncode, "twice" in result.stderr, house.relay.pulses) == (2, True, [])


def test_an_unknown_query_key_is_refused_except_by_a_page(house):
    script, browser = house.script(), Browser(house.user, house.host).pair("admin")
    refusals = [
        script.call("relay.pulse", name="gate"),
        script.call("relay.pulse", **dated(browser)),
        browser.call("relay.pulse", name="gate", **dated(browser)),
        browser.request("POST", "/frame?name=gate"),
        browser.get("/events?name=gate"),
    ]
    assert [refusal.error for refusal in refusals] == [(400, "bad_arguments")] * len(refusals)
    assert "mean 'deadline'" in script.call("relay.pulse", dedline=1).json["error"]["message"]
    assert (browser.get("/?utm_source=scanner").status, house.relay.pulses) == (200, [])


def test_pairing_and_the_control_socket_refuse_unknown_fields(house):
    link = house.user.json("pair", "--can", "admin")["url"]
    assert Browser(house.user, house.host).redeem(link, rights=["relay"]).error == (400, "bad_arguments")
    with house.user.control_socket() as line:
        line.sendall(b'{"command": "relay.pulse", "args": "{\\"name\\": \\"gate\\"}"}\n')
        assert "'args'" in json.loads(line.makefile().readline())["error"]["message"]
    assert (house.call("devices.list")[1], house.relay.pulses) == ([], [])


def test_a_deadline_that_has_passed_stops_a_request_and_leaves_its_key_unused(house):
    script = house.script()
    assert script.call("relay.pulse", key="k", deadline=time.time() - 0.01).error == (410, "expired")
    assert house.relay.pulses == []
    first = script.call("relay.pulse", key="k", deadline=time.time() + 60)
    late_repeat = script.call("relay.pulse", key="k", deadline=time.time() - 60)
    assert (first.status, late_repeat.body, len(house.relay.pulses)) == (200, first.body, 1)


@pytest.mark.parametrize("deadline", ["", "soon", "nan", "inf", "4102444800000"])
def test_a_deadline_that_would_guard_nothing_is_refused(house, deadline):
    refusal = house.script().call("relay.pulse", deadline=deadline)
    assert (refusal.error, house.relay.pulses) == ((400, "bad_arguments"), [])


def test_a_replayed_failure_says_how_to_try_again(house):
    script = house.script()
    script.call("relay.pulse")
    assert "new Idempotency-Key" in script.call("relay.pulse", key="k").json["error"]["message"]


def test_calls_that_wait_for_a_hung_daemon_lock_nobody_out(house, later):
    scripts = [house.script("admin") for _ in range(2)]
    link, newcomer = house.user.json("pair")["url"], Browser(house.user, house.host)
    with socket.create_server(("127.0.0.1", 0), backlog=64) as hung:
        hung.settimeout(60)
        address = {"host": "127.0.0.1", "port": hung.getsockname()[1]}
        calls = [later(script.call, "relay.scan", address) for script in scripts * 8]
        waiting = [hung.accept()[0] for _ in calls]
        assert (newcomer.redeem(link).status, newcomer.call("device.get").status) == (200, 200)
        for connection in waiting:
            connection.close()
    assert {call.result().status for call in calls} == {502}


def test_the_log_names_who_changed_what(house):
    script, phone = house.script("admin", name="butler"), house.phone()
    changes = [
        ("token.create", {"name": "b", "rights": ["relay"]}),
        ("token.revoke", {"name": "b"}),
        ("pair", {}),
        ("dashboard", {}),
        ("sensitivity.set", {"sensitivity": 0.25}),
        ("devices.grant", {"id": phone.id, "rights": ["relay"]}),
        ("devices.revoke", {"id": phone.id}),
        ("relay.disconnect", {"name": "garage"}),
        ("relay.connect", {"name": "garage"}),
        ("relay.add", {"name": "b", "host": "127.0.0.1", "port": house.daemon.port, "uid": house.relay.uid}),
        ("relay.remove", {"name": "b"}),
    ]
    for command, arguments in changes:
        assert script.call(command, arguments).status == 200, command
    assert house.host.stop() == 0
    assert house.host.log.count("as token 'butler' asked.") == len(changes), house.host.log
