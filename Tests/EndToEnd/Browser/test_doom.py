"""A real game, played from the page and judged by its own recording."""

import contextlib
import itertools
import math

import pytest

from browser import LANDSCAPE
from doom import Doom
from events import BTN_LEFT

KEY_W = 17
ATTACK = 1
TURN_PER_COUNT = 8


def test_doom_records_the_walk_the_turn_and_the_shot(idle_desk, tmp_path):
    desk = idle_desk.start("--profile", "shooter")
    phone = desk.player(size=LANDSCAPE)
    with contextlib.ExitStack() as stack:
        doom = Doom(stack, desk.events, tmp_path, "-nomonsters")

        def play(*held):
            desk.events.expect("held", set(held))
            doom.go_on()

        phone.touch(phone.control("move"), 1)
        phone.slide(1, 0, -60)
        play(KEY_W)
        phone.press("A")
        play(KEY_W, BTN_LEFT)
        phone.lift("A")
        play(KEY_W)
        phone.lift(1)
        play()
        phone.turn(yaw=20)
        counts = 2000 * math.radians(20)
        desk.expect_travel(-counts, 0)
        play()
        demo = doom.demo()

    states = [(tic.forward > 0, tic.buttons & ATTACK) for tic in demo]
    assert [state for state, _ in itertools.groupby(states)] == [(0, 0), (1, 0), (1, 1), (1, 0), (0, 0)]
    assert sum(tic.turn for tic in demo) == pytest.approx(TURN_PER_COUNT * counts, abs=3 * TURN_PER_COUNT)
    assert not any(tic.side for tic in demo)
