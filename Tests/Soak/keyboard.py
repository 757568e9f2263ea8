"""Follows the keys in the host's output, through a small pipe. It keeps totals, not events."""

import collections
import fcntl
import os
import select
import threading
import time

from events import EV_KEY, RECORD


class Keyboard:
    def __init__(self, path):
        os.mkfifo(path)
        self.path = path
        self.presses = collections.Counter()
        self.held = set()
        self.events = 0
        self._pipe = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, 8192)
        self._partial = b""
        self._reading = threading.Lock()
        threading.Thread(target=self._follow, daemon=True).start()

    def stall(self, seconds):
        """Stops reading, so that the pipe fills and the host has to keep a backlog."""
        with self._reading:
            time.sleep(seconds)

    def _follow(self):
        while select.select([self._pipe], [], []):
            with self._reading:
                self._partial += os.read(self._pipe, 1 << 16)
            whole = len(self._partial) - len(self._partial) % RECORD.size
            for _, _, kind, code, value in RECORD.iter_unpack(self._partial[:whole]):
                if kind == EV_KEY:
                    (self.held.add if value else self.held.discard)(code)
                    self.presses[code] += value
            self.events += whole // RECORD.size
            self._partial = self._partial[whole:]
            time.sleep(0.02)
