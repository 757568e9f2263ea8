"""One session on each kind of connection. A visit has one button, and counts its presses."""

import contextlib
import math
import socket
import time

import classic
import dtls
import frames
from frames import LIVE, Acknowledgement, attitude
from lossy import LossyProxy
from programs import wait_for


class Visit(contextlib.ExitStack):
    """Leaving the `with` block hangs up without a word."""

    def __init__(self, rig, letter, chance):
        super().__init__()
        self.rig, self.letter, self.chance = rig, letter, chance
        self.is_down = False
        self.presses_sent = self.presses_confirmed = 0

    def lossy_port(self, **faults):
        proxy = self.enter_context(
            LossyProxy(self.rig.host.port, loss=0.1, seed=self.chance.random(), **faults)
        )
        self.callback(lambda: self.rig.count("datagrams lost", proxy.lost))
        return proxy.port


class ClassicVisit(Visit):
    """Its protocol confirms no press, and may lose any."""

    def join(self, _credential):
        self._remote = classic.Remote(self.lossy_port())
        self.enter_context(self._remote.socket)
        wait_for(lambda: self._remote.send(classic.packet(classic.PING)) or self._remote.has_mail(), "a pong")
        self._last_step = time.monotonic()

    def toggle(self):
        self.is_down = not self.is_down
        self.presses_sent += self.is_down

    def step(self, yaw):
        """False if the session is over. The button is repeated, which mends a lost release."""
        self._remote.send(classic.rotation(yaw=math.radians(yaw)), classic.button(self.letter, self.is_down))
        is_alive, self._last_step = time.monotonic() < self._last_step + 1, time.monotonic()
        return is_alive

    def say_goodbye(self):
        self._remote.send(classic.packet(classic.DISCONNECT))


class FrameVisit(Visit):
    """Repeats each edge until it is acknowledged, as docs/reference/frames.md asks."""

    def open_session(self):
        self._client = self.chance.getrandbits(32)
        self._session = self._sequence = self._taken = 0
        self._edges = []

        def granted():
            answer = self._send()
            return answer and answer.status == LIVE and answer.session

        self._session = wait_for(granted, "a session")

    def toggle(self):
        self.is_down = not self.is_down
        self.presses_sent += self.is_down
        self._edges.append(self.is_down)

    def step(self, yaw):
        answer = self._send(quaternion=attitude(yaw=yaw))
        if answer and answer.status == LIVE:
            fresh = max(answer.edges_taken - self._taken, 0)
            self.presses_confirmed += sum(self._edges[:fresh])
            self._edges, self._taken = self._edges[fresh:], self._taken + fresh
        return not answer or answer.status == LIVE

    def say_goodbye(self):
        self._send(goodbye=True)

    def _send(self, **parts):
        """None if no answer came in time."""
        self._sequence += 1
        control = ord(self.letter) - ord("A")
        parts |= dict(first_edge=self._taken, microseconds=time.monotonic_ns() // 1000)
        parts |= dict(held=[control] * self.is_down, edges=[(control, down) for down in self._edges])
        answer = self.exchange(frames.pack(self._client, self._session, self._sequence, **parts))
        return Acknowledgement.read(answer) if answer else None


class SocketVisit(FrameVisit):
    def join(self, browser):
        line = browser.socket()
        self.callback(line.close)
        self.exchange = line.exchange
        self.open_session()


class PostVisit(FrameVisit):
    def join(self, browser):
        line, stream = browser.connect(), browser.events()
        self.callback(line.close)
        self.callback(stream.close)
        stream.socket.setblocking(False)

        def exchange(frame):
            with contextlib.suppress(OSError):
                socket.socket.recv(stream.socket, 1 << 16)
            line.send(browser.wording("POST", "/frame", frame))
            return line.response().body

        self.exchange = exchange
        self.open_session()


class NativeVisit(FrameVisit):
    def join(self, key):
        self._connection = self.enter_context(
            dtls.connect(self.lossy_port(duplicates=0.05, jitter=0.02), key)
        )
        self.open_session()

    def exchange(self, frame):
        self._connection.send(frame)
        return [self._connection.receive(0.03), *iter(self._connection.receive, None)][-1]
