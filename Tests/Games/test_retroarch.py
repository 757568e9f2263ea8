"""RetroArch on a real kernel, played from Chromium. `make test-games` runs it.

The host and RetroArch run in a guest. The cartridge saves each change of the Game Boy's buttons.
"""

import glob
import os
import socket

import pytest

from browser import LANDSCAPE, Phone, chromium, scan_terminal
from programs import ROOT, TILTWIRE, Program, wait_for

BOOT_TIME = 280
GUEST = """
/lib/systemd/systemd-udevd --daemon 2>/dev/null
XDG_DATA_HOME=/run/data "$0" host --output uinput --bind 10.0.2.15 --web-port "$1" \
    --no-discovery --profile "$2" 2>log &
until grep -qs "Tiltwire Gamepad 1" /proc/bus/input/devices; do kill -0 $! || exit 1; sleep 0.2; done
sleep 1
udevadm settle
cat /proc/bus/input/devices >devices
HOME=/run retroarch --verbose --config settings --libretro "$3" buttons.gb >game.log 2>&1 &
until [ -e finished ]; do sleep 0.5; done
"""
# The numbers are SDL's, for any gamepad that it knows. RetroArch names its buttons as Nintendo does.
SETTINGS = {
    **{"video_driver": "null", "audio_driver": "null", "input_driver": "null", "menu_driver": "null"},
    **{"input_joypad_driver": "sdl2", "input_autodetect_enable": "false", "pause_nonactive": "false"},
    **{
        "autosave_interval": 1,
        "savefile_directory": ".",
        "config_save_on_exit": "false",
        "vrr_runloop_enable": "true",
    },
    **{
        "input_player1_b_btn": 0,
        "input_player1_a_btn": 1,
        "input_player1_start_btn": 6,
        "input_player1_up_btn": 11,
    },
    **{"input_player1_right_axis": "+0"},
}
A, B, START, RIGHT, UP = 0x01, 0x02, 0x08, 0x10, 0x40
PROGRAM = [
    "3E 0A EA 00 00",  # Enable the saved memory.
    "21 00 A0 36 00 23 0E 00",  # HL is where to write, after a 0 that shows the start. C is the last state.
    "3E 20 E0 00 F0 00 F0 00 E6 0F CB 37 47",  # Read the d-pad into the high half of B.
    "3E 10 E0 00 F0 00 F0 00 E6 0F B0 2F",  # Add the buttons, and make a press 1.
    "B9 28 E4",  # Read again if nothing has changed.
    "4F 22 18 E0",  # Otherwise note it first.
]


def cartridge():
    image = bytearray(0x8000)
    image[0x100:0x104] = bytes.fromhex("00 C3 50 01")
    image[0x147:0x14A] = bytes.fromhex("03 00 02")  # A bank controller, with 8 KiB and a battery.
    image[0x14D] = (-sum(image[0x134:0x14D]) - 25) % 256
    code = bytes.fromhex(" ".join(PROGRAM))
    image[0x150 : 0x150 + len(code)] = code
    return image


@pytest.mark.parametrize(("profile", "product"), [("dualsense", "0ce6"), ("gamepad", "028e")])
def test_a_cartridge_gets_the_phones_presses_in_order(tmp_path, profile, product):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "buttons.gb").write_bytes(cartridge())
    (tmp_path / "settings").write_text("".join(f'{name} = "{value}"\n' for name, value in SETTINGS.items()))
    (core,) = glob.glob("/usr/lib/*/libretro/gambatte_libretro.so")

    def read(name):
        return (tmp_path / name).read_bytes() if (tmp_path / name).exists() else b""

    def expect_states(states):
        wait_for(
            lambda: list(read("buttons.srm").rstrip(b"\xff")) == states,
            lambda: f"{states} in {read('buttons.srm')[:20]}. RetroArch said:\n{read('game.log').decode()}",
            BOOT_TIME if states == [0] else 60,
        )

    command = [ROOT / "Tests/Support/in-vm", "bash", "-c", GUEST, TILTWIRE, port, profile, core]
    guest = Program(command, os.environ | {"IN_VM_PORT": str(port), "IN_VM_TIMEOUT": "600"}, cwd=tmp_path)
    try:
        wait_for(lambda: b"Ready" in read("log") or guest.process.poll() is not None, "the guest", BOOT_TIME)
        assert guest.process.poll() is None, guest.output + guest.log
        with chromium() as browser:
            phone = Phone(browser, LANDSCAPE, channel=False)
            phone.open(scan_terminal(read("log").decode()).replace("10.0.2.15", "127.0.0.1")).start()
            states = [0]
            expect_states(states)
            for control, button in [("A", B), ("B", A), ("N", START), ("F", UP), ("left", RIGHT)]:
                phone.touch(phone.control(control), 1)
                if control == "left":
                    phone.slide(1, 90, 0)
                expect_states(states := [*states, button])
                phone.lift(1)
                expect_states(states := [*states, 0])
            assert phone.errors == []
    finally:
        (tmp_path / "finished").touch()
        guest.wait()
    assert f"Product={product}" in read("devices").decode()
