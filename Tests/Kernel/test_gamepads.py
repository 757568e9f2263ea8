"""The gamepads as real SDL sees them on a real kernel. Run through Support/with-uinput."""

import errno
import signal
import time
from functools import partial

import evdev
import pytest
from evdev import ecodes, ff

from classic import PING, Remote, button, packet
from events import EV_ABS, EV_REL, Events
from frames import attitude
from game import Game
from nodes import find_node, grab
from programs import expect, wait_for
from usage import thread_states

XBOX_360 = 1
FULL, HALF = 32767, 16384
STILL = (0, 0)
FOR_EVER = 65535
# The controls of the profile `gamepad`, and SDL's names for them.
BUTTONS = {
    **{"A": "a", "B": "b", "G": "x", "H": "y", "I": "leftshoulder", "J": "rightshoulder"},
    **{"C": "dpleft", "D": "dpright", "E": "dpdown", "F": "dpup", "K": "lefttrigger", "L": "righttrigger"},
    **{"M": "back", "N": "start", "O": "leftstick", "P": "rightstick", "guide": "guide"},
}


@pytest.fixture
def game():
    running = Game()
    yield running
    running.kill()


@pytest.fixture
def host(user):
    return user.start_host("--output", "uinput", "--profile", "gamepad", "--allow", "127.0.0.1")


def expect_input(game, wanted):
    """Waits until the game has exactly these pads, each with exactly this input."""
    expect(lambda: {number: pad["input"] for number, pad in game.pads().items()}, wanted)


def test_every_button_and_axis_and_then_the_wheel(game, host, party):
    phone = party.join()
    expect_input(game, {1: {}})
    assert game.pads()[1]["type"] == XBOX_360
    for control, name in BUTTONS.items():
        phone.press(control)
        expect_input(game, {1: {name: 1}})
        phone.release(control)
        expect_input(game, {1: {}})
    for axes, seen in [
        ({"left": (FULL, -HALF)}, {"leftx": 1, "lefty": -0.5}),
        ({"left": (-FULL, FULL)}, {"leftx": -1, "lefty": 1}),
        ({"right": (HALF, -FULL)}, {"rightx": 0.5, "righty": -1}),
        ({"right": (-FULL, FULL)}, {"rightx": -1, "righty": 1}),
        ({"K": (0, HALF), "L": (0, FULL)}, {"lefttrigger": 0.5, "righttrigger": 1}),
        ({}, {}),
    ]:
        phone.push(**axes)
        expect_input(game, {1: seen})

    phone.choose("wheel")
    # The stick starts to move at 2 degrees and is at its end at 40. Pitch does nothing.
    for step, (roll, seen) in enumerate([(21, {"leftx": 0.5}), (1, {}), (-60, {"leftx": -1})]):
        phone.sense(20_000 * step, attitude(roll=roll, pitch=10 * (roll == 1)))
        expect_input(game, {1: seen})
    phone.push(dpad=(FULL, -FULL))
    expect_input(game, {1: {"leftx": -1, "dpright": 1, "dpup": 1}})

    # This press comes before its pad exists. The game must see it all the same.
    remote = Remote(host.port).sync().sync(button("A", 1))
    expect(lambda: remote.sync() and game.pads().get(2, {}).get("input"), {"a": 1})


def test_a_game_at_60_hz_sees_30_of_30_taps_whose_edges_arrive_together(game, party):
    phone = party.join()
    expect_input(game, {1: {}})
    pad = Events(find_node("Tiltwire Gamepad 1"))

    def poll_a_tap(control):
        game.start_polling(1)
        pad.clear()
        phone.send((control, True), (control, False))
        wait_for(lambda: len(pad.reports) == 2, "the tap's two reports")
        polls = game.stop_polling()
        # A busy machine can keep the game from polling. Such a miss says nothing, and is repeated.
        return (polls["seen"] or polls["longest_gap"] < 0.029) and polls

    controls = "AFL" * 10  # A button, the d-pad and a trigger.
    seen = [wait_for(partial(poll_a_tap, control), "steady polls")["seen"] for control in controls]
    assert seen == [[BUTTONS[control]] for control in controls]
    pad.close()


def test_sixteen_players_come_and_go(game, party):
    phones = {number: party.join() for number in range(1, 17)}
    assert [phone.send().gamepad for phone in phones.values()] == list(phones)
    expect_input(game, {number: {} for number in phones})
    plugged = {number: (XBOX_360, pad["instance"]) for number, pad in game.pads().items()}

    held = {}
    for (number, phone), control in zip(phones.items(), BUTTONS, strict=False):
        phone.press(control)
        phone.push(left=(round(FULL * number / 20), 0))
        held[number] = {BUTTONS[control]: 1, "leftx": number / 20}
    expect_input(game, held)

    for number in (3, 7, 12):
        # The seat of whoever was last heard longest ago is given away first.
        phones[number].send()
        phones[number].leave()
    expect_input(game, held | {3: {}, 7: {}, 12: {}})
    party.await_players(13)
    assert phones[7].join().press("A").gamepad == 7
    assert party.join().press("B").gamepad == 3
    expect_input(game, held | {3: {"b": 1}, 7: {"a": 1}, 12: {}})
    assert {number: (pad["type"], pad["instance"]) for number, pad in game.pads().items()} == plugged


def test_rumble(game, party):
    first, second = party.join(), party.join()
    expect_input(game, {1: {}, 2: {}})

    def felt():
        game.pads()  # SDL ends a timed rumble only while the game runs.
        return first.send().rumble, second.send().rumble

    assert game.rumble(2, 0xFFFF, 0x4040, FOR_EVER) == 0
    expect(felt, (STILL, (255, 64)))
    assert game.rumble(1, 1, 0x8080, FOR_EVER) == 0
    expect(felt, ((1, 128), (255, 64)))
    assert game.rumble(2, 0, 0, 0) == 0
    expect(felt, ((1, 128), STILL))
    assert game.rumble(1, 0x8080, 0, 20) == 0
    expect(felt, (STILL, STILL))

    # Each change is an upload, which the kernel fails after 30 s unless the host answers. No phone is needed.
    second.leave()
    party.await_players(1)
    assert [game.rumble(2, 257 * level, 0, FOR_EVER) for level in range(100, 0, -1)] == [0] * 100
    second.join()
    assert game.rumble(1, 0, 0xFFFF, FOR_EVER) == 0
    expect(felt, ((0, 255), (1, 0)))

    game.kill()
    expect(lambda: (first.send().rumble, second.send().rumble), (STILL, STILL))

    # A game without SDL may keep ten effects, and play several at once. One with a length ends by itself.
    pad = evdev.InputDevice(find_node("Tiltwire Gamepad 1"))
    effects = [pad.upload_effect(rumble_effect(257 * level, 257 * (11 - level))) for level in range(1, 11)]
    for effect, playing, level in [(0, 1, (1, 10)), (9, 1, (10, 10)), (0, 0, (10, 1))]:
        pad.write(ecodes.EV_FF, effects[effect], playing)
        expect(lambda: first.send().rumble, level)
    pad.erase_effect(effects[0])
    pad.write(ecodes.EV_FF, pad.upload_effect(rumble_effect(0xFFFF, 0xFFFF, milliseconds=200)), 1)
    pad.erase_effect(effects[9])
    expect(lambda: first.send().rumble, STILL)

    # A jolt between two acknowledgements is drawn out. A stalled test can miss that, so it repeats.
    def jolt():
        effect = rumble_effect(0xFFFF, 0)
        effect.id = pad.upload_effect(effect)
        pad.write(ecodes.EV_FF, effect.id, 1)
        # As SDL changes a rumble: a new version of the effect, and then a restart.
        effect.u.ff_rumble_effect = ff.Rumble(0, 257)
        pad.upload_effect(effect)
        pad.write(ecodes.EV_FF, effect.id, 1)
        pad.erase_effect(effect.id)
        return first.send().rumble

    pad.erase_effect(effects[1])
    wait_for(lambda: jolt()[0] == 255, "the jolt", timeout=5)
    pad.close()


def rumble_effect(strong, weak, milliseconds=0):
    magnitudes = ff.EffectType(ff_rumble_effect=ff.Rumble(strong, weak))
    return ff.Effect(ecodes.FF_RUMBLE, -1, 0, ff.Trigger(0, 0), ff.Replay(milliseconds, 0), magnitudes)


def test_a_sine_wave_drives_both_motors_within_its_envelope_and_the_gain(party):
    phone = party.join()
    pad = evdev.InputDevice(wait_for(lambda: find_node("Tiltwire Gamepad 1")))

    def sine(magnitude, attack=0):
        wave = ff.Periodic(ecodes.FF_SINE, 50, magnitude, 0, 0, ff.Envelope(attack, 0, 0, 0))
        kind = ff.EffectType(ff_periodic_effect=wave)
        return pad.upload_effect(
            ff.Effect(ecodes.FF_PERIODIC, -1, 0, ff.Trigger(0, 0), ff.Replay(0, 0), kind)
        )

    steady = sine(-FULL)
    for code, value, level in [(steady, 1, 255), (ecodes.FF_GAIN, 0x4040, 64), (steady, 0, 0)]:
        pad.write(ecodes.EV_FF, code, value)
        expect(lambda: phone.send().rumble, (level, level))
    pad.write(ecodes.EV_FF, sine(FULL, attack=30_000), 1)
    first = wait_for(lambda: phone.send().rumble[0], "it to start")
    wait_for(lambda: phone.send().rumble[0] > first, "it to swell")
    pad.close()


def test_a_game_goes_on_while_the_host_is_suspended(host, party):
    phone = party.join()
    pad = evdev.InputDevice(wait_for(lambda: find_node("Tiltwire Gamepad 1")))
    pad.write(ecodes.EV_FF, pad.upload_effect(rumble_effect(0xFFFF, 0)), 1)
    expect(lambda: phone.send().rumble, (255, 0))
    host.process.send_signal(signal.SIGTSTP)
    try:
        wait_for(lambda: thread_states(host.pid) == {"T"}, "the host to stop")
        with pytest.raises(OSError) as refusal:
            pad.upload_effect(rumble_effect(0, 0))
        assert refusal.value.errno == errno.ENODEV
    finally:
        host.process.send_signal(signal.SIGCONT)
    pad = evdev.InputDevice(wait_for(lambda: phone.press("A") and find_node("Tiltwire Gamepad 1")))
    expect(pad.active_keys, [ecodes.BTN_A])


@pytest.mark.parametrize("profile", ["gamepad", "dualsense"])
def test_taps_from_before_the_device_existed_reach_a_game_that_opens_it(user, profile):
    host = user.start_host("--output", "uinput", "--profile", profile, "--no-web", "--allow", "127.0.0.0/8")
    taps = [(key, down) for key in (ecodes.BTN_B, ecodes.BTN_A) for down in (1, 0)]
    # A test that is stalled may open the device too late, which says nothing. The next remote gets a new one.
    remotes = []
    for number in range(1, 17):
        remotes.append(Remote(host.port, source=f"127.0.0.{number}"))
        looks = [time.monotonic()]
        remotes[-1].send(packet(PING), *(button(letter, down) for letter in "BA" for down in (1, 0)))

        def look(number=number, looks=looks):
            looks.append(time.monotonic())
            for remote in remotes:
                remote.send(packet(PING))
            return find_node(f"Tiltwire Gamepad {number}")

        events = Events(wait_for(look, "the device"))
        if time.monotonic() - looks[-2] < 0.9:
            return events.expect("edges", taps)
        events.close()
    pytest.fail("No device was opened in time")


def test_scrolling_and_a_pointer_that_comes_when_it_is_wanted(party):
    mouse = grab("Tiltwire Mouse")
    phone = party.join().choose("shooter")
    phone.send(("M", True), ("M", False), ("N", True), ("N", False))
    assert mouse.reports == [
        [(EV_REL, ecodes.REL_WHEEL, notches), (EV_REL, ecodes.REL_WHEEL_HI_RES, 120 * notches)]
        for notches in (1, -1)
    ]

    assert find_node("Tiltwire Pointer") is None
    assert phone.browser.call("device.set", {"mode": "pointer"}).status == 200
    pointer = grab("Tiltwire Pointer")
    steps = iter(range(1_000_000))

    def moved():
        step = next(steps)
        phone.sense(20_000 * step, attitude(yaw=5 * (step % 2)))
        return any(kind == EV_ABS for kind, _, _ in pointer.all)

    wait_for(moved, "the pointer to move")
