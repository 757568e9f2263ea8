"""Whatever stops the page releases what it held, and no press of that time comes late."""

import signal
import threading

import pytest
from playwright.sync_api import expect

from classic import Remote
from events import KEYS, tap
from programs import wait_for


def hold(desk, letter="F", **options):
    phone = desk.player(**options)
    phone.press(letter)
    desk.events.expect("held", {KEYS[letter]})
    return phone


def expect_nothing_but_a_new_tap(desk, phone):
    phone.expect_state("Connected")
    phone.tap("J")
    desk.events.expect("edges", tap("F") + tap("J"))


def test_a_hidden_page_leaves_and_comes_back_without_a_jump(desk, path):
    phone = hold(desk, **path)
    phone.set_hidden(True)
    desk.events.expect("held", set())
    wait_for(lambda: desk.sessions == [])
    phone.turn(yaw=70, pitch=30)
    phone.set_hidden(False)
    wait_for(lambda: any("attitude" in session for session in desk.sessions))
    expect_nothing_but_a_new_tap(desk, phone)
    assert desk.events.travel == (0, 0)
    assert phone.page.evaluate("asked").count("request") == 2, "The wake lock is taken again"


def test_losing_focus_releases(desk):
    phone = hold(desk)
    phone.page.evaluate("dispatchEvent(new Event('blur'))")
    expect_nothing_but_a_new_tap(desk, phone)


@pytest.mark.parametrize("how", ["leave", "close"])
def test_a_page_that_goes_away_releases(desk, path, how):
    phone = hold(desk, **path)
    phone.page.goto("about:blank") if how == "leave" else phone.page.close()
    desk.events.expect("edges", tap("F"))
    wait_for(lambda: desk.sessions == [])


def test_a_frozen_page_is_released_and_recovers(desk, path):
    phone = hold(desk, **path)
    phone.devtools.send("Debugger.enable")
    phone.devtools.send("Debugger.pause")
    desk.events.expect("edges", tap("F"))
    phone.devtools.send("Debugger.disable")
    # The finger never left, so it counts again.
    desk.events.expect("held", {KEYS["F"]})
    phone.lift("F")
    desk.events.expect("edges", tap("F") * 2)


def test_a_touch_that_reaches_the_page_late_is_dropped(desk):
    phone = desk.player()
    phone.tap("F")
    phone.control("A").evaluate("""cell => {
        const touch = ["pointerdown", "pointerup"].map(kind => new PointerEvent(kind, {bubbles: true}));
        while (performance.now() - touch[1].timeStamp < 1600);
        touch.forEach(event => cell.dispatchEvent(event));
    }""")
    expect_nothing_but_a_new_tap(desk, phone)


def test_a_touch_with_the_time_of_a_resting_finger_counts(desk):
    """iOS stamps them so."""
    phone = desk.player()
    phone.control("A").evaluate("""cell => ["pointerdown", "pointerup"].forEach(kind => {
        const touch = new PointerEvent(kind, {bubbles: true});
        cell.dispatchEvent(Object.defineProperty(touch, "timeStamp", {value: performance.now() - 5000}));
    })""")
    desk.events.expect("edges", tap("A"))


def test_presses_in_a_stalled_connection_never_arrive(desk, network, sockets):
    phone = hold(desk, sockets=sockets, channel=False, proxy=network.proxy)
    network.flowing.clear()
    phone.tap("A")
    desk.events.expect("edges", tap("F"))
    phone.expect_state("Timed out")
    phone.lift("F")
    phone.tap("B")
    network.flowing.set()
    expect_nothing_but_a_new_tap(desk, phone)


def test_a_press_that_crawls_up_a_slow_link_is_not_played(desk, network):
    phone = hold(desk, channel=False, proxy=network.proxy)
    network.uplink = 2000
    wait_for(lambda: network.queued > 2 * network.uplink, "a queue of two seconds")
    phone.tap("A")
    phone.lift("F")
    # The frames never pause, so only their dates can tell the host.
    desk.events.expect("held", set())
    network.uplink = None
    expect_nothing_but_a_new_tap(desk, phone)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_it_reconnects_to_a_restarted_host(desk, path, ending):
    phone = desk.player(**path)
    desk.host.stop(ending)
    phone.expect_state("Disconnected")
    phone.tap("A")
    desk.start()
    phone.expect_state("Connected")
    phone.tap("J")
    desk.events.expect("edges", tap("J"))


def test_revoking_mid_press_releases_and_unpairs(desk, path):
    phone = hold(desk, **path)
    assert desk.user.run("devices", "revoke", desk.devices[0]["id"]).returncode == 0
    assert desk.events.edges == tap("F")
    phone.expect_state("Not paired")
    expect(phone.field("Pairing code")).to_be_visible()


def test_a_full_host_is_named_and_waited_for(idle_desk):
    desk = idle_desk.start("--allow", "127.0.0.0/8")
    phone = desk.phone().open(desk.link())
    others = [Remote(desk.host.port).sync() for _ in range(16)]
    leaving = threading.Event()

    def stay():
        while not leaving.wait(0.2):
            for other in others:
                other.sync()

    threading.Thread(target=stay).start()
    try:
        phone.button("Start").tap()
        phone.expect_state("Host is full")
        phone.tap("A")
    finally:
        leaving.set()
    phone.expect_state("Connected")
    phone.tap("J")
    desk.events.expect("edges", tap("J"))
