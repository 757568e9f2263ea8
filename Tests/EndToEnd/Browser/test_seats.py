"""The dashboard's seats and its codes for guests."""

from playwright.sync_api import expect

from browser import shown_link
from phones import Party
from web import Browser


def test_players_are_exchanged_by_dragging_and_by_keys(idle_desk):
    desk = idle_desk.start("--profile", "gamepad")
    page = desk.dashboard().page
    seats = page.locator(".seat:visible")
    with Party(desk.user, desk.host) as party:
        ann, bob = party.join(name="Ann"), party.join("gamepad", name="<i>Bob")
        party.join(name="Cy").say_goodbye()
        expect(seats.locator("b")).to_have_text(["Ann", "<i>Bob", "Cy", "Free"])
        expect(seats.nth(2)).to_contain_text("away, kept for")
        expect(seats.nth(0)).to_have_css("background-color", "rgb(92, 179, 255)")

        seats.nth(1).drag_to(seats.nth(0))
        expect(seats.locator("b")).to_have_text(["<i>Bob", "Ann", "Cy", "Free"])
        assert (ann.send().gamepad, bob.send().gamepad) == (2, 1)
        seats.nth(2).drag_to(seats.nth(3), force=True)
        expect(seats.locator("b")).to_have_text(["<i>Bob", "Ann", "Free", "Cy", "Free"])
        seats.nth(0).drag_to(page.locator("#bar"))

        seats.nth(1).press("ArrowRight")
        expect(seats.nth(2)).to_be_focused()
        page.keyboard.press("ArrowRight")
        expect(seats.locator("b")).to_have_text(["<i>Bob", "Free", "Cy", "Ann", "Free"])
        expect(page.locator("#seating-news")).to_have_text("Ann is now player 4.")


def test_a_guests_code_stays_one_and_another_brings_a_phone_back(desk):
    dashboard, guest = desk.dashboard(), Browser(desk.user, desk.host)
    dashboard.button("Guest").click()
    assert guest.redeem(shown_link(dashboard), name="Ann").json["rights"] == ["gamepad"]
    dashboard.expect_text("gamepad until")

    dashboard.button("Pair again").click()
    dashboard.expect_text("It brings Ann back")
    again = Browser(desk.user, desk.host)
    assert again.redeem(shown_link(dashboard)).json["id"] == "1"
    stream = again.events()
    expect(dashboard.button("Guest")).to_have_attribute("aria-pressed", "true")
    stream.close()

    with dashboard.page.expect_response(lambda response: "cmd=pair" in response.url):
        dashboard.button("Revoke").click()
    assert "?gamepad" in shown_link(dashboard), "A party's screen never comes to offer the keyboard by itself"
