"""What a phone without admin does to profiles and to its pointer is its own."""

import json
import zlib

import pytest

from events import KEYS
from frames import attitude
from phones import Party
from profiles import control, profile
from rig import Rig
from web import Browser

DOOR = control(1, label="Door", action="command:relay.pulse", arguments={"name": "gate"})


def store(user, made):
    user.run("profile", "import", "-", input=json.dumps(made), check=True)


def active(user):
    return [each["name"] for each in user.json("profile", "list") if each["active"]]


def exported(user, name):
    return json.loads(user.run("profile", "export", name).stdout)


def save(phone, change, seen=None):
    """Sends the whole profile back, as the editor does."""
    seen = seen or phone.call("profile.get").json
    controls = change(seen["controls"])
    return phone.call(
        "profile.save", {"profile": seen | {"controls": controls}, "revision": seen["revision"]}
    )


def without_first(controls):
    return controls[1:]


@pytest.mark.parametrize("name", ["classic", "m" * 100])
def test_a_guest_edits_a_copy_that_stays_its_own(user, name):
    store(user, profile("m" * 100, 9))
    user.run("profile", "use", name, check=True)
    rig = Rig(user)
    guest, other = (Browser(user, rig.host).pair() for _ in range(2))
    original = other.call("device.get").json
    copy = save(guest, without_first).json["name"]
    rig.host.wait_for_log(f"was edited as .*, as device {guest.id} asked")
    assert copy == name[:91] + " copy"

    rig.host.stop()
    guest.host = other.host = Rig(user).host
    again = save(guest, without_first).json
    assert (again["name"], again["controls"]) == (copy, original["profile"]["controls"][2:])
    assert (other.call("device.get").json, active(user)) == (original, [name])

    # Once someone else plays with it, it is no longer the guest's alone.
    shared = other.call("profile.choose", {"name": copy}).json
    assert save(guest, without_first).json["name"] != copy
    assert guest.call("profile.delete", {"name": copy}).status == 403
    assert other.call("profile.get").json == shared
    user.run("devices", "revoke", other.id, check=True)
    assert guest.call("profile.delete", {"name": copy}).status == 200


def test_an_edit_under_the_profile_option_is_not_the_saved_default(user):
    rig = Rig(user, "--profile", "wii")
    assert save(Browser(user, rig.host).pair("admin"), without_first).status == 200
    assert active(user) == ["wii copy"]
    rig.host.stop()
    assert active(user) == ["classic"]


def test_control_still_manages_harmless_profiles_and_the_log_says_who_did(user):
    store(user, profile("unused"))
    host = Rig(user).host
    guest = Browser(user, host).pair(name="Blue")
    for command, arguments, deed in [
        ("profile.import", {"profile": profile()}, "'mine' was added"),
        ("profile.use", {"name": "mine"}, "'mine' was made the host's"),
        ("profile.import", {"profile": profile(count=2)}, "'mine' was replaced"),
        ("profile.choose", {"name": "wii"}, "'wii' was chosen for device 1"),
        ("profile.delete", {"name": "unused"}, "'unused' was deleted"),
    ]:
        assert guest.call(command, arguments).status == 200
        host.wait_for_log(f"{deed}, as device 1 asked")
    guest.call("device.set", {"mode": "off"})
    host.wait_for_log(r"'Blue' \(device 1\) set its mode off")
    user.run("profile", "use", "mine", check=True)
    host.wait_for_log("'mine' was made the host's, as the command line asked")
    assert guest.call("profile.delete", {"name": "mine"}).status == 403


def test_a_guests_editor_neither_loses_nor_forges_arguments(user):
    store(user, profile(controls=[control(0), DOOR]))
    guest = Browser(user, Rig(user, "--profile", "mine").host).pair()
    seen = guest.call("profile.get").json
    assert "arguments" not in seen["controls"][1]
    assert seen["revision"] != zlib.crc32(user.run("profile", "export", "mine").stdout.strip().encode())
    for forged in (
        {"arguments": {"name": "gate"}},
        {"label": "Fire"},
        {"action": "command:pair"},
        {"id": "A"},
    ):
        assert save(guest, lambda controls, forged=forged: [controls[1] | forged]).status == 403
    seen = save(guest, lambda controls: [controls[1] | {"x": 0}]).json
    assert "gate" not in json.dumps(seen)
    assert exported(user, "mine copy")["controls"] == [DOOR | {"x": 0, "y": 0}]

    user.run("devices", "grant", guest.id, "admin", check=True)
    assert guest.call("profile.import", {"profile": seen}).status == 400
    assert save(guest, lambda controls: [controls[0] | {"x": 1}], seen).status == 200
    assert exported(user, "mine copy")["controls"] == [DOOR | {"x": 1, "y": 0}]


def test_calibration_is_the_devices_and_its_sensitivity_scales_it(user):
    made = profile(motion={"mode": "pointer", "pointerWidth": 80, "pointerHeight": 80})
    store(user, made | {"controls": [control(0, id="A", action="BTN_LEFT")]})
    rig = Rig(user, "--profile", "mine")

    def place(phone, yaw):
        """Where a turn from the centre puts the pointer, from 0 to 1."""
        phone.leave()
        phone.join().sense(1, attitude())
        phone.sense(2, attitude(yaw=-yaw))
        return pytest.approx(rig.status()["cursor"]["x"], abs=0.002)

    with Party(user, rig.host) as party:
        player, other = party.join(), party.join()
        seen = other.browser.call("device.get").json
        other.press("A")
        for corner, yaw, pitch in (("topLeft", 20, 10), ("bottomRight", -20, -10)):
            player.sense(1, attitude(yaw=yaw, pitch=pitch))
            assert player.browser.call("pointer.calibrate", {"corner": corner}).status == 200
        rig.host.wait_for_log(r"\(device 1\) calibrated its pointer to 40.0° by 20.0°")
        assert (rig.events.edges, other.browser.call("device.get").json) == ([(KEYS["A"], 1)], seen)
        other.leave()
        assert place(player, 10) == 0.75

    rig.host.stop()
    rig = Rig(user, "--profile", "mine")
    player.browser.host = other.browser.host = rig.host
    assert place(player, 10) == 0.75
    # A quarter of the gain at 0.5.
    player.browser.call("device.set", {"sensitivity": 0})
    assert place(player, 10) == 0.5625
    player.browser.call("pointer.reset")
    assert place(player, 20) == 0.5625
    player.leave()
    assert place(other, 10) == 0.625
