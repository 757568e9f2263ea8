"""The first minute: which controls a phone begins with."""

import pytest
from playwright.sync_api import expect

from events import EV_ABS, tap
from programs import wait_for

CHOICES = ["Desktop", "Gamepad", "Shooter", "Wheel", "Slides"]
KEY_PAGEDOWN, MIDDLE = 109, 32768


def expect_profile(desk, name):
    wait_for(lambda: [each["profile"] for each in desk.sessions] == [name], lambda: f"{desk.sessions}")


def test_desktop_is_preselected_and_gives_way_to_the_hosts_choice(idle_desk):
    desk = idle_desk.start(chosen=None)
    phone = desk.phone().open(desk.link())
    expect(phone.page.locator("#choices label:visible")).to_have_text(CHOICES)
    expect(phone.page.get_by_role("radio", name="Desktop")).to_be_checked()
    phone.start().tap("A")
    desk.events.expect("edges", tap("A"))
    expect_profile(desk, "desktop")
    assert desk.user.json("status")["profile"] == "classic", "Classic and native clients keep it"

    both = "tiltwire.call('profile.choose', {name: 'wii', fallback: true}).catch(error => error.code)"
    assert phone.page.evaluate(both) == "bad_arguments"

    for words, name in ((["--profile", "wii"], "wii"), ([], "desktop")):
        desk.host.stop()
        desk.start(*words)
        expect_profile(desk, name)
    desk.user.run("profile", "use", "shooter", check=True)
    expect_profile(desk, "shooter")


def test_each_picture_is_a_profile_that_the_phone_keeps(idle_desk):
    desk = idle_desk.start(chosen=None)
    phone = desk.phone().open(desk.link())
    for choice, turns in (("Gamepad", 1), ("Desktop", 0), ("Shooter", 1), ("Slides", 0), ("Wheel", 1)):
        phone.start(choice)
        expect_profile(desk, choice.lower())
        assert phone.page_turns == turns
        phone.open_settings().button("Leave").tap()
    desk.user.run("profile", "use", "shooter", check=True)
    phone.page.reload()
    expect(phone.page.get_by_role("radio", name="Wheel")).to_be_checked()

    phone.start().choose("wii")
    phone.open(desk.link())
    expect(phone.page.get_by_role("radio", name="wii")).to_be_checked()
    phone.start()
    expect_profile(desk, "wii")


@pytest.mark.parametrize("words", [["--profile", "classic"], []], ids=["--profile", "profile use"])
def test_a_new_phone_follows_the_hosts_choice_unasked(idle_desk, words):
    desk = idle_desk.start(*words)
    phone = desk.phone().open(desk.link())
    phone.expect_text("The computer has chosen")
    expect(phone.page.get_by_role("radio")).to_have_count(0)
    phone.start()
    expect_profile(desk, "classic")


def test_a_guest_is_offered_only_gamepads(idle_desk):
    desk = idle_desk.start(chosen=None)
    phone = desk.phone().open(desk.link("gamepad"))
    expect(phone.page.locator("#choices label:visible")).to_have_text(["Gamepad", "Wheel"])
    phone.start()
    expect_profile(desk, "gamepad")


def test_slides_move_the_cursor_only_while_the_speaker_points(idle_desk):
    desk = idle_desk.start("--profile", "slides")
    phone = desk.player()
    phone.turn(yaw=40)
    phone.tap("A")
    desk.events.expect("edges", [(KEY_PAGEDOWN, 1), (KEY_PAGEDOWN, 0)])
    assert {value for kind, _, value in desk.events.all if kind == EV_ABS} <= {MIDDLE}
    phone.press("J")
    wait_for(lambda: [each["held"] for each in desk.sessions] == [["J"]])
    phone.turn(yaw=35)
    wait_for(lambda: MIDDLE + 3000 < (desk.events.position[0] or 0) < MIDDLE + 9000)


@pytest.mark.parametrize("size", [(667, 320), (390, 664)], ids=str)
def test_start_needs_no_scrolling(idle_desk, size):
    desk = idle_desk.start(chosen=None)
    phone = desk.phone(size=size).open(desk.link())
    for target in (*(phone.page.get_by_role("radio", name=name) for name in CHOICES), phone.button("Start")):
        expect(target).to_be_in_viewport(ratio=1)
