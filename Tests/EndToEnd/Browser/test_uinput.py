"""From Chromium to a real kernel's event nodes.

Only the host runs in the guest: on an emulated processor Chromium needs minutes to open a page.
"""

import os
import socket

from browser import Phone, scan_terminal
from events import KEYS, Events, tap
from programs import ROOT, TILTWIRE, Program, wait_for

BOOT_TIME = 280
GUEST = """
XDG_DATA_HOME=/run/data "$0" host --output uinput --bind 10.0.2.15 --web-port "$1" --no-discovery \
    --profile classic 2>log &
until grep -qs Ready log; do kill -0 $! || exit 1; sleep 0.2; done
for kind in Mouse Keyboard; do
    device=$(dirname "$(grep -lx "Tiltwire $kind" /sys/class/input/event*/device/name)")
    exec 4<"/dev/input/$(basename "$(dirname "$device")")"
    cat <&4 >>"$kind" &
done
touch reading
until [ -e finished ]; do sleep 0.5; done
"""


def test_a_phone_presses_and_aims_through_uinput(browser, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    mouse, keyboard = Events(tmp_path / "Mouse"), Events(tmp_path / "Keyboard")
    command = [ROOT / "Tests/Support/in-vm", "bash", "-c", GUEST, TILTWIRE, port]
    guest = Program(command, os.environ | {"IN_VM_PORT": str(port)}, cwd=tmp_path)
    phone = Phone(browser)
    try:
        wait_for(
            lambda: (tmp_path / "reading").exists() or guest.process.poll() is not None,
            "the guest",
            BOOT_TIME,
        )
        assert guest.process.poll() is None, guest.output + guest.log
        link = wait_for(lambda: "Code" in (log := (tmp_path / "log").read_text()) and scan_terminal(log))
        phone.open(link.replace("10.0.2.15", "127.0.0.1")).start()

        phone.press("F")
        keyboard.expect("held", {KEYS["F"]})
        phone.turn(yaw=-9, pitch=9)
        mouse.expect("travel", (314, -314))
        phone.tap("A")
        mouse.expect("edges", tap("A"))
        phone.page.close()
        keyboard.expect("held", set())
    finally:
        phone.context.close()
        (tmp_path / "finished").touch()
        guest.wait()
