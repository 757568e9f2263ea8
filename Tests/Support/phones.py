"""Paired players who hold buttons, sticks and an attitude for as long as a test wants, as the page does."""

import math
import os
import struct
import threading
from typing import NamedTuple

from programs import wait_for
from web import Browser

LIVE = 0


class Acknowledgement(NamedTuple):
    status: int
    gamepad: int
    session: int
    rumble: tuple


def attitude(roll=0.0, pitch=0.0, yaw=0.0):
    """The quaternion of Rz(yaw) Rx(pitch) Ry(roll), from degrees."""
    halves = [math.radians(angle) / 2 for angle in (roll, pitch, yaw)]
    (cr, cp, cy), (sr, sp, sy) = map(math.cos, halves), map(math.sin, halves)
    return (
        cy * cp * cr - sy * sp * sr,
        cy * sp * cr - sy * cp * sr,
        cy * cp * sr + sy * sp * cr,
        sy * cp * cr + cy * sp * sr,
    )


class Phone:
    """Names controls by their ids in its profile."""

    def __init__(self, browser):
        self.browser = browser
        self._lock = threading.RLock()
        self._socket = None

    def join(self):
        """Starts afresh, like a page that has just been loaded."""
        with self._lock:
            socket = self.browser.socket()
            self._adopt(socket.event("device")["profile"])
            self._client = int.from_bytes(os.urandom(4), "little")
            self._session = self._sequence = self._edges = 0
            self._flags, self._motion = 0, bytes(48)
            self._socket = socket
            self.send()
        return self

    def leave(self):
        with self._lock:
            if self._socket:
                self._socket.close()
            self._socket = None

    def choose(self, profile):
        chosen = self.browser.call("profile.choose", {"name": profile}).json
        with self._lock:
            self._adopt(chosen)
        return self

    def press(self, *controls):
        return self.send(*((control, True) for control in controls))

    def release(self, *controls):
        return self.send(*((control, False) for control in controls))

    def push(self, **axes):
        """Puts analogue controls at (x, y), and lets the others go."""
        with self._lock:
            self._axes = {self._controls[control]: position for control, position in axes.items()}
            return self.send()

    def sense(self, microseconds, quaternion=None, rates=None, acceleration=None):
        with self._lock:
            self._flags = bool(quaternion) | bool(rates) << 1 | bool(acceleration) << 2
            numbers = [*(quaternion or [0] * 4), *(rates or [0] * 3), *(acceleration or [0] * 3)]
            self._motion = struct.pack("<Q10f", microseconds, *numbers)
            return self.send()

    def send(self, *edges):
        """Sends a frame with these (control, is down). If the session has lapsed, it opens another."""
        with self._lock:

            def attempt():
                if not self._session:
                    self._session, self._edges = self._exchange([]).session, 0
                answer = self._exchange([(self._controls[control], down) for control, down in edges])
                if answer.status != LIVE:
                    self._session = 0
                return self._session and answer

            return wait_for(attempt, "a live session")

    def keep_alive(self):
        if self._lock.acquire(blocking=False):
            try:
                if self._socket:
                    self.send()
            finally:
                self._lock.release()

    def _adopt(self, profile):
        self._revision = profile["revision"]
        self._controls = {control["id"]: index for index, control in enumerate(profile["controls"])}
        self._held, self._axes = [], {}

    def _exchange(self, edges):
        for control, down in edges:
            self._held = [other for other in self._held if other != control] + [control] * down
        self._sequence += 1
        numbers = self._client, self._session, self._sequence, self._revision, self._edges
        self._edges += len(edges)
        frame = [
            struct.pack("<3Bx5I", 1, 1, self._flags, *numbers),
            self._motion,
            struct.pack("<27x3B", len(self._axes), len(self._held), len(edges)),
            *(struct.pack("<Bhh", control, *position) for control, position in self._axes.items()),
            bytes(self._held),
            *map(bytes, edges),
        ]
        answer = self._socket.exchange(b"".join(frame))
        status, gamepad, session, *rumble = struct.unpack("<2xBB4xI12xBB", answer[:26])
        return Acknowledgement(status, gamepad, session, tuple(rumble))


class Party:
    """Pairs phones with a host, and keeps their sessions from falling silent."""

    def __init__(self, user, host):
        self._user, self._host = user, host
        self._admin = Browser(user, host).open_dashboard()
        self._phones = []
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._keep_alive, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._over.set()
        self._thread.join()
        for phone in self._phones:
            phone.leave()

    def join(self):
        browser = Browser(self._user, self._host)
        assert browser.redeem(self._admin.call("pair", dashboard="").json["url"]).status == 200
        self._phones.append(Phone(browser))
        return self._phones[-1].join()

    def seat(self, count):
        """Joins this many phones, and returns them by gamepad.

        On a slow machine a session can lapse while the next phone pairs, which then takes its gamepad.
        """
        phones = [self.join() for _ in range(count)]

        def settled():
            before, after = ({phone.send().gamepad: phone for phone in phones} for _ in range(2))
            return before == after and sorted(after) == list(range(1, count + 1)) and after

        return dict(sorted(wait_for(settled, f"the gamepads 1 to {count} to be given out").items()))

    def await_players(self, count):
        wait_for(
            lambda: len(self._admin.call("status", dashboard="").json["sessions"]) == count, "the players"
        )

    def _keep_alive(self):
        while not self._over.wait(0.3):
            for phone in list(self._phones):
                phone.keep_alive()
