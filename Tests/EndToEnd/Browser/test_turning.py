"""The page keeps its picture the way up that play began with, and the phone's habits out of the game."""

import json

from playwright.sync_api import expect

from browser import LANDSCAPE, PORTRAIT
from events import tap
from grips import LIKE_AN_IPHONE
from programs import wait_for

# Notes the locks that an Android phone would take.
WATCH_LOCKS = """window.locks = [];
screen.orientation.lock = async way => { locks.push(way); };
screen.orientation.unlock = () => { locks.push("none"); };"""
WATCH_FRAMES = """() => {
  window.closedFrames = 0;
  const isFrame = node => node.tagName === "IFRAME";
  const count = ({removedNodes}) => (closedFrames += [...removedNodes].some(isFrame));
  new MutationObserver(changes => changes.forEach(count)).observe(document.body, {childList: true});
}"""


def phone_with(desk, script, **options):
    phone = desk.phone(**options)
    phone.context.add_init_script(script)
    return phone.open(desk.link()).start()


def expect_picture(phone, turns, shape):
    body = phone.page.locator("body")
    expect(body).to_have_attribute("data-turn", str(turns))
    expect(body).to_have_attribute("data-shape", shape)
    window = phone.page.evaluate("({x: 0, y: 0, width: innerWidth, height: innerHeight})")
    wait_for(lambda: body.bounding_box() == window, lambda: f"{body.bounding_box()} to be {window}")


def test_without_a_lock_the_page_undoes_the_browsers_turn(desk):
    phone = phone_with(desk, LIKE_AN_IPHONE)
    phone.press("A")
    # The browser's angle changes before its size does.
    phone.page.evaluate("""() => {
      for (const value of [90, 0]) {
        Object.defineProperty(window, "orientation", {value, configurable: true});
        dispatchEvent(new Event("orientationchange"));
      }
      delete window.orientation;
    }""")
    phone.rotate_picture()
    expect_picture(phone, 3, "upright")
    expect(phone.page.locator("#controller .held")).to_have_count(1)
    phone.rotate_picture(PORTRAIT)
    expect_picture(phone, 0, "upright")
    phone.lift("A")
    for turns, shape in ((1, "sideways"), (3, "sideways"), (0, "upright")):
        phone.open_settings().button("Rotate").tap()
        expect_picture(phone, turns, shape)
        phone.close_settings().tap("A")
    desk.events.expect("edges", tap("A") * 4)


def test_full_screen_is_locked_until_play_ends(desk):
    phone = phone_with(desk, WATCH_LOCKS, size=LANDSCAPE)
    wait_for(lambda: phone.page.evaluate("locks") == ["landscape-primary"])
    phone.page.evaluate("document.exitFullscreen()")
    wait_for(lambda: phone.page.evaluate("locks.at(-1)") == "none")
    phone.tap("A")
    wait_for(lambda: phone.page.evaluate("locks.at(-1)") == "landscape-primary")
    phone.open_settings().button("Leave").tap()
    wait_for(lambda: phone.page.evaluate("!document.fullscreenElement && locks.at(-1) === 'none'"))
    wait_for(lambda: desk.sessions == [])


def test_a_wide_profile_of_version_1_draws_itself_sideways(desk):
    button = {"id": "A", "label": "Go", "action": "BTN_LEFT", "x": 0, "y": 0, "width": 6, "height": 6}
    made = {"version": 1, "name": "wide", "columns": 24, "rows": 12, "controls": [button]}
    desk.user.run("profile", "import", "-", input=json.dumps(made), check=True)
    phone = desk.player().choose("wide")
    expect_picture(phone, 1, "sideways")
    phone.open_settings().button("Rotate").tap()
    expect_picture(phone, 3, "sideways")


def test_the_back_gesture_does_not_end_a_game(desk):
    phone = desk.player()
    for taps in (1, 2):
        phone.page.evaluate("history.back()")
        wait_for(lambda: phone.page.evaluate("history.state") is None)
        phone.expect_text("Go back once more")
        assert phone.page.url == f"{desk.origin}/", "The link's secret is in no entry"
        phone.tap("A")
        desk.events.expect("edges", tap("A") * taps)


def test_typing_leaves_nothing_for_a_shake_to_undo(desk):
    phone = desk.player()
    phone.page.evaluate(WATCH_FRAMES)
    phone.rename("Zoë")
    wait_for(lambda: phone.page.evaluate("closedFrames") > 0)
    expect(phone.page.locator("#hud")).to_contain_text("1Zoë")
