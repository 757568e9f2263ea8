"""Junk on every port, and readers who do not keep up."""

import contextlib

from lossy import loopback_socket
from web import PING, Browser, packed


class Junk:
    """Comes from an address that --allow leaves out, so that none of it can be a classic packet."""

    SOURCE = "127.0.0.2"

    def __init__(self, rig):
        self.rig, self.chance = rig, rig.chance("junk")
        self.stranger = Browser(rig.user, rig.host, source=self.SOURCE)
        self.phone = rig.pair_browser("junk")

    def run(self):
        acts = [self.datagrams, self.plain_tcp, self.requests, self.frames, self.control_socket]
        for act in self.rig.rounds(acts, pause=0.1):
            act()

    def noise(self, longest=1500):
        return self.chance.randbytes(self.chance.randrange(longest))

    def datagrams(self):
        starts = [b"", *(bytes([kind, 0xFE, 0xFD, 0, 0]) + bytes(8) + b"\1" for kind in range(20, 24))]
        with loopback_socket(self.SOURCE) as sender:
            for start in starts * 10:
                datagram = (start + self.noise())[: self.chance.choice([25, 1500])]
                sender.sendto(datagram, ("127.0.0.1", self.rig.host.port))
        self.rig.count("junk datagrams", len(starts) * 10)

    def plain_tcp(self):
        with self.stranger.dial() as connection:
            connection.sendall(self.chance.choice([b"", b"\x16\x03\x01", b"GET /"]) + self.noise())
        self.rig.count("junk connections")

    def requests(self):
        whole = self.stranger.wording("POST", "/call?cmd=relay.pulse", self.noise())
        with contextlib.closing(self.stranger.connect()) as line:
            line.send(whole[: self.chance.randrange(len(whole))] + self.noise())
        self.rig.count("junk connections")

    def frames(self):
        with contextlib.closing(self.phone.socket()) as line:
            line.send(b"".join(packed(self.noise(100)) for _ in range(5)) + b"\xff" + self.noise())
        self.rig.count("junk connections")

    def control_socket(self):
        with self.rig.user.control_socket() as client:
            client.sendall(self.noise())
        self.rig.count("junk connections")


class SlowReaders:
    def __init__(self, rig):
        self.rig = rig
        self.phone = rig.pair_browser("slow")
        self.pause = min(4, rig.seconds / 5)

    def run(self):
        self.rig.everyone_came.wait()
        for act in self.rig.rounds([self.output, self.socket, self.dashboard], self.pause):
            act()

    def output(self):
        self.rig.keyboard.stall(self.pause / 2)
        self.rig.count("slow readers of the output")

    def socket(self):
        """Asks for more pongs than the host keeps, and reads none."""
        pings = packed(bytes(125), PING) * 500
        with contextlib.closing(self.phone.socket()) as line, contextlib.suppress(OSError):
            for _ in range(300):
                line.send(pings)
        self.rig.count("slow readers of a WebSocket")

    def dashboard(self):
        with contextlib.closing(self.rig.admin.events("?dashboard")):
            self.rig.over.wait(3 * self.pause)
        self.rig.count("slow readers of the dashboard")
