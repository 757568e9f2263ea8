"""The host's side of the phone services, against pages that the test plays."""

import pytest

from programs import PATIENCE
from web import Browser, Player

PLACE = {"latitude": 1.5, "longitude": -2, "altitude": None, "accuracy": 9, "ageMs": 10}


def answer(phone, **reply):
    request = phone.stream.event("request")
    assert phone.call("phone.reply", {"id": request["id"]} | reply).status == 200
    return request


def test_only_the_phone_that_was_asked_can_answer_and_only_once(house, later):
    script, asked, other = house.script("admin"), house.phone(name="Ada"), house.phone("admin")
    several = script.call("phone.location")
    assert several.status == 400 and f"\"{asked.id}\" ('Ada')" in several.json["error"]["message"]

    waiting = later(script.call, "phone.location", {"device": asked.id})
    reply = {"id": asked.stream.event("request")["id"], "result": PLACE}
    forged = reply | {"result": PLACE | {"latitude": 0}}
    assert [other.call("phone.reply", forged).status, script.call("phone.reply", forged).status] == [422, 422]
    assert [asked.call("phone.reply", reply).status, asked.call("phone.reply", forged).status] == [200, 422]
    assert waiting.result(PATIENCE).json == PLACE


def test_a_dashboard_is_no_phone_and_two_tabs_are_one(house, later):
    phone = house.phone()
    older, phone.stream = phone.stream, phone.events()
    dashboard = Browser(house.user, house.host).open_dashboard().events("?dashboard")
    waiting = later(house.call, "phone.vibrate", {"ms": 50})
    assert answer(phone, result={})["arguments"]["pattern"] == [50]
    assert waiting.result(PATIENCE) == (0, {})
    older.close()
    dashboard.close()


@pytest.mark.parametrize(
    ("command", "reply", "expected"),
    [
        ("vibrate", {"error": {"code": "unsupported", "message": "No"}}, (501, "unsupported")),
        ("record", {"error": {"code": "declined", "message": "No"}}, (423, "declined")),
        ("sound", {"error": {"code": "outcome_unknown", "message": "\x1b[2J"}}, (500, "failed")),
        ("location", {"result": PLACE | {"ageMs": 5000}}, (500, "failed")),
        ("location", {"result": PLACE | {"altitude": "<b>"}}, (500, "failed")),
        ("pick", {"result": {"value": "$(reboot)"}}, (500, "failed")),
    ],
)
def test_a_page_cannot_answer_what_it_likes(house, later, command, reply, expected):
    phone = house.phone()
    waiting = later(house.script("admin").call, f"phone.{command}")
    answer(phone, **reply)
    response = waiting.result(PATIENCE)
    assert response.error == expected and response.json["error"]["message"].isprintable()


def test_bad_arguments_are_refused_before_a_phone_is_sought(house):
    script = house.script("admin")
    wrong = {
        "vibrate": [{"ms": 0}, {"pattern": []}, {"pattern": [9000, 2000]}, {"pattern": [2**63 - 1] * 2}],
        "sound": [{"name": "moo"}, {"timeout": 0}, {"timeout": 1e300}],
        "pick": [{"kind": "colour"}, {"prompt": "x" * 201}],
        "record": [{"seconds": 31}, {"seconds": "5"}],
    }
    for service, cases in wrong.items():
        for arguments in cases:
            assert script.call(f"phone.{service}", arguments).error == (400, "bad_arguments"), arguments
    assert script.call("phone.sound", {"device": "99"}).error == (422, "not_found")
    assert script.call("phone.sound").error == (503, "phone_left")


def test_a_time_out_withdraws_the_request(house):
    phone = house.phone()
    assert house.script("admin").call("phone.pick", {"timeout": 1}).error == (408, "timed_out")
    request = phone.stream.event("request")
    assert phone.stream.event("withdrawn") == {"id": request["id"]}
    assert phone.call("phone.reply", {"id": request["id"], "result": {"value": "2031-02-03"}}).status == 422


def test_a_revoked_token_hears_no_more(house, later):
    phone = house.phone()
    waiting = later(house.script("admin", "boss").call, "phone.location", {"timeout": 120})
    phone.stream.event("request")
    house.user.run("token", "revoke", "boss")
    assert waiting.result(PATIENCE).error == (403, "forbidden")
    phone.stream.event("withdrawn")


def test_waiting_requests_hold_up_neither_input_nor_revoking(house, later):
    phone, script = house.phone(), house.script("admin")
    waiting = [later(script.call, "phone.pick", {"timeout": 120}) for _ in range(6)]
    for _ in waiting:
        phone.stream.event("request")
    assert house.call("phone.pick")[1]["error"]["code"] == "busy"
    Player(phone.stream.exchange).send(("A", 1))
    assert script.call("devices.revoke", {"id": phone.id}).status == 200
    assert {each.result(PATIENCE).error for each in waiting} == {(503, "phone_left")}


def test_logged_text_stays_one_line_at_a_bounded_rate(house):
    phone = house.phone("relay")
    assert phone.call("phone.log", {"message": "hi\nRevoked\x1b[2J" + "x" * 9000}).status == 200
    line = house.host.wait_for_log(f"A message from device {phone.id}: (.*)")[1]
    assert line == r"hi\u{a}Revoked\u{1b}[2J" + "x" * 486 + "…"
    assert any(phone.call("phone.log", {"message": "again"}).status == 429 for _ in range(100))
