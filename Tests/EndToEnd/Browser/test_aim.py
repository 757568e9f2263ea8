import json
import math
import struct

import pytest
from playwright.sync_api import expect

import recordings
from browser import LANDSCAPE
from events import EV_REL, KEYS, X, tap
from programs import wait_for

MIDDLE = (32768, 32768)


def counts(degrees, sensitivity=0.5):
    return math.radians(degrees) * (500 + 3000 * sensitivity)


def settle(desk, phone):
    """A tap's events are written after those of all the motion before it."""
    before = desk.events.edges
    phone.tap("P")
    desk.events.expect("edges", before + tap("P"))


def steps_across(desk):
    return [value for kind, code, value in desk.events.all if (kind, code) == (EV_REL, X)]


def test_attitude_alone_aims(desk, path):
    phone = desk.player(**path)
    phone.turn(yaw=-10)
    desk.expect_travel(counts(10), 0)
    phone.turn(yaw=15, pitch=20)
    desk.expect_travel(counts(-15), counts(-20))


def test_a_phone_askew_or_face_down_moves_nothing(desk):
    phone = desk.player()
    for roll in (8, 60, 179):
        phone.turn(roll=roll)
        settle(desk, phone)
        settle(desk, phone)
    assert desk.events.travel == (0, 0)


def test_a_profile_may_let_a_roll_keep_turning_until_the_phone_is_level(desk):
    profile = json.loads(desk.user.run("profile", "export", "classic").stdout)
    profile |= {"name": "rolling", "motion": {"rollTurns": True}}
    assert desk.user.run("profile", "import", "-", input=json.dumps(profile)).returncode == 0
    assert desk.user.run("profile", "use", "rolling").returncode == 0
    phone = desk.player()
    phone.turn(roll=10)
    wait_for(lambda: len(steps_across(desk)) > 30)
    assert min(steps_across(desk)) > 0
    phone.turn(roll=0)
    settle(desk, phone)
    level = desk.events.travel
    settle(desk, phone)
    assert desk.events.travel == level


def test_a_pass_through_vertical_throws_nothing(desk):
    phone = desk.player()
    for pitch in [30, 60, 78, 84, 89, 91, 96, 102, 120, 102, 91, 89, 78, 40, 0]:
        phone.turn(pitch=pitch)
    settle(desk, phone)
    assert steps_across(desk) == []
    assert len(desk.events.reports) > 10
    phone.turn(yaw=-10)
    desk.expect_travel(counts(10), 0)


def test_the_top_of_the_picture_points_at_the_screen(desk):
    phone = desk.player(size=LANDSCAPE)
    settle(desk, phone)
    assert desk.events.travel == (0, 0)
    # The casing's right edge is now the far one, and raising that is a roll to the left.
    phone.turn(roll=-20)
    desk.expect_travel(0, counts(-20))


def test_pointer_mode_and_recentre_with_a_finger_down(desk):
    phone = desk.player()
    phone.set_mode("Pointer")
    desk.events.expect("position", MIDDLE)
    phone.turn(yaw=-10, pitch=5)
    expected = (65535 * (0.5 + counts(10) / 1920), 65535 * (0.5 - counts(5) / 1080))
    wait_for(lambda: desk.events.position == pytest.approx(expected, abs=2), lambda: desk.events.position)
    phone.press("F")
    phone.touch(phone.button("Recentre"), finger=1)
    desk.events.expect("position", MIDDLE)
    assert desk.events.held == {KEYS["F"]}


def test_sensitivity_and_name_belong_to_the_device_and_last(desk):
    phone, other = desk.player(), desk.player()
    phone.open_settings().field("Sensitivity").fill("1")
    phone.rename("<b>Zoë</b>")
    wait_for(lambda: desk.devices[0]["name"] == "<b>Zoë</b>" and desk.sessions[0]["sensitivity"] == 1)
    desk.host.stop()
    desk.start()
    phone.open(desk.origin).start()
    other.expect_state("Connected")
    expect(phone.field("Device name")).to_have_value("<b>Zoë</b>")
    expect(other.field("Sensitivity")).to_have_value("0.5")
    settle(desk, phone)
    phone.turn(yaw=-10)
    desk.expect_travel(counts(10, sensitivity=1), 0)


def test_frames_carry_rates_their_sum_and_acceleration(desk):
    phone, frames = desk.phone(channel=False), []
    phone.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: frames.append(frame)))
    phone.open(desk.link()).spin(rates=(0.5, -1, 2), acceleration=(0.2, 0, 1))
    phone.start()
    # Playwright hands over events only during a call.
    # The flags are those of all three sensors, and of the date.
    wait_for(
        lambda: phone.page.title() and frames[-1][2] == 23 and struct.unpack_from("<d", frames[-1], 88)[0] > 1
    )
    values = struct.unpack_from("<6f3d", frames[-1], 48)
    assert values[:6] == pytest.approx([0.5, -1, 2, 0.2, 0, 1], abs=0.02)
    assert [part / values[8] for part in values[6:]] == pytest.approx([0.25, -0.5, 1], abs=0.01)


def test_a_recording_arrives_as_it_was_held(idle_desk, tmp_path):
    rows = recordings.attitudes(recordings.stairs_or_stand_in(tmp_path))[::20]
    desk = idle_desk.start("--sensitivity", "0")
    phone = desk.player()
    samples = [dict(zip(("roll", "pitch", "yaw"), row, strict=True)) for row in rows]
    assert sum(abs(a["yaw"] - b["yaw"]) > math.pi for a, b in zip(samples, samples[1:], strict=False)) > 5

    for number, sample in enumerate(samples):
        phone.turn(**{name: math.degrees(angle) for name, angle in sample.items()})
        if number % 30 == 0:
            settle(desk, phone)
            assert desk.sessions[0]["attitude"] == pytest.approx(sample, abs=0.005)
            assert desk.events.travel[1] == pytest.approx(-500 * sample["pitch"], abs=3)
    # Over a quarter turn in one step would be a wrap or a flip that got through.
    assert 100 < max(map(abs, steps_across(desk))) < counts(100, sensitivity=0)
