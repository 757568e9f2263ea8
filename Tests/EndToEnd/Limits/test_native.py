"""That the host applies its limits on native clients. Tests/Unit/Native has their rates and times."""

import contextlib
import signal
import socket
import time

import pytest

import dtls
from classic import Remote
from lossy import loopback_socket
from native import HANDSHAKE
from programs import PATIENCE, wait_for
from web import Player

SERVER_HELLO, HELLO_VERIFY_REQUEST = 2, 3
KEY = bytes(32)


class Callers(contextlib.ExitStack):
    def __init__(self, user):
        super().__init__()
        self.host = user.start_host("--no-web", "--allow", "127.0.0.1")
        dtls.pair(self.host.port, user.json("pair")["url"], KEY)
        self.remote = Remote(self.host.port)

    def with_cookie(self, source):
        """Its next step starts a handshake."""
        caller = self.enter_context(dtls.Connection(self.host.port, KEY, source=source))
        caller.step()
        assert caller.has_mail(PATIENCE)
        return caller

    def settle(self):
        """The pong comes after the answers to all that was sent before."""
        self.remote.sync()

    @contextlib.contextmanager
    def host_stopped(self):
        self.host.process.send_signal(signal.SIGSTOP)
        yield
        self.host.process.send_signal(signal.SIGCONT)

    def finishes(self, caller):
        caller.step()
        self.settle()
        return caller.step()


@pytest.fixture
def callers(user):
    with Callers(user) as made:
        yield made
        assert made.host.stop() == 0


def test_a_flood_of_hellos_is_cut_short(callers):
    """They wait for a stopped host, so that the time which sending takes buys nothing."""
    with loopback_socket() as catcher, dtls.Connection(catcher.getsockname()[1], KEY) as caller:
        caller.step()
        hello, answers = catcher.recv(2048), 0
        with callers.host_stopped():
            for _ in range(100):
                catcher.sendto(hello, ("127.0.0.1", callers.host.port))
        callers.settle()
        with contextlib.suppress(BlockingIOError):
            while answer := catcher.recv(2048, socket.MSG_DONTWAIT):
                answers += (answer[0], answer[13]) == (HANDSHAKE, HELLO_VERIFY_REQUEST)
    # Another socket may share its throttle, and have spent a little of it.
    assert 28 <= answers < 100


def test_a_flood_of_handshakes_is_cut_short(callers):
    waiting = [callers.with_cookie("127.0.0.2") for _ in range(120)]
    with callers.host_stopped():
        for caller in waiting:
            caller.step()
    callers.settle()
    taken = [caller for caller in waiting if caller.has_mail()]
    assert 62 <= len(taken) < 120
    assert {caller.peek()[13] for caller in taken} == {SERVER_HELLO}


def test_a_slow_handshake_and_a_silent_connection_end(callers):
    slow, prompt = callers.with_cookie("127.0.0.2"), callers.with_cookie("127.0.0.2")
    started = time.monotonic()
    slow.step()
    assert prompt.shake_hands(PATIENCE) and slow.has_mail(PATIENCE)
    wait_for(prompt.was_closed, "the silent connection to be closed", timeout=8)
    assert time.monotonic() - started >= 5
    assert not callers.finishes(slow)


def test_connections(user):
    host = user.start_host("--no-web")
    link = user.json("pair")["url"]
    with contextlib.ExitStack() as stack:

        def connect(secret, kind, number):
            connection = dtls.Connection(host.port, secret, kind, source=f"127.0.1.{number + 1}")
            assert stack.enter_context(connection).shake_hands(PATIENCE)
            return connection

        # The one that pairs stays open, is the stalest of all, and is alone with its key.
        connections = [dtls.enrol(connect(dtls.secret_of(link), "link", 0), KEY)]
        connections += [connect(KEY, "key", number) for number in range(1, 64)]
        Player(connections[1].exchange)
        assert not any(connection.was_closed() for connection in connections)
        connections.append(connect(KEY, "key", 64))
        assert [number for number, each in enumerate(connections) if each.was_closed()] == [2]
