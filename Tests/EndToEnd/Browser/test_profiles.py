"""Playing with other profiles: analogue controls, gyro aim, the calibrated pointer, gamepads and rumble."""

import json
import math
import re
import signal

import pytest
from playwright.sync_api import expect

from browser import LANDSCAPE
from editing import edit, unfold
from events import BTN_LEFT
from programs import wait_for

KEY_W, KEY_A, KEY_D, KEY_SPACE, BTN_A = 17, 30, 32, 57, 0x130
AXES = {"x": 0, "y": 1, "left_trigger": 2, "rx": 3, "ry": 4, "right_trigger": 5, "hat_x": 16, "hat_y": 17}
FULL = 32767
# Only a kernel's device can rumble, so the level is written into the host's acknowledgements.
GAME_RUMBLES = """window.level = 0; window.patterns = [];
const rumbling = way =>
  (way.addEventListener("message", ({data}) => data.byteLength && (new Uint8Array(data)[24] = level)), way);
window.WebSocket = class extends WebSocket {
  constructor(url) { rumbling(super(url)); }
};
window.RTCPeerConnection = class extends RTCPeerConnection {
  createDataChannel(...given) { return rumbling(super.createDataChannel(...given)); }
};
navigator.vibrate = pattern => (patterns.push(pattern), window.hasMotor);"""


def choose(phone, name, label):
    """`label` is on one of that profile's controls."""
    phone.choose(name)
    expect(phone.button(label)).to_be_visible()
    phone.expect_state("Connected")


def expect_axes(desk, **wanted):
    """Axes that are not named must be at rest."""

    def axes():
        pushed = desk.axes
        return {name: pushed[code] for name, code in AXES.items() if code in pushed}

    wait_for(lambda: axes() == pytest.approx(wanted, rel=0.03), lambda: f"{axes()} to be {wanted}")


def test_a_late_answer_does_not_bring_an_old_profile_back(desk):
    phone = desk.player()
    held = []
    phone.page.route(re.compile("device.set"), lambda route: held.append(route))
    phone.rename("Blue")
    wait_for(lambda: phone.page.title() and held)
    answer = held[0].fetch(headers=held[0].request.all_headers())
    assert answer.json()["profile"]["name"] == "classic"
    assert desk.user.run("profile", "use", "shooter").returncode == 0
    expect(phone.button("Jump")).to_be_visible()

    # Taking the answer clears the notice, which shows that the page has had it.
    notice = phone.page.locator("#notice")
    notice.evaluate("notice => Object.assign(notice, {textContent: 'Waiting', hidden: false})")
    held[0].fulfill(response=answer)
    expect(notice).to_be_hidden()
    assert phone.button("Jump").is_visible()


def test_a_gamepad_under_four_fingers_with_its_number_and_rumble(idle_desk):
    desk = idle_desk.start("--profile", "gamepad")
    phone = desk.phone(size=LANDSCAPE)
    phone.context.add_init_script(GAME_RUMBLES)
    phone.open(desk.link()).start().expect_text("Gamepad 1")
    box = phone.control("right").bounding_box()
    reach = 0.34 * min(box["width"], box["height"])

    for control, finger in (("left", 1), ("right", 2), ("L", 3), ("A", 4)):
        phone.press(control, finger)
    phone.slide(1, 90, -90)
    phone.slide(2, -reach / 2, 0)
    diagonal = {"x": FULL / math.sqrt(2), "y": -FULL / math.sqrt(2)}
    expect_axes(desk, **diagonal, rx=-FULL / 2, right_trigger=255)
    assert desk.events.held == {BTN_A}
    phone.lift(2)
    phone.slide(3, 0, 48)
    expect_axes(desk, **diagonal, right_trigger=127)
    phone.cancel_touches()
    expect_axes(desk)
    desk.events.expect("held", set())

    phone.press("left", 1)
    phone.slide(1, 0, 60)
    expect_axes(desk, y=FULL)
    desk.user.run("profile", "use", "wheel", check=True)
    expect(phone.button("Gas")).to_be_visible()
    phone.expect_state("Connected")
    phone.slide(1, 0, -20)
    phone.touch(phone.control("dpad"), 2, at=(0.05, 0.5))
    expect_axes(desk, hat_x=-1)
    phone.slide(2, 120, 0)
    # The casing's top is on the left, so raising it steers right.
    phone.turn(pitch=60)
    expect_axes(desk, hat_x=1, x=FULL)

    flash = phone.page.locator("#rumble")
    phone.page.evaluate("hasMotor = true; level = 255")
    wait_for(lambda: phone.page.evaluate("patterns.filter(pattern => pattern[0] > 0).length > 2"))
    # A silenced phone says that it vibrates, and does not.
    expect(flash).to_be_visible()
    phone.page.evaluate("level = 0")
    wait_for(lambda: phone.page.evaluate("patterns.at(-1)") == [0])
    expect(flash).to_be_hidden()
    phone.page.evaluate("hasMotor = false; level = 100")
    expect(flash).to_be_visible()
    desk.host.process.send_signal(signal.SIGSTOP)
    phone.expect_state("Timed out")
    assert not flash.is_visible()


def test_own_and_host_profiles_the_four_key_stick_and_the_touchpad(desk):
    dashboard, phone = desk.dashboard(), desk.player()
    mirror = dashboard.page.get_by_role("region", name="Browser")
    choose(phone, "shooter", "Jump")
    dashboard.field("Profile").select_option("pointer")
    wait_for(lambda: desk.user.json("status")["profile"] == "pointer")

    resting = phone.brightness("G")
    phone.press("move", finger=1)
    phone.slide(1, 0, -80)
    desk.events.expect("held", {KEY_W})
    phone.press("G")
    phone.slide(1, 80, 0)
    desk.events.expect("held", {KEY_W, KEY_D, KEY_SPACE})
    assert phone.brightness("G") < 0.6 * resting
    expect(mirror.locator(".held")).to_have_attribute("aria-label", "Jump")
    phone.slide(1, -160, 80)
    desk.events.expect("held", {KEY_A, KEY_SPACE})
    phone.page.evaluate("dispatchEvent(new Event('blur'))")
    desk.events.expect("held", set())
    assert phone.brightness("G") == resting
    phone.cancel_touches()

    phone.choose("")
    expect(mirror.locator("[data-control=touchpad]")).to_be_visible()
    phone.set_mode("Off")
    desk.events.clear()
    for _ in range(2):
        phone.press("touchpad", finger=1)
        phone.slide(1, 40, -20)
        phone.lift(1)
    desk.expect_travel(160, -80, within=0)
    phone.press("touchpad", finger=1)
    phone.cancel_touches()
    phone.control("touchpad").tap()
    desk.events.expect("edges", [(BTN_LEFT, 1), (BTN_LEFT, 0)])

    choose(phone, "garage", "Door")
    phone.tap("A")
    expect(phone.page.get_by_role("alert")).to_contain_text("Door: ")


def test_motion_settings_gyro_aim_and_the_calibrated_pointer(desk):
    phone = desk.phone().open(desk.link())
    phone.spin(rates=(0, 0, 0))
    phone.start()
    with phone.page.expect_response("**/call?cmd=profile.options") as options:
        edit(phone)
    phone.button("Settings").tap()
    labels = {field["key"]: field["label"] for field in options.value.json()["motion"]}
    labels["mode"] = "Motion mode"
    assert set(labels.values()) <= set(phone.page.locator(".setting label").all_text_contents())
    phone.field(labels["mode"]).select_option("gyro")
    unfold(phone, "Gyro aim", "Tilt as a stick", "Pointer")
    phone.field(labels["countsPerTurn"]).fill("3600")
    phone.field(labels["tiltVertical"]).uncheck()
    phone.field(labels["regionX"]).fill("0.5")
    phone.button("Save").tap()
    phone.expect_text("add up to more than 1")
    phone.field(labels["regionX"]).fill("")
    phone.button("Save").tap()
    expect(phone.page.locator(".popover")).to_be_hidden()
    motion = json.loads(desk.user.run("profile", "export", "classic copy").stdout)["motion"]
    assert motion == {"mode": "gyro", "countsPerTurn": 3600, "tiltVertical": False}

    phone.button("Done").tap()
    expect(phone.page.locator("#modes [value=gyro]")).to_have_attribute("aria-pressed", "true")
    # The attitude stays as it is, so only the gyroscope can be what turns the view.
    phone.spin(rates=(0, 0, 1))
    wait_for(lambda: desk.events.travel[0] < -200)
    assert desk.events.travel[1] == 0
    phone.set_mode("Off")
    travel = desk.events.travel
    phone.turn(yaw=10)
    phone.tap("A")
    desk.events.expect("edges", [(BTN_LEFT, 1), (BTN_LEFT, 0)])
    assert desk.events.travel == travel

    def point(yaw, pitch):
        phone.turn(yaw=yaw, pitch=pitch)
        wanted = {"yaw": math.radians(yaw), "pitch": math.radians(pitch), "roll": 0}
        wait_for(
            lambda: [each.get("attitude") for each in desk.sessions] == [pytest.approx(wanted, abs=0.01)]
        )

    phone.set_mode("Pointer")
    phone.open_settings().button("Calibrate").tap()
    corners = [("top left", 20, 8), ("bottom right", 25, 0), ("top left", 20, 8), ("bottom right", -10, -8)]
    for corner, yaw, pitch in corners:
        phone.expect_text(f"{corner} corner")
        point(yaw, pitch)
        phone.button("Mark").tap()
    phone.expect_text("The pointer now fits")
    point(12.5, -4)
    wait_for(lambda: desk.user.json("status")["cursor"] == pytest.approx({"x": 0.25, "y": 0.75}, abs=0.02))
    phone.open_settings().button("Calibrate").tap()
    phone.button("Forget calibration").tap()
    phone.expect_text("The calibration is forgotten")
    phone.open_settings().button("Calibrate").tap()
    expect(phone.button("Forget calibration")).to_be_hidden()
