"""Crispy Doom on a display of its own, which gets the host's events through XTEST and records a demo."""

import contextlib
import os
import signal
import struct
from typing import NamedTuple

from Xlib import X, display
from Xlib.ext import xtest

from events import BTN_LEFT, BTN_RIGHT, EV_KEY, EV_REL, Y
from programs import Program, wait_for

WIDTH, HEIGHT = 320, 200
KEY_Q = 16
X_BUTTONS = {BTN_LEFT: 1, BTN_RIGHT: 3}
SETTINGS = f"""mouse_acceleration 1.0
fullscreen 0
window_width {WIDTH}
window_height {HEIGHT}
aspect_ratio_correct 0
force_software_renderer 1
smooth_pixel_scaling 0
crispy_hires 0
crispy_widescreen 0
crispy_uncapped 0
crispy_vsync 0
"""


class Tic(NamedTuple):
    forward: int
    side: int
    turn: int  # Leftward, in 65536ths of a circle.
    buttons: int


class Doom:
    """`stack` is an ExitStack, which ends the programs."""

    def __init__(self, stack, events, folder, *options):
        self.events, self.folder, self.passed = events, folder, len(events.all)
        size = f"{WIDTH}x{HEIGHT}x24"
        server = Program(["Xvfb", "-displayfd", 1, "-screen", 0, size, "-nolisten", "tcp"], os.environ)
        stack.callback(server.stop)
        name = ":" + wait_for(lambda: server.output, lambda: server.log).strip()
        self.display = stack.enter_context(contextlib.closing(display.Display(name)))
        (folder / "settings").write_text(SETTINGS)
        command = ["/usr/games/crispy-doom", "-iwad", "/usr/share/games/doom/freedoom1.wad", "-warp", 1, 1]
        command += ["-extraconfig", "settings", "-nosound", "-nogui", "-longtics", "-record", "run", *options]
        self.game = Program(command, {"DISPLAY": name, "HOME": str(folder)}, cwd=folder)
        stack.callback(self.game.stop, signal.SIGKILL)
        # The level melts in from the top, and the game takes no input before that is over.
        wait_for(self.shows_status_bar, lambda: self.game.output + self.game.log)
        self.go_on()

    def picture(self):
        return self.display.screen().root.get_image(0, 0, WIDTH, HEIGHT, X.ZPixmap, 0xFFFFFF).data

    def shows_status_bar(self):
        return self.picture()[-4 * WIDTH :: 4].count(0) < 3

    def pass_events(self):
        events = self.events.all
        for kind, code, value in events[self.passed :]:
            if kind == EV_REL and code <= Y:
                x, y = (0, value) if code == Y else (value, 0)
                xtest.fake_input(self.display, X.MotionNotify, detail=True, x=x, y=y)
            elif kind == EV_KEY and code in X_BUTTONS:
                xtest.fake_input(self.display, X.ButtonPress if value else X.ButtonRelease, X_BUTTONS[code])
            elif kind == EV_KEY:
                xtest.fake_input(self.display, X.KeyPress if value else X.KeyRelease, code + 8)
        self.passed = len(events)
        self.display.sync()

    def go_on(self):
        """Returns once the game has played with what the host wrote. Its picture is never still for long."""
        self.pass_events()
        for _ in range(3):
            before = self.picture()
            wait_for(lambda before=before: self.picture() != before, "the game to go on")

    def demo(self):
        """Ends the game, and returns what it recorded."""
        xtest.fake_input(self.display, X.KeyPress, KEY_Q + 8)
        self.display.sync()
        self.game.wait()
        return [
            Tic(*tic) for tic in struct.iter_unpack("<bbhB", (self.folder / "run.lmp").read_bytes()[13:-1])
        ]
