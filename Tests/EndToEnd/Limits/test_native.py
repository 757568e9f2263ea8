"""The limits in docs/reference/native-protocol.md. Rates refill, so each bound allows for the time taken."""

import contextlib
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

    def start_handshakes(self, callers):
        """Those that the host took, and how long that took."""
        started = time.monotonic()
        for caller in callers:
            caller.step()
        self.settle()
        return [caller for caller in callers if caller.has_mail()], time.monotonic() - started

    def finishes(self, caller):
        caller.step()
        self.settle()
        return caller.step()


@pytest.fixture
def callers(user):
    with Callers(user) as made:
        yield made
        assert made.host.stop() == 0


def test_client_hellos_from_one_socket(callers):
    with loopback_socket() as catcher, dtls.Connection(catcher.getsockname()[1], KEY) as caller:
        caller.step()
        hello, started = catcher.recv(2048), time.monotonic()
        for _ in range(100):
            catcher.sendto(hello, ("127.0.0.1", callers.host.port))
        callers.settle()
        seconds, answers = time.monotonic() - started, 0
        with contextlib.suppress(BlockingIOError):
            while answer := catcher.recv(2048, socket.MSG_DONTWAIT):
                answers += (answer[0], answer[13]) == (HANDSHAKE, HELLO_VERIFY_REQUEST)
    # Another socket may share its throttle, and have spent a little of it.
    assert 28 <= answers <= 32 + 40 * seconds


def test_handshakes_started_from_one_address(callers):
    taken, seconds = callers.start_handshakes([callers.with_cookie("127.0.0.2") for _ in range(100)])
    assert 62 <= len(taken) <= 64 + 20 * seconds
    assert {caller.peek()[13] for caller in taken} == {SERVER_HELLO}


def test_handshakes_started_in_all(callers):
    waiting = [callers.with_cookie(f"127.0.1.{1 + number % 50}") for number in range(400)]
    taken, seconds = callers.start_handshakes(waiting)
    assert 126 <= len(taken) <= 128 + 250 * seconds


@pytest.mark.parametrize(("crowd", "survives"), [(63, True), (64, False)])
def test_handshakes_under_way(callers, crowd, survives):
    lone = callers.with_cookie("127.0.0.2")
    others = [callers.with_cookie(f"127.0.0.{3 + (number >= 40)}") for number in range(crowd)]
    assert len(callers.start_handshakes([lone, *others])[0]) == 1 + crowd
    assert [callers.finishes(caller) for caller in (lone, *others[:2])] == [True, survives, True]


def test_the_time_for_a_handshake_and_for_a_silent_connection(callers):
    slow, prompt = callers.with_cookie("127.0.0.2"), callers.with_cookie("127.0.0.2")
    started = time.monotonic()
    callers.start_handshakes([slow, prompt])
    assert callers.finishes(prompt)
    time.sleep(3.3)
    assert not callers.finishes(slow)
    wait_for(prompt.was_closed, "the silent connection to be closed", timeout=8)
    assert time.monotonic() - started >= 5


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
