"""What thumbs do while the eyes are on the game: they land anywhere, slide, roll and miss."""

import json

import pytest
from playwright.sync_api import expect

from browser import LANDSCAPE, PORTRAIT
from events import EV_ABS, KEYS, tap
from programs import wait_for

BTN_A, BTN_B, BTN_TL = 0x130, 0x131, 0x136
X, Y, RIGHT_TRIGGER, HAT_X, HAT_Y = 0, 1, 5, 16, 17
FULL = 32767
WATCH_MOTOR = "window.ticks = 0; navigator.vibrate = pattern => Boolean(ticks += pattern > 0);"


def expect_axes(desk, wanted):
    """Axes that are not named must be at rest."""
    wait_for(lambda: desk.axes == pytest.approx(wanted, rel=0.03), lambda: f"{desk.axes} to be {wanted}")


def slide_to(phone, finger, *controls):
    """To the middle of a control, or to between two."""
    boxes = [phone.control(control).bounding_box() for control in controls]
    for start, size in (("x", "width"), ("y", "height")):
        phone.fingers[finger][start] = sum(box[start] + box[size] / 2 for box in boxes) / len(boxes)
    phone.slide(finger, 0, 0)


def use(desk, *controls):
    made = {"version": 2, "name": "mine", "columns": 12, "rows": 24, "controls": list(controls)}
    desk.user.run("profile", "import", "-", input=json.dumps(made), check=True)
    desk.user.run("profile", "use", "mine", check=True)


def cell(name, action, x, y, **more):
    return {"id": name, "label": name, "action": action, "x": x, "y": y, "width": 3, "height": 3} | more


@pytest.mark.parametrize("size", [LANDSCAPE, PORTRAIT], ids=["turned by the browser", "turned by the page"])
def test_a_gamepad_under_a_wandering_thumb(idle_desk, size):
    desk = idle_desk.start("--profile", "gamepad")
    phone = desk.player(size=size)
    assert phone.page_turns == (size == PORTRAIT)
    phone.page.evaluate(f"() => {{ {WATCH_MOTOR} }}")

    # A stick's middle is where the thumb lands, and it follows a thumb that runs on.
    phone.touch(phone.control("left"), 1, at=(0.8, 0.3))
    phone.press("A")
    desk.events.expect("held", {BTN_A})
    assert [event for event in desk.events.all if event[0] == EV_ABS and event[2]] == []
    assert phone.page.evaluate("ticks") == 2
    phone.slide(1, 0, 60)
    expect_axes(desk, {Y: FULL})
    phone.slide(1, 0, 180)
    phone.slide(1, 0, -150)
    expect_axes(desk, {Y: -FULL})
    phone.lift(1)
    # Beside the glass's edge there is less room, and the stick still gets all the way.
    phone.touch(phone.control("left"), 1, at=(0.15, 0.5))
    phone.slide(1, -30, 0)
    expect_axes(desk, {X: -FULL})
    phone.lift(1)

    # It rolls from A to B, and keeps B when it strays.
    slide_to(phone, ord("A"), "B")
    desk.events.expect("held", {BTN_B})
    slide_to(phone, ord("A"), "N")
    phone.press("I")
    desk.events.expect("held", {BTN_B, BTN_TL})
    phone.cancel_touches()

    phone.press("C", finger=1)
    expect_axes(desk, {HAT_X: -1})
    slide_to(phone, 1, "D")
    expect_axes(desk, {HAT_X: 1})
    slide_to(phone, 1, "D", "F")
    expect_axes(desk, {HAT_X: 1, HAT_Y: -1})
    slide_to(phone, 1, "C", "D")
    expect_axes(desk, {})
    phone.lift(1)
    phone.touch(phone.control("E"), 1, at=(-0.4, 0.4))
    expect_axes(desk, {HAT_X: -1, HAT_Y: 1})
    phone.lift(1)

    phone.touch(phone.control("L"), 1, at=(0.5, 0.95))
    expect_axes(desk, {RIGHT_TRIGGER: 255})
    phone.lift(1)
    expect_axes(desk, {})
    desk.events.expect("held", set())


def test_a_near_miss_counts_but_never_for_a_command(desk):
    door = cell("door", "command:relay.pulse", 3, 12)
    use(desk, cell("I", "KEY_A", 3, 3), cell("J", "KEY_B", 0, 12), door)
    phone = desk.player()
    for control, at in (("I", (0.5, 1.3)), ("I", (0.5, 2)), ("door", (1.3, 0.5))):
        phone.touch(phone.control(control), 1, at=at)
        assert phone.page.locator(".held[data-control=door]").count() == 0
        phone.lift(1)
    phone.press("J", finger=1)
    slide_to(phone, 1, "door")
    expect(phone.page.locator("#controller .held")).to_have_attribute("data-control", "J")
    phone.lift(1)
    desk.events.expect("edges", tap("I") + tap("J"))


def test_sliding_from_left_to_right_never_holds_both(desk):
    use(desk, cell("C", "KEY_LEFT", 0, 6), cell("D", "KEY_RIGHT", 3, 6))
    phone = desk.player()
    phone.touch(phone.control("C"), 1, at=(0.9, 0.5))
    for _ in range(5):
        phone.slide(1, 9, 0)
    desk.events.expect("edges", [*tap("C"), (KEYS["D"], 1)])


def test_looks_and_the_smaller_of_two_controls_on_top(desk):
    small = cell("I", "KEY_A", 3, 3, colour="#102080", shape="round", icon="jump")
    use(desk, small, cell("J", "KEY_B", 0, 0, width=9, height=9, icon="unheard-of"))
    phone = desk.player()
    cap = phone.control("I").locator(".cap")
    expect(cap).to_have_css("background-color", "rgb(16, 32, 128)")
    expect(cap).to_have_css("color", "rgb(255, 255, 255)")
    assert cap.bounding_box()["width"] == pytest.approx(cap.bounding_box()["height"])
    expect(cap.locator("svg")).to_be_visible()
    expect(phone.control("J").locator("b")).to_have_text("J")
    phone.tap("I")
    desk.events.expect("edges", tap("I"))


def test_a_straying_thumb_does_not_open_the_settings(desk):
    phone = desk.player()
    stray = """button => ["pointerdown", "click"].forEach(
      kind => button.dispatchEvent(new PointerEvent(kind, {bubbles: true, detail: 1, pointerId: 9})))"""
    phone.press("A")
    phone.button("Settings").evaluate(stray)
    assert phone.page.locator("#settings").is_hidden()
    phone.lift("A")
    phone.open_settings()
    for mode in ("Aim", "Pointer", "Gyro", "Off"):
        expect(phone.button(mode).locator("small")).to_be_visible()
        phone.button(mode).tap()
        expect(phone.button(mode)).to_have_attribute("aria-pressed", "true")
        expect(phone.field("Sensitivity")).to_be_visible()


@pytest.mark.parametrize("profile", ["classic", "wheel"])
def test_the_slider_is_felt_before_it_is_let_go(idle_desk, profile):
    desk = idle_desk.start("--profile", profile)
    phone = desk.player().open_settings()
    phone.touch(phone.field("Sensitivity"), 1)
    for _ in range(4):
        phone.slide(1, 40, 0)
    wait_for(lambda: [session["sensitivity"] for session in desk.sessions] == [1])
