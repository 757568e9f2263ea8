"""The page's main uses in each engine. The page makes the sensor events, since only Chromium emulates any."""

import contextlib
import math

import pytest

from engines import Chromium, Firefox, WebKit
from events import EV_ABS, KEYS, X, tap
from grips import LIKE_AN_IPHONE, sideways
from programs import wait_for

KEY_W = 17
# Errors collect in `errors`. `attitude` is reported 50 times a second.
PREPARE = """
window.errors = [];
addEventListener("error", event => errors.push(event.message));
addEventListener("unhandledrejection", event => errors.push(String(event.reason)));
window.attitude = {alpha: 0, beta: 0, gamma: 0};
const Real = window.DeviceOrientationEvent, name = "deviceorientation";
const event = () => (Real ? new Real(name, attitude) : Object.assign(new Event(name), attitude));
setInterval(() => dispatchEvent(event()), 20);
"""
MIDDLE_OF = """
const element = document.querySelector(arguments[0]);
if (!element) return null;
element.scrollIntoView({block: "nearest"});
const {x, y, width, height} = element.getBoundingClientRect(), middle = [x + width / 2, y + height / 2];
return width > 0 && middle;
"""


class Visit:
    def __init__(self, engine, desk):
        self.engine, self.desk = engine, desk

    def find(self, selector):
        return wait_for(lambda: self.engine.run(MIDDLE_OF, selector), selector)

    def control(self, name):
        return self.find(f"#controller [data-control='{name}']")

    def expect_state(self, is_connected):
        script = "return document.getElementById('state').textContent === 'Connected'"
        wait_for(lambda: self.engine.run(script) == is_connected, "the state")

    def start(self, url):
        self.engine.open(url)
        start = self.find("#start")
        self.engine.run(PREPARE + LIKE_AN_IPHONE)
        self.engine.tap(*start)
        self.expect_attitude()

    def expect_attitude(self):
        self.expect_state(True)
        wait_for(
            lambda: ["attitude" in each for each in self.desk.sessions] == [True], "one session's attitude"
        )

    def choose(self, profile, control):
        assert self.desk.user.run("profile", "use", profile).returncode == 0
        return self.control(control)

    def hold(self, yaw=0, pitch=0, roll=0):
        self.engine.run("window.attitude = arguments[0]", {"alpha": yaw % 360, "beta": pitch, "gamma": roll})

    def expect_turns(self, turns):
        wait_for(
            lambda: self.engine.run("return document.body.dataset.turn") == str(turns), "the page's turn"
        )

    def expect_steering(self, value):
        def steering():
            return [0, *(event[2] for event in self.desk.events.all if event[:2] == (EV_ABS, X))][-1]

        wait_for(lambda: abs(steering() - value) < 50, lambda: f"the steering {steering()} to be {value}")


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def engine(request, browser, tmp_path):
    if request.param == "chromium":
        with contextlib.closing(Chromium(browser)) as chromium:
            yield chromium
            assert chromium.warnings == 1
        return
    (home := tmp_path / "phone").mkdir()
    with contextlib.closing({"firefox": Firefox, "webkit": WebKit}[request.param](home)) as driven:
        driven.launch(home)
        yield driven


def test_pairing_pressing_aiming_steering_and_coming_back(engine, idle_desk):
    idle_desk.user.prefix = engine.prefix
    desk = idle_desk.start("--bind", engine.address)
    events, visit = desk.events, Visit(engine, desk)
    visit.start(desk.link())
    path = "webrtc" if engine.has_channel else "websocket"
    wait_for(lambda: desk.sessions[0]["transport"] == path, path)

    engine.down(0, *visit.control("A"))
    events.expect("held", {KEYS["A"]})
    if engine.has_fingers:
        engine.down(1, *visit.control("F"))
        events.expect("held", {KEYS["A"], KEYS["F"]})
        engine.up(1)
        events.expect("held", {KEYS["A"]})
    engine.up(0)
    events.expect("held", set())

    visit.hold(yaw=-10, pitch=5)
    desk.expect_travel(math.radians(10) * 2000, math.radians(-5) * 2000)

    # The window stays upright, so the page turns itself, and the picture's top is at the window's right.
    visit.hold(**sideways(50))
    visit.choose("wheel", "dpad")
    visit.expect_turns(1)
    visit.hold(**sideways(50, turned=21))
    visit.expect_steering(32767 / 2)
    visit.hold(**sideways(50))
    visit.expect_steering(0)

    x, y = visit.choose("shooter", "move")
    engine.down(0, x, y)
    engine.move(0, x + 60, y)
    events.expect("held", {KEY_W})
    engine.up(0)
    events.expect("held", set())
    wait_for(
        lambda: engine.run("return !document.querySelector('#controller .held')"), "the stick to look free"
    )

    visit.choose("classic", "P")
    desk.host.stop()
    visit.expect_state(False)
    desk.start("--bind", engine.address)
    visit.expect_attitude()
    events.clear()
    engine.tap(*visit.control("P"))
    events.expect("edges", tap("P"))
    assert engine.run("return errors") == []

    visit.start(f"https://{engine.address}:{desk.port}")
    assert len(desk.devices) == 1
