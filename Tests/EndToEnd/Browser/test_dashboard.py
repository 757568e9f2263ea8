import math
import re

from playwright.sync_api import expect

from browser import Window, shown_link
from classic import Remote, button
from events import tap
from programs import wait_for


def test_from_the_welcome_view_to_a_mirrored_player_in_preview(idle_desk, sockets):
    desk = idle_desk.start("--output", "preview")
    dashboard = desk.dashboard(sockets=sockets)
    assert "#" not in dashboard.page.url
    dashboard.expect_text("certificate warning")
    phone = desk.phone().open(shown_link(dashboard)).start()

    card = dashboard.page.get_by_role("region", name="Browser")
    expect(card.locator("[data-control]")).to_have_count(16)
    expect(dashboard.page.get_by_text("certificate warning")).to_be_hidden()
    expect(card.locator("[data-angle=yaw]")).to_have_text("0°")
    phone.press("F")
    phone.turn(yaw=-12, pitch=7)
    expect(card.locator(".held")).to_have_attribute("data-control", "F")
    expect(card.locator("[data-angle]")).to_have_text(["-12°", "7°", "0°"])
    expect(card.locator("figure path")).to_have_attribute("d", re.compile("L"))
    expect(dashboard.page.locator("kbd")).to_have_text("KEY_UP")
    left = float(dashboard.page.locator("#cursor").evaluate("cursor => parseFloat(cursor.style.left)"))
    assert abs(left - 100 * (0.5 + math.radians(12) * 2000 / 1920)) < 0.2

    phone.lift("F")
    expect(card.locator(".held")).to_have_count(0)
    dashboard.field("Sensitivity").fill("0.8")
    expect(phone.field("Sensitivity")).to_have_value("0.8")
    phone.page.close()
    dashboard.expect_text("certificate warning")


def test_a_classic_remote_is_mirrored_too(idle_desk):
    desk = idle_desk.start("--allow", "127.0.0.0/8")
    dashboard = desk.dashboard()
    remote = Remote(desk.host.port).sync().sync(button("K", 1))
    wait_for(lambda: remote.sync() and dashboard.page.locator(".held[data-control=K]").count() == 1)
    expect(dashboard.page.get_by_role("region", name="Preview")).to_be_hidden()


def test_rights_and_revoke(desk):
    dashboard, phone = desk.dashboard(), desk.player()
    name = "<img src=x onerror=alert(1)>"
    phone.rename(name).open_settings()
    row = dashboard.page.get_by_role("listitem").filter(has_text=name)
    expect(dashboard.page.get_by_role("heading", name=name)).to_be_visible()
    row.get_by_label("relay").check()
    expect(phone.button("Garage")).to_be_visible()
    assert desk.devices[0]["rights"] == ["control", "relay"]

    phone.close_settings().press("A")
    desk.events.expect("edges", tap("A")[:1])
    with dashboard.page.expect_response(re.compile("cmd=pair")):
        row.get_by_role("button", name="Revoke").click()
    desk.events.expect("edges", tap("A"))
    phone.expect_state("Not paired")
    expect(row).to_have_count(0)
    # Revoking voided the open links, so the one on show must be new.
    phone.cancel_touches()
    phone.open(shown_link(dashboard)).start()


def test_a_garage_code_works_once_and_gives_way_to_one_for_play(desk):
    dashboard = desk.dashboard()
    dashboard.button("Garage").click()
    desk.phone().open(shown_link(dashboard)).start()
    assert [device["rights"] for device in desk.devices] == [["relay"]]
    expect(dashboard.button("Play")).to_have_attribute("aria-pressed", "true")


def test_its_link_works_once_and_its_key_ends_with_the_host(desk):
    link = desk.dashboard_link()
    first, second = Window(desk.browser), Window(desk.browser)
    desk.windows += [first, second]
    first.open(link).expect_state("Connected")
    second.open(link).expect_state("Not paired")
    second.expect_text("tiltwire dashboard")
    first.page.reload()
    first.expect_state("Connected")

    desk.host.stop()
    first.expect_state("Disconnected")
    desk.start()
    first.expect_state("Not paired")
    first.open(desk.dashboard_link()).expect_text("certificate warning")
