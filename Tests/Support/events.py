"""Reads the input events that a host writes, from a file, a FIFO or an event node."""

import os
import struct

from programs import wait_for

RECORD = struct.Struct("llHHi")
EV_SYN, EV_KEY, EV_REL, EV_ABS = range(4)
X, Y = 0, 1
BTN_LEFT, BTN_RIGHT = 0x110, 0x111
# The evdev codes that the classic buttons send.
KEYS = dict(
    zip(
        "ABCDEFGHIJKLMNOP",
        [BTN_LEFT, BTN_RIGHT, 105, 106, 108, 103, 23, 36, 30, 48, 46, 32, 18, 33, 34, 35],
        strict=True,
    )
)


class Events:
    """Everything read so far, as (type, code, value). Each property reads what is new first."""

    def __init__(self, path):
        self.path = path
        self.descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_CREAT)
        self._partial = b""
        self._events = []

    def read(self):
        try:
            while chunk := os.read(self.descriptor, RECORD.size * 4096):
                self._partial += chunk
        except OSError:
            pass  # Nothing more for now, or the device is gone.
        whole = len(self._partial) - len(self._partial) % RECORD.size
        self._events += [record[2:] for record in RECORD.iter_unpack(self._partial[:whole])]
        self._partial = self._partial[whole:]

    @property
    def all(self):
        self.read()
        return list(self._events)

    @property
    def reports(self):
        reports = [[]]
        for event in self.all:
            if event[0] == EV_SYN:
                reports.append([])
            else:
                reports[-1].append(event)
        return reports[:-1]

    @property
    def edges(self):
        return [(code, value) for kind, code, value in self.all if kind == EV_KEY]

    @property
    def held(self):
        return {code for code, value in dict(self.edges).items() if value}

    @property
    def travel(self):
        events = self.all
        return tuple(sum(event[2] for event in events if event[:2] == (EV_REL, axis)) for axis in (X, Y))

    @property
    def position(self):
        axes = {code: value for kind, code, value in self.all if kind == EV_ABS}
        return axes.get(X), axes.get(Y)

    def clear(self):
        self._events = self.all[:0]

    def expect(self, what, expected):
        """Waits until the property named `what` equals `expected`."""
        wait_for(
            lambda: getattr(self, what) == expected, lambda: f"{what} {getattr(self, what)} to be {expected}"
        )

    def close(self):
        os.close(self.descriptor)


def tap(letter):
    return [(KEYS[letter], 1), (KEYS[letter], 0)]
