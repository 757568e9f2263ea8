"""Runs a program on a pseudo-terminal of its own, and reads the screen that it draws."""

import contextlib
import fcntl
import os
import re
import select
import struct
import termios

from programs import wait_for

OTHER_SCREEN, MAIN_SCREEN = "\x1b[?1049h", "\x1b[?1049l"
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
ESCAPE = "\x1b"


class Terminal:
    def __init__(self):
        self._master, self._slave = os.openpty()
        self._written = b""
        self._original = self.settings
        self.resize(24, 80)

    @property
    def streams(self):
        """What makes it a new process's controlling terminal, behind the prefix `setsid --ctty`."""
        return dict.fromkeys(("stdin", "stdout", "stderr"), self._slave)

    @property
    def settings(self):
        return termios.tcgetattr(self._slave), fcntl.fcntl(self._slave, fcntl.F_GETFL)

    @property
    def written(self):
        while select.select([self._master], [], [], 0)[0]:
            self._written += os.read(self._master, 1 << 16)
        return self._written.decode(errors="replace")

    @property
    def screen(self):
        """The last whole picture, without its colours."""
        pictures = re.findall(r"\x1b\[H((?:(?!\x1b\[H).)*?)\x1b\[J", self.written[-20000:], re.DOTALL)
        return re.sub(r"\x1b\[(\d*m|K)|\r", "", pictures[-1]) if pictures else ""

    @property
    def afterwards(self):
        """What was printed since the program left its screen."""
        return self.written.rpartition(MAIN_SCREEN)[2]

    @property
    def is_restored(self):
        text = self.written
        modes_ended = all(
            0 <= text.rfind(start) < text.rfind(end)
            for start, end in ((OTHER_SCREEN, MAIN_SCREEN), (HIDE_CURSOR, SHOW_CURSOR))
        )
        return modes_ended and self.settings == self._original

    def resize(self, rows, columns):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def stall(self):
        termios.tcflow(self._slave, termios.TCOOFF)

    def type(self, keys):
        os.write(self._master, keys.encode())

    def expect(self, pattern):
        return wait_for(lambda: re.search(pattern, self.screen), lambda: f"{pattern!r} in:\n{self.screen}")

    def close(self):
        for descriptor in (self._master, self._slave):
            with contextlib.suppress(OSError):
                os.close(descriptor)
        self._master = self._slave = -1
