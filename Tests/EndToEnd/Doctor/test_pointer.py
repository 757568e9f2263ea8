"""The advice on acceleration fits the desktop, and is the guide's. Tests/Kernel runs Xorg's command."""

import json

import pytest

from programs import ROOT, TILTWIRE

WAYLAND, X = {"WAYLAND_DISPLAY": "test"}, {"DISPLAY": ":999"}


def notes(desk, env):
    findings = json.loads(desk.run(TILTWIRE, "doctor", "--json", env=env).stdout)["findings"]
    return [finding for finding in findings if finding["check"] == "pointer"]


@pytest.mark.parametrize(
    ("env", "program"),
    [
        (X | {"XDG_CURRENT_DESKTOP": "ubuntu:GNOME"}, "gsettings"),
        (WAYLAND | X | {"XDG_CURRENT_DESKTOP": "KDE"}, "busctl"),
        (X | {"XDG_CURRENT_DESKTOP": "KDE"}, "xinput"),
        (WAYLAND | {"SWAYSOCK": "test"}, "swaymsg"),
    ],
)
def test_each_desktop_gets_the_guides_command(desk, env, program):
    [note] = notes(desk, env)
    [command] = note["commands"]
    assert (note["status"], command.split()[0]) == ("note", program)
    assert command in (ROOT / "docs/guide/desktop.md").read_text()


def test_gamescope_and_a_machine_without_a_session(desk):
    assert "Gyro" in notes(desk, X | {"XDG_CURRENT_DESKTOP": "gamescope"})[0]["fix"]
    assert notes(desk, {}) == []
