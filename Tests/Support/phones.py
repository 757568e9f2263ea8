"""Paired players who hold buttons, sticks and an attitude for as long as a test wants, as the page does."""

import os
import struct
import threading

import frames
from frames import LIVE, Acknowledgement
from programs import wait_for
from web import Browser


class Phone:
    """Names controls by their ids in its profile."""

    def __init__(self, browser):
        self.browser = browser
        self._lock = threading.RLock()
        self._socket = None

    def join(self):
        """Starts afresh, like a page that has just been loaded."""
        with self._lock:
            self.connect().send()
        return self

    def connect(self):
        """The next frame opens a session."""
        socket = self.browser.socket()
        self._adopt(socket.event("device")["profile"])
        self._client = int.from_bytes(os.urandom(4), "little")
        self._session = self._sequence = self._edges = 0
        self._motion, self._records = {}, {}
        self._socket = socket
        return self

    def has_lapsed(self):
        """Unlike `send`, it opens no new session."""
        with self._lock:
            return bool(self._socket) and self._exchange([]).status != LIVE

    def say_goodbye(self):
        with self._lock:
            self._exchange([], goodbye=True)
            self.leave()

    def leave(self):
        with self._lock:
            if self._socket:
                self._socket.close()
            self._socket = None

    def choose(self, profile):
        chosen = self.browser.call("profile.choose", {"name": profile}).json
        assert "error" not in chosen, chosen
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

    def sense(self, microseconds, quaternion=None, rates=None, acceleration=None, turned=(0, 0, 0)):
        with self._lock:
            self._motion = dict(
                microseconds=microseconds,
                quaternion=quaternion,
                rates=rates,
                acceleration=acceleration,
                turned=turned,
            )
            return self.send()

    def gesture(self, scroll=(0, 0), zoom=0, right_clicks=0):
        """Takes a touchpad's sums since the session began."""
        return self.attach({3: struct.pack("<hhbBx", *scroll, zoom, right_clicks)})

    def attach(self, records):
        """Every frame from now on ends in these, which are by type."""
        with self._lock:
            self._records = records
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

    def _exchange(self, edges, **parts):
        self._held = frames.held_after(self._held, edges)
        self._sequence += 1
        parts |= self._motion | dict(axes=self._axes, held=self._held, edges=edges, first_edge=self._edges)
        parts["records"] = self._records
        frame = frames.pack(self._client, self._session, self._sequence, revision=self._revision, **parts)
        self._edges += len(edges)
        return Acknowledgement.read(self._socket.exchange(frame))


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

    def join(self, right="control", **fields):
        """Pairs a phone and lets it in. A session that lapses on a slow machine gets its seat back."""
        browser = Browser(self._user, self._host)
        offer = self._admin.call("pair", {"rights": [right]}, dashboard="").json
        assert browser.redeem(offer["url"], **fields).status == 200
        self._phones.append(Phone(browser).join())
        return self._phones[-1]

    def await_players(self, count):
        wait_for(
            lambda: len(self._admin.call("status", dashboard="").json["sessions"]) == count, "the players"
        )

    def _keep_alive(self):
        while not self._over.wait(0.3):
            for phone in self._phones:
                phone.keep_alive()
