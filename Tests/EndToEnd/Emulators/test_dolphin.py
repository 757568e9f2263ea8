"""`tiltwire emulator setup dolphin`, and whether what it writes fits the built-in profiles."""

import configparser

import pytest

from dsu import Emulator, start_serving
from phones import Party

# Controls whose labels are not Dolphin's names for the Wii Remote's buttons.
MEANINGS = {
    **{"←": "D-Pad/Left", "→": "D-Pad/Right", "↑": "D-Pad/Up", "↓": "D-Pad/Down"},
    **{"Minus": "Buttons/-", "Plus": "Buttons/+", "Centre": "IMUIR/Recenter"},
    **{"C": "Nunchuk/Buttons/C", "Z": "Nunchuk/Buttons/Z", "Shake": "Nunchuk/Shake/Z"},
}
FLATPAK = ".var/app/org.DolphinEmu.dolphin-emu"


@pytest.fixture(autouse=True)
def home(user, tmp_path):
    user.env |= {"HOME": str(tmp_path), "XDG_CONFIG_HOME": "", "DOLPHIN_EMU_USERPATH": ""}
    return tmp_path


def read(path, section):
    parser = configparser.ConfigParser()
    parser.optionxform = str
    parser.read(path)
    return dict(parser[section])


@pytest.mark.parametrize(("profile", "suffix", "count"), [("wii", "", 12), ("nunchuk", " with Nunchuk", 15)])
def test_each_control_does_in_dolphin_what_its_label_says(user, home, profile, suffix, count):
    user.json("emulator", "setup", "dolphin")
    written = read(home / f".config/dolphin-emu/Profiles/Wiimote/Tiltwire 1{suffix}.ini", "Profile")
    bound = {value.strip("`"): key for key, value in written.items()}
    host = start_serving(user, "--profile", profile)
    with Party(user, host) as party:
        phone, emulator = party.join(), Emulator(host.dsu_port).subscribe()
        buttons = [
            each for each in phone.browser.call("profile.get").json["controls"] if each["kind"] == "button"
        ]
        assert len(buttons) == count
        for control in buttons:
            phone.send((control["id"], True), (control["id"], False))
            (name,) = emulator.pad(lambda pad: pad.pressed).pressed
            assert bound[name] == MEANINGS.get(control["label"], f"Buttons/{control['label']}")
            emulator.pad(lambda pad: pad.is_neutral)
        if suffix:
            phone.push(stick=(-32767, -32767))
            assert emulator.pad(lambda pad: not pad.is_neutral).sticks[:2] == (0, 255)
            assert (bound["Left X-"], bound["Left Y+"]) == ("Nunchuk/Stick/Left", "Nunchuk/Stick/Up")


def test_it_writes_for_four_players_and_never_over_a_file(user, home):
    folder = home / ".config/dolphin-emu"
    first = user.json("emulator", "setup", "Dolphin", "--dsu-port", "1234")
    assert [file["outcome"] for file in first["files"]] == ["written"] * 9 and first["knowsHost"]
    assert read(folder / "DSUClient.ini", "Server") == {
        "Enabled": "True",
        "Entries": "Tiltwire:127.0.0.1:1234;",
    }
    fourth = read(folder / "Profiles/Wiimote/Tiltwire 4.ini", "Profile")
    assert (fourth["Device"], fourth["Rumble/Motor"]) == (
        "DSUClient/3/Tiltwire",
        "`evdev/0/Tiltwire Gamepad 4:Strong`",
    )

    (folder / "Profiles/Wiimote/Tiltwire 1.ini").write_text("mine")
    before = {path: path.read_bytes() for path in folder.rglob("*.ini")}
    again = user.run("emulator", "setup", "dolphin")
    assert (again.returncode, again.stdout.count("kept yours"), again.stdout.count("unchanged")) == (0, 2, 7)
    assert "add the server 'Tiltwire', 127.0.0.1, port 26760" in again.stdout
    assert {path: path.read_bytes() for path in folder.rglob("*.ini")} == before


@pytest.mark.parametrize(
    ("present", "chosen"),
    [
        ([".dolphin-emu", ".config/dolphin-emu"], ".dolphin-emu/Config"),
        ([FLATPAK], f"{FLATPAK}/config/dolphin-emu"),
        ([FLATPAK, ".config/dolphin-emu"], ".config/dolphin-emu"),
    ],
)
def test_it_finds_the_folder_that_dolphin_uses(user, home, present, chosen):
    for folder in present:
        (home / folder).mkdir(parents=True)
    user.json("emulator", "setup", "dolphin")
    assert list(home.rglob("DSUClient.ini")) == [home / chosen / "DSUClient.ini"]


def test_refusals_name_the_cause(user, home):
    (home / "file").touch()
    for words, status, cause in [
        (["cemu"], 2, "not 'cemu'"),
        (["dolphin", "--folder", home / "file"], 1, "Not a directory"),
    ]:
        result = user.run("emulator", "setup", *words)
        assert result.returncode == status and cause in result.stderr
