"""Which layout is used. The desktops' programs are scripts here, and Tests/Kernel asks a real X server."""

import json
import os

import pytest

from programs import host_arguments, wait_for

GNOME = {"XDG_CURRENT_DESKTOP": "ubuntu:GNOME", "WAYLAND_DISPLAY": "test"}


@pytest.fixture
def programs(user, tmp_path):
    """Makes scripts, which are all that the PATH has."""
    folder = tmp_path / "bin"
    folder.mkdir()
    user.env["PATH"] = str(folder)

    def write(name, body):
        (folder / "new").write_text(f"#!/bin/sh\n{body}\n")
        (folder / "new").chmod(0o755)
        (folder / "new").replace(folder / name)

    return write


def gsettings(sources, recent="@a(ss) []"):
    return f'case $3 in sources) echo "{sources}";; mru-sources) echo "{recent}";; *) echo "@as []";; esac'


def found(user, *words, **env):
    answer = json.loads(user.run("keymap", *words, "--json", env=env).stdout)
    return answer["layout"], answer["source"]


def test_a_name_beats_the_environment(user):
    env = {"XKB_DEFAULT_LAYOUT": "fr,us", "XKB_DEFAULT_VARIANT": "bepo,"}
    assert found(user, **env) == ("French (BEPO)", "XKB_DEFAULT_LAYOUT")
    assert found(user, "de", **env)[0] == "German"
    assert found(user, "de(nodeadkeys)")[0] == "German (no dead keys)"
    listing = user.run("keymap", "de").stdout
    assert listing.startswith("German, from the name given.") and "ß" in listing


@pytest.mark.parametrize(
    ("sources", "recent", "layout"),
    [
        ("[('xkb', 'de+nodeadkeys')]", "@a(ss) []", "German (no dead keys)"),
        ("[('xkb', 'de'), ('xkb', 'fr')]", "[('xkb', 'fr'), ('xkb', 'de')]", "French"),
        ("[('xkb', 'de')]", "[('xkb', 'fr')]", "German"),
        ("[('ibus', 'anthy')]", "@a(ss) []", "English (US)"),
    ],
)
def test_gnomes_active_layout(user, programs, sources, recent, layout):
    programs("gsettings", gsettings(sources, recent))
    assert found(user, **GNOME)[0] == layout


def test_a_service_asks_systemd_for_the_session(user, programs, tmp_path):
    programs("systemctl", "echo XKB_DEFAULT_LAYOUT=fr")
    service = {"SYSTEMD_EXEC_PID": str(os.getpid()), "XDG_RUNTIME_DIR": str(tmp_path)}
    assert (found(user)[0], found(user, **service)[0]) == ("English (US)", "French")


def test_a_switch_of_layout_is_followed(desk, programs):
    programs("gsettings", gsettings("[('xkb', 'de')]"))
    assert desk.start(env=GNOME).call(text="")["layout"] == "German"
    programs("gsettings", gsettings("[('xkb', 'fr')]"))
    wait_for(lambda: desk.call(text="")["layout"] == "French")


def test_a_wrong_name_stops_the_host_before_it_makes_anything(user):
    result = user.run("host", *host_arguments("--keymap", "klingon"))
    assert (result.returncode, "no keyboard layout 'klingon'" in result.stderr) == (2, True)
    assert not user.data.exists()


def test_without_the_layouts_only_text_is_refused(desk, tmp_path):
    desk.start(env={"XKB_CONFIG_ROOT": str(tmp_path / "none")})
    error = desk.call(text="a")["error"]
    assert (error["code"], "xkb-data" in error["message"]) == ("unsupported", True)
    assert desk.call(keys="KEY_ESC") == {"untypable": []}
    assert desk.text() == "<Escape>"
