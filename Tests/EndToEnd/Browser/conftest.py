import contextlib
import fcntl
import select
import socket
import sys
import termios
import threading
import time

import pytest

from browser import Phone, Window, chromium
from events import EV_ABS, Events
from programs import wait_for


class Desk:
    """A computer with a running host, and the browsers that are pointed at it."""

    def __init__(self, user, browser, folder):
        self.user, self.browser = user, browser
        self.events = Events(folder / "events")
        self.windows = []
        self.port = 0

    def start(self, *words, chosen="classic"):
        """A second start takes the port of the first. With no `chosen` profile, phones choose."""
        if chosen and not self.port and "--profile" not in words:
            self.user.run("profile", "use", chosen, check=True)
        output = () if "--output" in words else ("--output", self.events.path)
        self.host = self.user.start_host("--web-port", self.port, *output, *words)
        self.port = self.host.web_port
        self.origin = f"https://127.0.0.1:{self.port}"
        return self

    def link(self, rights="control"):
        return self.user.json("pair", "--can", rights)["url"]

    def phone(self, **options):
        self.windows.append(Phone(self.browser, **options))
        return self.windows[-1]

    def player(self, rights="control", **options):
        """A phone that is playing on the best path that it has, and whose attitude the host has."""
        phone = self.phone(**options).open(self.link(rights)).start()
        phone.expect_path(phone.path)
        if phone.has_sensors:
            wait_for(lambda: (sessions := self.sessions) and all("attitude" in each for each in sessions))
        return phone

    def dashboard(self, **options):
        self.windows.append(Window(self.browser, **options))
        self.windows[-1].open(self.dashboard_link()).expect_state("Connected")
        return self.windows[-1]

    def dashboard_link(self):
        return self.user.json("dashboard")["url"]

    @property
    def sessions(self):
        return self.user.json("status")["sessions"]

    @property
    def devices(self):
        return self.user.json("devices", "list")

    @property
    def axes(self):
        """By code, the value of each axis that is not at rest."""
        latest = {code: value for kind, code, value in self.events.all if kind == EV_ABS}
        return {code: value for code, value in latest.items() if value}

    def expect_travel(self, x, y, within=2):
        def arrived():
            return self.events.travel == pytest.approx((x, y), abs=within)

        wait_for(arrived, lambda: f"the travel {self.events.travel} to be {(x, y)}")


class Network:
    """A proxy to one loopback port. While it is stalled, what the phone sends waits in it, and comes late."""

    def __init__(self, port):
        self.port = port
        self.flowing = threading.Event()
        self.flowing.set()
        # Bytes a second towards the host, if they are limited, and how many are queued then.
        self.uplink = None
        self.queued = 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.proxy = {"server": f"http://127.0.0.1:{self.listener.getsockname()[1]}", "bypass": "<-loopback>"}
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.carry, args=(self.listener.accept()[0],), daemon=True).start()

    def carry(self, phone):
        with phone, contextlib.suppress(OSError):
            if not phone.recv(4096).startswith(f"CONNECT 127.0.0.1:{self.port} ".encode()):
                return
            with socket.create_connection(("127.0.0.1", self.port)) as host:
                phone.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                while True:
                    for source in select.select([phone, host], [], [])[0]:
                        if not (data := source.recv(100 if source is phone and self.uplink else 65536)):
                            return
                        if source is phone:
                            self.flowing.wait()
                            self.pace(phone, len(data))
                        (host if source is phone else phone).sendall(data)

    def pace(self, phone, size):
        if rate := self.uplink:
            time.sleep(size / rate)
            self.queued = int.from_bytes(fcntl.ioctl(phone, termios.FIONREAD, bytes(4)), sys.byteorder)

    def close(self):
        self.flowing.set()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


@pytest.fixture(scope="session")
def browser():
    with chromium() as shared:
        yield shared


@pytest.fixture
def idle_desk(user, browser, tmp_path):
    desk = Desk(user, browser, tmp_path)
    yield desk
    for window in desk.windows:
        window.context.close()
    desk.events.close()
    assert [error for window in desk.windows for error in window.errors] == []


@pytest.fixture
def desk(idle_desk):
    return idle_desk.start()


@pytest.fixture
def network(desk):
    with contextlib.closing(Network(desk.port)) as between:
        yield between


@pytest.fixture(params=[True, False], ids=["websocket", "post"])
def sockets(request):
    return request.param


@pytest.fixture(params=["webrtc", "websocket", "post"])
def path(request):
    """The options of a phone whose frames take that path."""
    return {"channel": request.param == "webrtc", "sockets": request.param != "post"}
