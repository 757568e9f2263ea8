"""What typing into `tiltwire connect` makes the host write."""

import pytest

from events import KEYS, tap
from programs import wait_for
from terminal import DOWN, ESCAPE, LEFT, RIGHT, UP

pytestmark = pytest.mark.usefixtures("client")


def test_each_letter_taps_its_button_in_either_case(rig, terminal):
    terminal.type("abcdefghIJKLMNOPpp")
    rig.events.expect("edges", [edge for letter in "ABCDEFGHIJKLMNOPPP" for edge in tap(letter)])


def test_tab_holds_a_button_until_its_next_tap_or_space(rig, terminal):
    terminal.type("\ta\tb\tci")
    rig.events.expect("edges", [(KEYS[letter], 1) for letter in "ABC"] + tap("I"))
    terminal.expect(r"Held +A B C\n")
    terminal.type("b")
    rig.events.expect("held", {KEYS["A"], KEYS["C"]})
    terminal.type(" ")
    rig.events.expect("held", set())


def test_the_letters_inside_other_keys_press_nothing(rig, terminal):
    home, end, f1, console_f1, control_delete = "\x1b[H", "\x1bOF", "\x1bOP", "\x1b[[A", "\x1b[3;5~"
    terminal.type(f"{home}{end}{f1}{console_f1}{control_delete}éxi\x1b[")
    rig.events.expect("edges", tap("I"))
    # The rest of an arrow, in a read of its own.
    terminal.type("Aj")
    rig.events.expect("edges", tap("I") + tap("J"))


def test_arrows_aim_by_twenty_counts_and_zero_goes_back(rig, terminal):
    def expect_travel(x, y):
        def is_near():
            return all(abs(got - wanted) <= 1 for got, wanted in zip(rig.events.travel, (x, y), strict=True))

        wait_for(is_near, lambda: f"{rig.events.travel} to be {x, y}")

    terminal.type(RIGHT * 3 + LEFT + UP * 2 + DOWN)
    expect_travel(40, -20)
    terminal.type("\x1b[1;2B")
    expect_travel(40, 180)
    terminal.expect("yaw -1.1°  pitch -5.2°  roll 0.0°")
    terminal.type("0")
    expect_travel(0, 0)


def test_a_roll_keeps_turning(rig, terminal):
    terminal.type("]]")
    wait_for(lambda: rig.events.travel[0] > 200, "a turn to the right")
    terminal.type(" [[")
    wait_for(lambda: rig.events.travel[0] < 0, "a turn to the left")


def test_the_menu_ends_the_session_and_enter_starts_another(rig, terminal):
    assert float(terminal.expect(r"Round trip +([\d.]+) ms")[1]) > 0
    terminal.type("\ta")
    rig.events.expect("held", {KEYS["A"]})
    terminal.type(ESCAPE)
    terminal.expect("Menu")
    wait_for(lambda: not rig.status()["sessions"], "the session to end")
    terminal.type("j\r")
    terminal.expect("Connected")
    terminal.type("i")
    rig.events.expect("edges", tap("A") + tap("I"))


def test_a_stalled_terminal_keeps_no_button_down(rig, terminal):
    terminal.stall()
    terminal.type("a")
    rig.events.expect("edges", tap("A"))
