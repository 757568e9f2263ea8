"""A DSU client, written from the protocol's specification. Inputs have the names that Dolphin gives them."""

import socket
import struct
import time
import zlib

from programs import PATIENCE

VERSION, INFO, DATA = 0x100000, 0x100001, 0x100002
BITS = [
    *("Share", "L3", "R3", "Options", "Pad N", "Pad E", "Pad S", "Pad W"),
    *("L2", "R2", "L1", "R1", "Triangle", "Circle", "Cross", "Square"),
]
ANALOGUE = [
    "Pad W",
    "Pad S",
    "Pad E",
    "Pad N",
    "Square",
    "Cross",
    "Circle",
    "Triangle",
    "R1",
    "L1",
    "R2",
    "L2",
]


def start_serving(user, *options, **how):
    host = user.start_host("--dsu-port", "0", "--allow", "127.0.0.1", *options, **how)
    host.dsu_port = int(host.wait_for_log(r"Listening on DSU 127\.0\.0\.1:(\d+)")[1])
    return host


def checksum(message):
    return struct.pack("<I", zlib.crc32(message[:8] + bytes(4) + message[12:]))


def request(kind, payload=b"", magic=b"DSUC", version=1001, length=None):
    message = struct.pack(
        "<4sHH4xII", magic, version, len(payload) + 4 if length is None else length, 7, kind
    )
    message += payload
    return message[:8] + checksum(message) + message[12:]


def subscription(slot=None, mac=None):
    flags = (slot is not None) | (mac is not None) << 1
    return request(DATA, struct.pack("<BB6s", flags, slot or 0, mac or b""))


class Pad:
    def __init__(self, payload):
        self.slot, self.state, self.mac, active, self.counter = struct.unpack_from("<BB2x6sxBI", payload)
        assert (len(payload), active) == (80, 1) and max(payload[18:20]) <= 1
        bits = int.from_bytes(payload[16:18], "little")
        self.pressed = {name for bit, name in enumerate(BITS) if bits >> bit & 1}
        self.pressed |= {
            name for name, byte in zip(("PS", "Touch Button"), payload[18:20], strict=True) if byte
        }
        self.battery = payload[10]
        # Each is (id, x, y), or None while it is lifted.
        self.touches = [
            touch[1:] if touch[0] else None for touch in struct.iter_unpack("<BBHH", payload[36:48])
        ]
        self.sticks = tuple(payload[20:24])
        self.analogue = {name: level for name, level in zip(ANALOGUE, payload[24:36], strict=True) if level}
        self.timestamp, *motion = struct.unpack_from("<Q6f", payload, 48)
        self.acceleration, self.rates = tuple(motion[:3]), tuple(motion[3:])

    @property
    def is_neutral(self):
        state = self.state, self.pressed, self.analogue, self.sticks, self.acceleration, self.rates
        return not any(self.touches) and state == (2, set(), {}, (128,) * 4, (0, -1, 0), (0, 0, 0))


class Emulator:
    def __init__(self, port):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(("127.0.0.1", port))
        self._subscription = None

    def receive(self):
        message = self.socket.recv(200)
        magic, version, length, kind = struct.unpack_from("<4sHH8xI", message)
        assert (magic, version, length, message[8:12]) == (
            b"DSUS",
            1001,
            len(message) - 16,
            checksum(message),
        )
        return kind, message[20:]

    def ask(self, *requests):
        """Returns all that comes before the answer to a version request, which follows these."""
        for each in (*requests, request(VERSION)):
            self.socket.send(each)
        answers = []
        while (answer := self.receive())[0] != VERSION:
            answers.append(answer)
        assert answer[1] == struct.pack("<H2x", 1001)
        return answers

    def slots(self):
        return [payload for _, payload in self.ask(request(INFO, struct.pack("<i4B", 4, 0, 1, 2, 3)))]

    def subscribe(self, **which):
        self._subscription = subscription(**which)
        self.socket.send(self._subscription)
        return self

    def pad(self, matching=lambda pad: True):
        """The next data that matches. Like Cemu, it renews the subscription after every packet."""
        deadline = time.monotonic() + PATIENCE
        while True:
            kind, payload = self.receive()
            self.socket.send(self._subscription)
            if kind == DATA and matching(pad := Pad(payload)):
                return pad
            assert time.monotonic() < deadline, f"Gave up waiting. The last was {vars(Pad(payload))}"
