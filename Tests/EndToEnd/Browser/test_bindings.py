"""Toggles, layers and touches on the page, and a pad that is joined to the phone."""

import json
import re

from playwright.sync_api import expect

from browser import LANDSCAPE
from events import BTN_LEFT
from profiles import control, profile
from programs import wait_for

KEY_W, KEY_E, KEY_R, KEY_ENTER, KEY_A, KEY_C, KEY_SPACE, BTN_A = 17, 18, 19, 28, 30, 46, 57, 0x130
A, X, RT = 0, 2, 7
LEFT_X, RIGHT_TRIGGER, HAT_Y, FULL = 0, 5, 17, 32767
ON = re.compile(r"\bon\b")
# Chromium cannot emulate a pad, so this stands in for the Gamepad API. The game's rumble goes into the
# host's acknowledgements, since only a kernel's device can rumble.
PAD = """window.effects = []; window.polls = 0; window.level = 0;
window.pad = {
  connected: false, mapping: "standard", axes: [0.03, 0, 0, 0],
  buttons: Array.from({length: 17}, () => ({value: 0, pressed: false})),
  vibrationActuator: {
    effects: ["dual-rumble"],
    playEffect: async (kind, effect) => effects.push(effect.strongMagnitude),
    reset: async () => effects.push(0),
  },
};
navigator.getGamepads = () => (polls++, [null, pad.connected ? pad : null]);
window.plug = connected => {
  pad.connected = connected;
  dispatchEvent(new Event(connected ? "gamepadconnected" : "gamepaddisconnected"));
};
window.RTCPeerConnection = class extends RTCPeerConnection {
  createDataChannel(...given) {
    const channel = super.createDataChannel(...given);
    channel.addEventListener("message", ({data}) => (new Uint8Array(data)[24] = level));
    return channel;
  }
};"""


def use(desk, *fields):
    controls = [control(0, id=chr(ord("A") + n), width=4, height=4, **each) for n, each in enumerate(fields)]
    desk.user.run("profile", "import", "-", input=json.dumps(profile(controls=controls)), check=True)
    desk.user.run("profile", "use", "mine", check=True)


class Pad:
    """A playing phone with a pad."""

    def __init__(self, desk):
        self.phone = desk.phone(size=LANDSCAPE)
        self.phone.context.add_init_script(PAD)
        self.phone.open(desk.link()).start().expect_path("webrtc")
        self.do("plug(true)")

    def do(self, script):
        """Returns once the page has looked at the pad again."""
        polls = self.phone.page.evaluate(f"{script}; polls")
        wait_for(lambda: self.phone.page.evaluate("polls") > polls + 2, "a poll")

    def press(self, button, value=1):
        self.do(f"pad.buttons[{button}] = {{value: {value}, pressed: {value} > 0.1}}")


def expect_axes(desk, wanted):
    wait_for(lambda: desk.axes == wanted, lambda: f"the axes {desk.axes} to be {wanted}")


def test_the_phone_shows_toggles_and_layers_until_they_end(desk):
    use(
        desk,
        {"action": "KEY_C", "toggle": True},
        {"action": "layer:menu", "toggle": True},
        {"action": "KEY_SPACE", "label": "Jump", "layers": {"menu": {"action": "KEY_ENTER", "label": "OK"}}},
        {"action": "KEY_E", "layers": {"menu": "KEY_TAB"}},
    )
    phone = desk.player()
    phone.tap("A")
    phone.tap("B")
    expect(phone.control("A")).to_have_class(ON)
    expect(phone.page.locator("#layer")).to_have_text("menu")
    expect(phone.control("C")).to_have_accessible_name("OK")
    expect(phone.control("D")).to_have_accessible_name("Tab")
    phone.tap("C")
    desk.events.expect("edges", [(KEY_C, 1), (KEY_ENTER, 1), (KEY_ENTER, 0)])

    phone.set_hidden(True)
    desk.events.expect("held", set())
    phone.set_hidden(False)
    phone.expect_state("Connected")
    expect(phone.control("A")).not_to_have_class(ON)
    expect(phone.page.locator("#layer")).to_be_hidden()
    expect(phone.control("C")).to_have_accessible_name("Jump")


def test_a_touch_is_held_with_its_finger_and_a_cancelled_press_is_no_tap(desk):
    use(
        desk,
        {"action": "stick:mouse", "touch": "KEY_W"},
        {"action": "touchpad", "touch": "KEY_E"},
        {"action": "KEY_A", "longPress": {"action": "KEY_C", "ms": 5000}},
    )
    phone = desk.player()
    for letter in "ABC":
        phone.press(letter)
    desk.events.expect("held", {KEY_W, KEY_E})
    phone.slide(ord("A"), 40, 0)
    wait_for(lambda: desk.events.travel[0] > 100, "the mouse to move")
    phone.cancel_touches()
    desk.events.expect("held", set())
    wait_for(lambda: desk.sessions[0]["held"] == [], "the release")
    assert (KEY_A, 1) not in desk.events.edges
    phone.tap("C")
    wait_for(lambda: desk.events.edges[-2:] == [(KEY_A, 1), (KEY_A, 0)], "the tap")


def test_a_pad_plays_the_gamepad_together_with_fingers_and_leaves_nothing_held(desk):
    desk.user.run("profile", "use", "gamepad", check=True)
    pad = Pad(desk)
    pad.press(A)
    pad.phone.tap("A")
    pad.press(RT, 0.5)
    pad.press(12)
    pad.do("pad.axes[0] = -1")
    expect_axes(desk, {LEFT_X: -FULL, RIGHT_TRIGGER: 128, HAT_Y: -1})
    assert desk.events.edges == [(BTN_A, 1)]

    for level in (255, 0):
        pad.do(f"level = {level}")
        wait_for(lambda level=level: pad.phone.page.evaluate("effects.at(-1)") == level / 255, "the rumble")

    pad.phone.page.evaluate("plug(false)")
    desk.events.expect("held", set())
    expect_axes(desk, {})


def test_a_pad_plays_the_shooter_while_the_phone_aims(desk):
    desk.user.run("profile", "use", "shooter", check=True)
    pad = Pad(desk)
    wait_for(lambda: "attitude" in desk.sessions[0], "an attitude")
    pad.press(RT)
    pad.press(X)
    pad.do("pad.axes[1] = -1")
    desk.events.expect("held", {BTN_LEFT, KEY_R, KEY_W})
    pad.phone.turn(yaw=-10)
    wait_for(lambda: desk.events.travel[0] > 100, "the phone to aim")
    pad.do("pad.axes[3] = 1")
    wait_for(lambda: desk.events.travel[1] > 100, "the right stick to look")


def test_a_pad_button_that_is_held_into_another_profile_presses_nothing_there(desk):
    pad = Pad(desk)
    pad.press(RT)
    desk.events.expect("held", {BTN_LEFT})
    use(desk, {"action": "KEY_A", "label": "New", "pad": "rt"}, {"action": "KEY_SPACE"})
    expect(pad.phone.button("New")).to_be_visible()
    pad.phone.expect_state("Connected")
    pad.do("")
    pad.press(A)
    desk.events.expect("held", {KEY_SPACE})
    assert (KEY_A, 1) not in desk.events.edges
    pad.press(RT, 0)
    pad.press(RT)
    desk.events.expect("held", {KEY_SPACE, KEY_A})
