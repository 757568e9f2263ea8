"""One session on each kind of connection. A visit has one button, and counts its presses."""

import contextlib
import math
import socket
import struct
import time

import classic
import dtls
from lossy import LossyProxy
from phones import LIVE, attitude
from programs import wait_for

GOODBYE, HAS_ATTITUDE = 8, 1


class Visit(contextlib.ExitStack):
    """Leaving the `with` block hangs up without a word."""

    def __init__(self, stage, letter, chance):
        super().__init__()
        self.stage, self.letter, self.chance = stage, letter, chance
        self.is_down = False
        self.presses_sent = self.presses_confirmed = 0

    def lossy_port(self, **faults):
        proxy = self.enter_context(
            LossyProxy(self.stage.host.port, loss=0.1, seed=self.chance.random(), **faults)
        )
        self.callback(lambda: self.stage.count("datagrams lost", proxy.lost))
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
            answer = self.exchange(self._frame(0, 0))
            return answer and answer[2] == LIVE and struct.unpack_from("<I", answer, 8)[0]

        self._session = wait_for(granted, "a session")

    def toggle(self):
        self.is_down = not self.is_down
        self.presses_sent += self.is_down
        self._edges.append(self.is_down)

    def step(self, yaw):
        answer = self.exchange(self._frame(HAS_ATTITUDE, yaw))
        if answer and answer[2] == LIVE:
            fresh = max(struct.unpack_from("<I", answer, 20)[0] - self._taken, 0)
            self.presses_confirmed += sum(self._edges[:fresh])
            self._edges, self._taken = self._edges[fresh:], self._taken + fresh
        return not answer or answer[2] == LIVE

    def say_goodbye(self):
        self.exchange(self._frame(GOODBYE, 0))

    def _frame(self, flags, yaw):
        self._sequence += 1
        control = ord(self.letter) - ord("A")
        numbers = self._client, self._session, self._sequence, 0, self._taken, time.monotonic_ns() // 1000
        quaternion = attitude(yaw=yaw) if flags & HAS_ATTITUDE else [0] * 4
        head = struct.pack("<3Bx5IQ4f52x", 1, 1, flags, *numbers, *quaternion)
        edges = [byte for down in self._edges for byte in (control, down)]
        return head + bytes([self.is_down, len(self._edges), *[control] * self.is_down, *edges])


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
