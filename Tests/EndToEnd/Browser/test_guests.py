"""A party as its players see it on their phones."""

from playwright.sync_api import expect

from phones import Party

BTN_A = 0x130


def test_a_guest_gets_a_gamepad_a_colour_and_seat_one_until_the_time_is_up(clock, idle_desk):
    desk = idle_desk.start(chosen=None)
    with Party(desk.user, desk.host) as party:
        party.join(name="Ann").say_goodbye()
    phone = desk.phone(sensors="missing")
    phone.open(desk.user.json("pair", "--can", "gamepad", "--for", "1h")["url"])
    expect(phone.page.get_by_role("radio")).to_have_count(2)
    expect(phone.page.get_by_role("radio", name="Gamepad")).to_be_checked()
    phone.field("Your name").fill("Bob")
    phone.start().tap("A")
    desk.events.expect("edges", [(BTN_A, 1), (BTN_A, 0)])
    expect(phone.page.locator("#hud p")).to_have_text("2Bob")

    phone.open_settings().button("Pink").tap()
    expect(phone.button("Pink")).to_have_attribute("aria-pressed", "true")
    expect(phone.button("Edit")).to_be_hidden()
    phone.button("Take seat 1").tap()
    expect(phone.button("Take seat 1")).to_be_hidden()
    expect(phone.page.locator("#hud p")).to_have_text("1Bob")
    assert [(each["name"], each["colour"]) for each in desk.user.json("players")][0] == ("Bob", "#ff8fd0")

    clock.set(3601)
    phone.expect_text("time as a guest is over")
