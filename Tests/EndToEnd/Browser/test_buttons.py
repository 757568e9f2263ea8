import pytest
from playwright.sync_api import expect

from browser import PORTRAIT
from events import KEYS, tap
from programs import wait_for


def test_every_button_sends_its_key(desk, path):
    phone = desk.player(**path)
    assert [session["transport"] for session in desk.sessions] == [phone.path]
    for letter in KEYS:
        phone.tap(letter)
    desk.events.expect("edges", [edge for letter in KEYS for edge in tap(letter)])
    expect(phone.page.get_by_title("Round-trip time")).to_contain_text(" ms")


def test_several_fingers_at_once(desk):
    phone = desk.player()
    resting = phone.control("F").bounding_box()
    phone.press("F", finger=1)
    phone.press("A")
    phone.press("F", finger=2)
    assert phone.control("F").bounding_box()["width"] > resting["width"]

    phone.lift(1)
    phone.lift("A")
    desk.events.expect("edges", [(KEYS["F"], 1), *tap("A")])
    phone.slide(2, 0, -300)
    phone.press("B")
    desk.events.expect("held", {KEYS["F"], KEYS["B"]})
    assert phone.page.evaluate("[scrollY, visualViewport.scale, String(getSelection())]") == [0, 1, ""]

    phone.cancel_touches()
    desk.events.expect("held", set())
    assert phone.control("F").bounding_box() == resting


def test_a_keyboard_can_tap_and_a_long_press_opens_no_menu(desk):
    phone = desk.player()
    phone.control("I").press("Enter")
    desk.events.expect("edges", tap("I"))
    menu = "cell => cell.dispatchEvent(new Event('contextmenu', {bubbles: true, cancelable: true}))"
    assert phone.control("I").evaluate(menu) is False


@pytest.mark.parametrize("size", [PORTRAIT, (320, 568)])
def test_the_upright_layout_is_the_classic_one_and_fits(desk, size):
    phone = desk.player(size=size)
    boxes = {letter: phone.control(letter).bounding_box() for letter in KEYS}
    assert (
        "".join(sorted(boxes, key=lambda letter: (boxes[letter]["y"], boxes[letter]["x"])))
        == "ABIJKLMNOPGFHCED"
    )
    for box in boxes.values():
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] + box["width"] <= size[0] and box["y"] + box["height"] <= size[1]


@pytest.mark.parametrize(("sensors", "advice"), [("denied", "were denied"), ("missing", "No motion sensor")])
def test_buttons_work_without_sensors(desk, sensors, advice):
    phone = desk.player(sensors=sensors)
    expect(phone.page.get_by_role("alert")).to_contain_text(advice)
    phone.tap("B")
    desk.events.expect("edges", tap("B"))


def test_two_phones_share_a_link_and_a_key(desk):
    link = desk.link()
    first, second = (
        desk.phone().open(link).start(),
        desk.phone(sockets=False, channel=False).open(link).start(),
    )
    assert len(desk.devices) == 2
    first.press("F")
    second.press("F")
    wait_for(lambda: [session["held"] for session in desk.sessions] == [["F"], ["F"]])
    first.lift("F")
    first.tap("I")
    desk.events.expect("edges", [(KEYS["F"], 1), *tap("I")])
    second.lift("F")
    desk.events.expect("held", set())
