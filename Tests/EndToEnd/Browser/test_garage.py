import re

import pytest
from playwright.sync_api import expect

from brickd import TEMPERATURE, Daemon, Device
from events import tap
from programs import wait_for

FIELDS = ["Host", "Port", "UID", "Secret"]


@pytest.fixture
def door():
    return Device()


@pytest.fixture
def daemon(door):
    with Daemon([Device(TEMPERATURE), door]) as running:
        yield running


@pytest.fixture
def garage(desk, daemon, door):
    """A desk with a saved relay."""
    where = ("--host", "127.0.0.1", "--port", daemon.port, "--uid", door.uid)
    assert desk.user.run("relay", "add", "garage", *where, "--ms", 2000).returncode == 0
    return desk


def visit(desk, rights="relay", **options):
    return desk.phone(sensors="denied", **options).open(desk.link(rights)).start()


def find_daemon(phone, daemon):
    phone.field("Host").fill("127.0.0.1")
    phone.field("Port").fill(str(daemon.port))


def expect_locked(phone, locked):
    for label in FIELDS:
        expect(phone.field(label)).to_be_enabled(enabled=not locked)


def test_an_admin_scans_connects_and_triggers_and_it_survives_a_restart(desk, daemon, door):
    daemon.secret = "open sesame"
    phone = visit(desk, "admin")
    find_daemon(phone, daemon)
    phone.field("Secret").fill("open sesame")
    phone.button("Scan").tap()
    expect(phone.field("UID")).to_have_value(door.uid)

    # Tapped and seen in one step, since the simulator answers at once.
    assert phone.button("Connect").evaluate("""button => {
        button.click();
        return document.querySelector("progress").checkVisibility() && button.form["relay-host"].disabled;
    }""")
    expect(phone.button("Trigger")).to_be_enabled()
    expect(phone.page.get_by_role("progressbar")).to_be_hidden()
    expect_locked(phone, True)

    desk.host.stop()
    expect(phone.button("Trigger")).to_be_disabled()
    desk.start()
    phone.open(desk.origin).button("Trigger").tap()
    phone.expect_text("Pulse confirmed")
    assert door.pulses == [(0, 1500)]
    expect(phone.field("UID")).to_have_value(door.uid)

    phone.button("Disconnect").tap()
    expect_locked(phone, False)
    desk.host.stop()
    desk.start()
    phone.open(desk.origin).expect_text("Disconnected")
    expect(phone.button("Connect")).to_be_enabled()
    expect(phone.button("Trigger")).to_be_disabled()
    # A changed setting keeps the saved secret.
    phone.field("Channel").fill("2")
    phone.button("Connect").tap()
    phone.button("Trigger").tap()
    wait_for(lambda: door.pulses == [(0, 1500), (2, 1500)])


def test_each_error_names_its_cause_and_offers_retry_and_cancel(desk, daemon, door):
    daemon.secret = "right"
    phone = visit(desk, "admin")
    problem = phone.page.get_by_role("alert")
    find_daemon(phone, daemon)
    daemon.stop()
    phone.button("Scan").tap()
    expect(problem).to_contain_text(f"127.0.0.1:{daemon.port}")
    phone.button("Cancel").tap()
    expect(problem).to_be_hidden()

    daemon.start()
    phone.field("UID").fill(daemon.devices[0].uid)
    phone.field("Secret").fill("wrong")
    phone.button("Connect").tap()
    expect(problem).to_contain_text("secret")
    phone.field("Secret").fill("right")
    phone.button("Retry").tap()
    expect(problem).to_contain_text(re.compile("not a.*relay", re.IGNORECASE))
    phone.field("UID").fill(door.uid)
    phone.button("Retry").tap()
    expect(phone.button("Trigger")).to_be_enabled()

    daemon.stop()
    expect(phone.button("Trigger")).to_be_disabled()
    expect(phone.button("Retry")).to_be_visible()
    phone.button("Cancel").tap()
    expect(problem).to_be_hidden()
    assert [relay["keepConnected"] for relay in desk.user.json("relay", "list")] == [False]

    phone.page.once("dialog", lambda question: question.accept())
    phone.button("Remove").tap()
    expect(phone.button("Trigger")).to_be_hidden()
    assert door.pulses == []


def test_a_double_tap_a_reload_a_reconnect_and_a_resent_request_pulse_once(garage, door, sockets):
    phone = visit(garage, sockets=sockets)
    assert phone.page.evaluate("asked") == []
    for hidden in (phone.field("Host"), phone.button("Controller"), phone.control("A")):
        expect(hidden).to_be_hidden()

    requests = []
    phone.page.on("request", lambda request: "relay.pulse" in request.url and requests.append(request))
    phone.button("Trigger").dblclick()
    phone.expect_text("Cooling down")
    phone.expect_text("Pulse confirmed")
    phone.page.reload()
    phone.set_hidden(True)
    phone.set_hidden(False)
    expect(phone.button("Trigger")).to_be_enabled()

    resend = """async ([url, body]) =>
        (await fetch(url, {method: "POST", body, headers: {"Content-Type": "application/json"}})).status"""
    (request,) = requests
    assert phone.page.evaluate(resend, [request.url, request.post_data]) == 200
    assert door.pulses == [(0, 2000)]
    phone.button("Trigger").tap()
    wait_for(lambda: len(door.pulses) == 2)


def test_a_tap_that_is_held_up_on_its_way_is_refused(garage, door):
    phone = visit(garage)
    held = []
    phone.page.route(re.compile("relay.pulse"), lambda route: held.append(route))
    phone.button("Trigger").tap()
    tapped = garage.user.json("status")["uptime"]
    wait_for(lambda: phone.page.title() and garage.user.json("status")["uptime"] >= tapped + 4)
    with phone.page.expect_response(re.compile("relay.pulse")) as answer:
        held[0].continue_()
    assert answer.value.json()["error"]["code"] == "expired"
    phone.expect_text(answer.value.json()["error"]["message"])
    assert door.pulses == []


@pytest.mark.parametrize("lost", ["confirmation", "answer"])
def test_an_unknown_outcome_is_shown_and_never_retried(garage, daemon, door, lost):
    phone = visit(garage, "admin")
    if lost == "confirmation":
        daemon.faults.close_after_command = True
    else:
        daemon.faults.before_request = lambda function: function == 3 and garage.host.process.kill()
    phone.button("Trigger").tap()
    phone.expect_text("Outcome unknown")
    if lost == "answer":
        garage.host.wait()
        garage.start()
    expect(phone.button("Trigger")).to_be_enabled()
    phone.expect_text("Outcome unknown")
    assert len(door.pulses) == 1


def test_a_device_with_both_rights_switches_and_follows_its_rights(garage, daemon, door):
    where = ("--host", "127.0.0.1", "--port", daemon.port, "--uid", door.uid, "--channel", 3)
    garage.user.run("relay", "add", "<i>gate</i>", *where)
    phone = garage.player("control,relay")
    phone.open_settings().button("Garage").tap()
    wait_for(lambda: garage.sessions == [])
    expect(phone.button("Trigger")).to_have_count(2)
    phone.page.get_by_role("region").filter(has_text="<i>gate</i>").get_by_role("button").tap()
    wait_for(lambda: door.pulses == [(3, 1500)])

    phone.button("Controller").tap()
    phone.expect_state("Connected")
    phone.press("A")
    garage.events.expect("edges", tap("A")[:1])
    garage.user.run("devices", "grant", garage.devices[0]["id"], "relay")
    garage.events.expect("edges", tap("A"))
    expect(phone.button("Trigger")).to_have_count(2)
    expect(phone.button("Controller")).to_be_hidden()
