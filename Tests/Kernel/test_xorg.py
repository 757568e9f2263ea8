"""A real X server with libinput, and a real xterm. Starting them is slow, so one test does it all."""

import json
import struct
import subprocess
import time
from pathlib import Path

import pytest
from Xlib import X
from Xlib.display import Display

import frames
from nodes import find_node
from programs import Program, wait_for
from web import Browser, Player

CENTRE = (512, 384)
# Seconds between a slow hand's frames. No result depends on it.
PACE = 0.03
RECORDS, GESTURES = 32, 3
# The server takes no other device, and keeps these from the desktop of whoever runs the tests.
CONFIGURATION = """
Section "ServerFlags"
    Option "AutoAddDevices" "false"
    Option "AutoAddGPU" "false"
EndSection
Section "Module"
    Disable "glx"
EndSection
Section "Device"
    Identifier "card"
    Driver "dummy"
EndSection
Section "Screen"
    Identifier "screen"
    Device "card"
    SubSection "Display"
        Virtual 1024 768
    EndSubSection
EndSection
Section "ServerLayout"
    Identifier "layout"
    Screen "screen"
    InputDevice "Tiltwire Keyboard" "CoreKeyboard"
    InputDevice "Tiltwire Mouse" "CorePointer"
    InputDevice "Tiltwire Pointer" "SendCoreEvents"
EndSection
"""
DEVICE = """
Section "InputDevice"
    Identifier "{name}"
    Driver "libinput"
    Option "Device" "{node}"
    Option "GrabDevice" "true"
    Option "XkbLayout" "de"
EndSection
"""


class Desktop:
    def __init__(self, user, folder, started):
        self.user, self.file = user, folder / "typed"
        number = next(n for n in range(90, 200) if not Path(f"/tmp/.X{n}-lock").exists())
        user.env |= {"DISPLAY": f":{number}", "LC_ALL": "C.UTF-8"}
        self.phone = Browser(user, user.start_host("--output", "uinput", "--profile", "desktop")).pair()

        names = [f"Tiltwire {kind}" for kind in ("Keyboard", "Mouse", "Pointer")]
        devices = [
            DEVICE.format(name=name, node=wait_for(lambda name=name: find_node(name))) for name in names
        ]
        (folder / "xorg.conf").write_text(CONFIGURATION + "".join(devices))
        subprocess.run(["udevadm", "settle"], check=True)
        options = ["-config", folder / "xorg.conf", "-logfile", folder / "xorg.log", "-nolisten", "tcp"]
        options += ["-sharevts", "-novtswitch", "-noreset", "-displayfd", "1"]
        started.append(server := Program(["/usr/lib/xorg/Xorg", f":{number}", *options], user.env))
        wait_for(lambda: server.output or server.process.poll() is not None, timeout=180)
        assert server.output, server.log
        self.display = Display(f":{number}")
        self.root = self.display.screen().root
        # An emulated processor can stall between a press and its release.
        self.display.change_keyboard_control(auto_repeat_mode=X.AutoRepeatModeOff)

        shell = ["sh", "-c", f"stty raw -echo; exec cat >{self.file}"]
        started.append(xterm := Program(["xterm", "-geometry", "200x70+0+0", "-e", *shell], user.env))
        wait_for(
            lambda: self.file.exists() and self.root.query_pointer().child, lambda: xterm.log, timeout=180
        )

    @property
    def cursor(self):
        pointer = self.root.query_pointer()
        return pointer.root_x, pointer.root_y

    def type(self, expected, **arguments):
        before = self.file.read_bytes()
        assert self.phone.call("input.type", arguments).json == {"layout": "German", "untypable": []}
        wanted = before + expected.encode()
        wait_for(lambda: self.file.read_bytes() == wanted, lambda: f"{self.file.read_bytes()} to be {wanted}")

    def go_out_slowly_and_back_quickly(self):
        player = Player(self.phone.socket().exchange)

        def point(degrees):
            player.send(quaternion=frames.attitude(yaw=-degrees), microseconds=time.monotonic_ns() // 1000)
            return self.cursor

        point(0)
        for step in range(1, 41):
            time.sleep(PACE)
            point(step / 5)
        wait_for(lambda: point(8)[0] > CENTRE[0] + 100, lambda: f"the cursor {self.cursor} to move")
        for degrees in (6, 4, 2):
            point(degrees)
        wait_for(
            lambda: point(0) == pytest.approx(CENTRE, abs=2), lambda: f"the cursor {self.cursor} to return"
        )
        player.exchange(player.frame(goodbye=True))

    def swipe_out_slowly_and_back_quickly(self):
        profile = self.phone.call("device.get").json["profile"]
        pad = [control["action"] for control in profile["controls"]].index("touchpad")
        player = Player(self.phone.socket().exchange)

        def swipe(counts):
            parts = {"revision": profile["revision"], "axes": {pad: (counts, 0)}}
            player.send(quaternion=frames.attitude(), microseconds=time.monotonic_ns() // 1000, **parts)
            return self.cursor

        for counts in range(0, 301, 10):
            time.sleep(PACE)
            swipe(counts)
        wait_for(lambda: swipe(300)[0] > CENTRE[0] + 100, lambda: f"the cursor {self.cursor} to move")
        wait_for(
            lambda: swipe(0) == pytest.approx(CENTRE, abs=2), lambda: f"the cursor {self.cursor} to return"
        )
        player.exchange(player.frame(goodbye=True))

    def scroll_and_right_click(self, up):
        self.root.grab_pointer(False, X.ButtonPressMask, X.GrabModeAsync, X.GrabModeAsync, X.NONE, X.NONE, 0)
        player, pressed = Player(self.phone.socket().exchange), []

        def ends_with_a_right_click():
            frame = bytearray(player.frame() + struct.pack("<BBhhbBB", GESTURES, 7, 0, up, 0, 1, 0))
            frame[2] |= RECORDS
            player.exchange(bytes(frame))
            pressed.extend(self.display.next_event() for _ in range(self.display.pending_events()))
            return any(event.type == X.ButtonPress and event.detail == 3 for event in pressed)

        wait_for(ends_with_a_right_click)
        return [event.detail for event in pressed if event.type == X.ButtonPress]


@pytest.fixture
def desktop(user, tmp_path):
    started = []
    try:
        yield Desktop(user, tmp_path, started)
    finally:
        for program in reversed(started):
            program.stop()


def test_typing_pointing_and_scrolling_on_xorg(desktop):
    # Each part fits into what the kernel keeps for a slow reader.
    for part in ("Grüße, Zoë", " y@€ <|>", "é^ Ô~"):
        desktop.type(part, text=part)
    desktop.type("\x1a", keys="KEY_LEFTCTRL+char:z")

    desktop.go_out_slowly_and_back_quickly()
    desktop.swipe_out_slowly_and_back_quickly()

    # Aim mode needs the doctor's command for that.
    findings = json.loads(desktop.user.run("doctor", "--json", "--no-discovery").stdout)["findings"]
    [command] = next(finding["commands"] for finding in findings if finding["check"] == "pointer")
    subprocess.run(command, shell=True, env=desktop.user.env, check=True)
    assert desktop.phone.call("device.set", {"mode": "aim"}).status == 200
    desktop.go_out_slowly_and_back_quickly()

    # X numbers the wheel's upward notch 4, and the right button 3.
    assert desktop.scroll_and_right_click(up=240) == [4, 4, 3]

    desktop.phone.call("input.type", {"keys": "KEY_CAPSLOCK"})
    keymap = wait_for(lambda: (read := desktop.user.json("keymap"))["text"]["A"] == [[30]] and read)
    assert (keymap["source"], keymap["keys"]["a"]) == ("the X server", [30])
