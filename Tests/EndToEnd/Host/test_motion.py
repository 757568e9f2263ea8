"""A profile's motion settings, from its file to the events."""

import json

import pytest

from events import BTN_LEFT, EV_ABS, EV_KEY, Events
from frames import attitude
from phones import Party
from programs import wait_for

ABS_RX = 3


@pytest.fixture
def join(user, tmp_path):
    events = Events(tmp_path / "events")
    with Party(user, user.start_host("--output", events.path)) as party:

        def with_motion(**motion):
            controls = [{"id": "A", "label": "Click", "action": "BTN_LEFT"}]
            profile = {"version": 2, "name": "mine", "motion": motion, "controls": controls}
            assert user.run("profile", "import", "-", input=json.dumps(profile)).returncode == 0
            assert json.loads(user.run("profile", "export", "mine").stdout)["motion"] == motion
            return party.join().choose("mine"), events

        yield with_motion
    events.close()


def test_axes_are_inverted_and_scaled(join):
    phone, events = join(invertX=True, invertY=True, verticalScale=0.5)
    for step, angle in enumerate((0, 10)):
        phone.sense(20_000 * step, attitude(yaw=-angle, pitch=angle))
    events.expect("travel", (-349, 175))


def test_the_rate_pushes_a_stick_past_the_games_dead_zone_until_samples_stop(join):
    phone, events = join(mode="off", gyroStick="right", gyroStickSpeed=180, gyroStickDeadZone=0.5)
    phone.sense(20_000, attitude(), rates=(0, 0, -3.14159265 / 2))
    wait_for(lambda: len(events.all) >= 4)
    assert events.reports == [[(EV_ABS, ABS_RX, round(0.75 * 32767))], [(EV_ABS, ABS_RX, 0)]]


def test_a_click_lands_where_the_pointer_stood_before_the_jolt(join):
    phone, events = join(mode="pointer", steadyClicks="always")
    # The samples say when they were taken, so they may come at any pace.
    for step, pitch in enumerate([0] * 20 + [-1, -2]):
        phone.sense(20_000 * step, attitude(pitch=pitch))
    phone.press("A")
    events.expect("held", {BTN_LEFT})
    assert events.reports[-2:] == [[(EV_ABS, 0, 32768), (EV_ABS, 1, 32768)], [(EV_KEY, BTN_LEFT, 1)]]
