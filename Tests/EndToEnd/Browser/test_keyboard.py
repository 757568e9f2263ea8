"""Typing on the page, judged by what libxkbcommon makes of the host's events."""

import itertools

import pytest
from playwright.sync_api import expect

from keymaps import typed
from programs import wait_for


class Typist:
    def __init__(self, desk):
        self.desk, self.phone = desk, desk.player(sensors="missing")
        self.page, self.field = self.phone.page, self.phone.field("Text for the computer")
        self.phone.control("keyboard").tap()
        expect(self.field).to_be_focused()

    @property
    def text(self):
        return typed(self.desk.events.edges, "de")

    def expect(self, text):
        """Waits through the page, whose routes are served only meanwhile."""
        wait_for(
            lambda: self.page.evaluate("0") or self.text == text, lambda: f"{self.text!r} to be {text!r}"
        )

    def compose(self, text):
        selection = {"selectionStart": len(text), "selectionEnd": len(text)}
        self.phone.devtools.send("Input.imeSetComposition", {"text": text} | selection)

    def insert(self, text):
        self.page.keyboard.insert_text(text)

    def press(self, *names):
        for name in names:
            self.page.locator("#keyboard").get_by_role("button", name=name, exact=True).tap()


@pytest.fixture
def typist(idle_desk):
    return Typist(idle_desk.start("--profile", "desktop", "--keymap", "de"))


def test_composition_correction_keys_and_what_cannot_be_typed(typist):
    for draft in ("g", "gr", "grus"):
        typist.compose(draft)
    typist.expect("grus")
    typist.insert("Grüße ")
    typist.expect("Grüße ")

    typist.insert("a😀b")
    typist.phone.expect_text("The computer's layout, German, cannot type: 😀")
    typist.expect("Grüße ab")
    for _ in range(2):
        typist.page.keyboard.press("Backspace")
    typist.page.keyboard.press("Enter")
    typist.expect("Grüße a\n")
    expect(typist.field).to_have_value("")

    typist.page.keyboard.press("Backspace")
    typist.press("Esc", "Left", "Ctrl")
    typist.insert("z")
    typist.insert("z")
    typist.press("Alt", "Shift", "Shift", "Tab", "Enter")
    typist.expect("Grüße a<Escape><Left><Ctrl+z>z<Alt+Tab>\n")
    expect(typist.field).to_be_focused()

    typist.press("Done")
    typist.desk.events.clear()
    typist.phone.control("undo").tap()
    typist.expect("<Ctrl+z>")
    typist.phone.open_settings()
    typist.page.locator("#open-keyboard").tap()
    expect(typist.field).to_be_focused()


def test_text_arrives_once_and_in_order_though_requests_and_answers_are_lost(typist):
    fates = itertools.cycle(["answer lost", "request lost", "fine"])

    def carry(route):
        fate = next(fates)
        if fate == "answer lost":
            route.fetch(headers=route.request.all_headers())
        route.continue_() if fate == "fine" else route.abort()

    typist.page.route("**/call?cmd=input.type*", carry)
    paste = "Zwölf Boxkämpfer jagen Viktor quer über den großen Sylter Deich. "
    typist.insert(paste)
    typist.page.keyboard.type("abc")
    typist.page.keyboard.press("Backspace")
    typist.press("Enter")
    typist.expect(paste + "ab\n")
    typist.page.unroute_all(behavior="wait")


def test_a_long_paste_can_be_stopped_and_a_restart_is_told_of(typist):
    typist.insert("x" * 5001)
    typist.phone.expect_text("none of it was typed")
    typist.insert("y" * 5000)
    typist.press("Stop", "Esc")
    wait_for(lambda: typist.text.endswith("<Escape>"))
    assert set(typist.text.removesuffix("<Escape>")) == {"y"} and len(typist.text) < 5000

    typist.desk.events.clear()
    typist.insert("y" * 5000)
    wait_for(lambda: typist.text)
    typist.desk.host.stop()
    before = typist.text
    typist.desk.start("--profile", "desktop", "--keymap", "de")
    typist.phone.expect_text("may not have arrived")
    assert typist.text == before


def test_the_phones_motion_rests_while_the_keyboard_is_open(idle_desk):
    desk = idle_desk.start("--profile", "desktop", "--mode", "aim")
    phone = desk.player()
    phone.control("keyboard").tap()
    phone.turn(yaw=20, pitch=40)
    phone.page.keyboard.insert_text("a")
    wait_for(lambda: typed(desk.events.edges) == "a")
    phone.button("Done").tap()
    wait_for(lambda: any(each.get("attitude", {}).get("pitch", 0) > 0.6 for each in desk.sessions))
    phone.turn(yaw=20, pitch=35)
    desk.expect_travel(0, 175, within=5)
