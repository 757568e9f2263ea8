"""The DualSense as SDL 2 and 3 see it on a real kernel. Run through Support/with-uinput."""

import math
import os
import random
import subprocess
import time
from pathlib import Path

import evdev
import pytest
from evdev import ecodes

from frames import BATTERY, TOUCHES, touches
from motion_game import MotionGame, library
from nodes import find_node
from programs import expect, wait_for
from usage import expect_sleep

FULL, HALF = 32767, 16384
GRAVITY = 9.80665
# The controls of the profile `dualsense`, and SDL's names for them.
BUTTONS = {
    **{"A": "a", "B": "b", "G": "x", "H": "y", "I": "leftshoulder", "J": "rightshoulder"},
    **{"C": "dpleft", "D": "dpright", "E": "dpdown", "F": "dpup", "K": "lefttrigger", "L": "righttrigger"},
    **{"M": "back", "N": "start", "O": "leftstick", "P": "rightstick", "guide": "guide"},
    **{"mute": "misc1", "touchpad": "touchpad"},
}
XBOX, DUALSENSE = 0x028E, 0x0CE6


@pytest.fixture
def game(request):
    version = getattr(request, "param", 2)
    if not library(version) and not os.environ.get("CI"):
        pytest.skip("SDL 3 is not installed. With micromamba, 'make packages-test' gets it.")
    running = MotionGame(version)
    running.version = version
    yield running
    running.kill()


@pytest.fixture
def host(user):
    return user.start_host("--output", "uinput", "--profile", "dualsense")


def products():
    """By name, the product id of each of the kernel's devices that has that name."""
    found = {}
    for block in Path("/proc/bus/input/devices").read_text().split("\n\n"):
        if '"Tiltwire Gamepad' in block and (name := block.split('"')[1])[-1].isdigit():
            found.setdefault(int(name.split()[-1]), []).append(int(block.split("Product=")[1][:4], 16))
    return found


class Turner:
    """Turns a phone as a page reports it, at 60 Hz, over a network that delays frames and loses 30%."""

    def __init__(self, phone, game):
        self.phone, self.game = phone, game
        self.random, self.sum, self.microseconds = random.Random(16), [0, 0, 0], 0

    def send(self):
        self.microseconds += 16_667
        return self.phone.sense(self.microseconds, None, (0, 0, 1e-3), (0, 0, 1), tuple(self.sum)).session

    def turn(self, degrees):
        """Returns what the game added up. A stall that ends the session or overfills hidraw spoils a turn."""
        return wait_for(lambda: self._attempt(degrees), "a turn without a stall")

    def _attempt(self, degrees):
        session = self.send()
        self._await_rest()
        self.game.start_turn()
        wait_for(lambda: self.game.turn()["longest_gap"] > 0)
        for _ in range(20):
            self.sum = [
                part + math.radians(angle) / 20 for part, angle in zip(self.sum, degrees, strict=True)
            ]
            time.sleep(self.random.uniform(0.007, 0.027))
            if self.random.random() >= 0.3:
                self.send()
        self.send()
        seen = self._await_rest()
        return self.send() == session and seen["longest_gap"] < 0.25 and seen["degrees"]

    def _await_rest(self):
        """Reports keep their order, so one with this acceleration comes after all of the turn's start."""
        self.phone.sense(self.microseconds, None, (0, 0, 1e-3), (1, 0, 0), tuple(self.sum))
        wait_for(lambda: (self.game.acceleration() or [0])[0] > 9, "the frame to arrive")
        seen = wait_for(lambda: (turn := self.game.turn())["rates"] == [0, 0, 0] and turn, "the turn to end")
        self.send()
        wait_for(lambda: self.game.acceleration()[0] < 1, "the frame to arrive")
        return seen


@pytest.mark.parametrize("game", [2, 3], indirect=True, ids=["SDL2", "SDL3"])
def test_every_control_and_sensor_reaches_the_game_and_rumble_and_lights_come_back(game, party):
    phone = party.join()
    expect(game.numbers, [1])
    for control, name in BUTTONS.items():
        phone.press(control)
        expect(lambda: game.input(1), {name: 1})
        phone.release(control)
        expect(lambda: game.input(1), {})
    for axes, seen in [
        ({"left": (FULL, -HALF)}, {"leftx": 1, "lefty": -0.5}),
        ({"right": (HALF, -FULL)}, {"rightx": 0.5, "righty": -1}),
        (
            {"left": (-FULL, FULL), "right": (-FULL, FULL)},
            {"leftx": -1, "lefty": 1, "rightx": -1, "righty": 1},
        ),
        ({"K": (0, HALF), "L": (0, FULL)}, {"lefttrigger": 0.5, "righttrigger": 1}),
        ({}, {}),
    ]:
        phone.push(**axes)
        expect(lambda: game.input(1), seen)

    for fingers in ([(1, 0.2, 0.9), None], [(1, 0, 0), (2, 1, 1)], [None, (2, 0.7, 0.3)], [None, None]):
        phone.attach({TOUCHES: touches(*fingers)})
        expect(lambda: game.touches(1), [finger and list(finger[1:]) for finger in fingers])
    # SDL 3's states are 1 on battery and 3 charging.
    for battery, seen in [((12, 0), {2: 1, 3: [1, 15]}), ((57, 1), {2: 2, 3: [3, 55]})]:
        phone.attach({BATTERY: bytes(battery)})
        expect(lambda: game.battery(1), seen[game.version])

    # SDL's axes run right, up and toward the player, in m/s² and anticlockwise rad/s.
    assert game.enable_sensors(1) == [True, True]
    expect(game.acceleration, pytest.approx([0, GRAVITY, 0], abs=0.01))
    phone.sense(1, acceleration=(0.25, -0.5, 2))
    expect(game.acceleration, pytest.approx([0.25 * GRAVITY, 2 * GRAVITY, 0.5 * GRAVITY], abs=0.01))
    turner = Turner(phone, game)
    for degrees, seen in [((90, 0, 0), (90, 0, 0)), ((0, 90, 0), (0, 0, -90)), ((0, 0, -90), (0, -90, 0))]:
        turned = turner.turn(degrees)
        print(f"SDL {game.version} read {turned}")
        assert turned == pytest.approx(seen, abs=0.5)

    assert game.light(1, 255, 40, 7)
    game.seat(1, 2)
    expect(lambda: phone.send().dualsense, (0, 255, 40, 7, 0b10101))
    for strong, weak in [(255, 64), (0, 0), (1, 128)]:
        assert game.rumble(1, 257 * strong, 257 * weak)
        expect(lambda: phone.send().rumble, (strong, weak))
    game.kill()
    expect(lambda: phone.send().rumble, (0, 0))


def test_sixteen_players_each_have_their_own(request, party):
    phones = {number: party.join() for number in range(1, 17)}
    expect(products, {number: [DUALSENSE] for number in phones})
    subprocess.run(["udevadm", "settle"], check=True)
    game = request.getfixturevalue("game")
    expect(game.numbers, list(phones))
    for (number, phone), control in zip(phones.items(), BUTTONS, strict=False):
        phone.press(control)
        assert game.rumble(number, 257 * number, 0)
    for (number, phone), name in zip(phones.items(), BUTTONS.values(), strict=False):
        expect(lambda number=number: game.input(number), {name: 1})
        expect(lambda phone=phone: phone.send().rumble, (number, 0))


def test_gamepads_change_kind_when_their_players_exchange_seats(user, game, party):
    first, second = party.join(), party.join().choose("gamepad")
    expect(products, {1: [DUALSENSE], 2: [XBOX]})
    first.press("A")
    user.run("players", "move", 1, 2, check=True)
    expect(products, {1: [XBOX], 2: [DUALSENSE]})
    expect(game.numbers, [2])
    expect(lambda: game.input(2), {"a": 1})
    assert game.rumble(2, 0xFFFF, 0)
    expect(lambda: (first.send().rumble, second.send().rumble), ((255, 0), (0, 0)))
    assert second.send().dualsense == ()


def test_a_player_has_one_gamepad_at_a_time_and_an_idle_host_sleeps(user, host, party):
    phone = party.join()

    def only_ones():
        assert len((found := products()).get(1, [])) <= 1
        return found

    for profile, product in [("dualsense", DUALSENSE), ("gamepad", XBOX), ("dualsense", DUALSENSE)]:
        phone.choose(profile)
        expect(only_ones, {1: [product]})
    expect(lambda: user.json("status")["gamepads"], [{"number": 1, "kind": "dualsense"}])

    # The kernel's own driver serves games that read no hidraw.
    pad = evdev.InputDevice(wait_for(lambda: find_node("Tiltwire Gamepad 1")))
    phone.press("A")
    expect(pad.active_keys, [ecodes.BTN_SOUTH])
    phone.say_goodbye()
    expect(pad.active_keys, [])
    pad.close()
    expect_sleep(host.pid, 1)

    # A game that starts now must still get reports, or it would take the gamepad for one without sensors.
    game = MotionGame(2)
    try:
        expect(game.numbers, [1])
        assert game.enable_sensors(1) == [True, True]
        expect(game.acceleration, pytest.approx([0, GRAVITY, 0], abs=0.01))
    finally:
        game.kill()
    expect_sleep(host.pid, 1)
