"""A phone that loses the host, and finds it again at another address or behind another certificate."""

import contextlib
import json
import signal
import sqlite3

import pytest
from playwright.sync_api import Error, expect

from browser import launch
from engines import Chromium
from events import tap
from programs import wait_for
from usage import thread_states

NEW = "127.0.0.2"
LOST = "The computer does not answer"


@pytest.fixture(scope="module")
def browser(browser):
    """It may also reach a second loopback address, which is where the host's name leads."""
    roaming = launch(browser.browser_type, also=[f"MAP desk.local {NEW}", f"EXCLUDE {NEW}"])
    yield roaming
    roaming.close()


def pause(page):
    """Only a moment that has not yet passed will do."""
    with contextlib.suppress(Error):
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
        return True


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["gone", "silent"])
def test_a_page_says_what_to_do_within_five_seconds_of_its_own_clock(desk, how):
    phone = desk.phone(sensors="missing", channel=how != signal.SIGKILL)
    phone.page.clock.install()
    phone.open(desk.link()).start()
    advice = phone.page.get_by_text(LOST)
    expect(advice).to_be_hidden()
    wait_for(lambda: pause(phone.page))
    desk.host.process.send_signal(how)
    wait_for(lambda: thread_states(desk.host.pid) <= {"T", "Z"})
    if how == signal.SIGKILL:
        # Its input takes the socket, so the page hears at once that it has closed.
        phone.expect_state("Disconnected", "Timed out")
    phone.page.clock.run_for(5000)
    expect(advice).to_be_visible()
    phone.page.clock.run_for(1100)
    expect(phone.button("Reload")).to_be_enabled()
    advice.tap(position={"x": 20, "y": 20})
    expect(phone.button("Reload")).to_be_disabled()
    phone.page.clock.run_for(1100)
    expect(phone.button("Reload")).to_be_enabled()

    phone.page.clock.resume()
    desk.host.stop(signal.SIGKILL)
    desk.start()
    expect(advice).to_be_hidden()


def test_a_scan_at_a_new_address_brings_the_same_device_back(idle_desk):
    desk = idle_desk.start(chosen=None)
    phone = desk.phone(sensors="missing").open(desk.link())
    phone.field("Your name").fill("Ann")
    phone.start("Wheel")
    desk.host.stop()
    desk.start("--bind", NEW)

    phone.open(desk.link()).button("Start").tap()
    phone.button("Ann").tap()
    phone.expect_state("Connected")
    expect(phone.page.locator("#profile")).to_have_value("wheel")
    assert [(each["name"], each["origin"]) for each in desk.devices] == [("Ann", NEW)]


def test_an_open_page_follows_the_host_by_name_with_all_its_rights(idle_desk):
    desk = idle_desk.start("--name", "desk.local")
    phone = desk.phone(sensors="missing").open(desk.link("control,relay")).start()
    phone.page.wait_for_function("() => JSON.parse(localStorage.getItem('spare-link'))")
    desk.host.stop()
    desk.start("--name", "desk.local", "--bind", NEW)
    phone.button("Try desk.local").tap()
    expect(phone.page.locator("#start")).to_be_visible()
    phone.start().tap("A")
    desk.events.expect("edges", tap("A"))
    assert [(each["rights"], each["origin"]) for each in desk.devices] == [
        (["control", "relay"], "desk.local")
    ]


def test_reload_leads_past_a_renewed_certificate_and_the_phone_stays_paired(desk):
    with contextlib.closing(Chromium(desk.browser)) as phone:
        phone.open(desk.link())
        page = phone.page
        page.locator("#start").click()
        expect(page.locator("#state")).to_have_text("Connected")
        desk.host.stop()
        with contextlib.closing(sqlite3.connect(desk.user.data / "tiltwire.db")) as database, database:
            (saved,) = database.execute("SELECT value FROM settings WHERE name = 'certificates'").fetchone()
            due = json.dumps(json.loads(saved) | {"validFrom": 0}).encode()
            database.execute("UPDATE settings SET value = ? WHERE name = 'certificates'", [due])
        desk.start()

        page.get_by_role("button", name="Reload").click()
        page.locator("#details-button").click()
        page.locator("#proceed-link").click()
        page.locator("#start").click()
        expect(page.locator("#state")).to_have_text("Connected")
        assert len(desk.devices) == 1
