"""A classic remote, written from the protocol's description and not from the host's codec."""

import socket
import struct

from programs import PATIENCE

PING, PONG, BUTTON, ROTATION, DISCONNECT = range(5)
IDS = dict(zip("ABCDEFGHIJKLMNOP", [*range(10), *range(0x10, 0x16)], strict=True))


def packet(kind, rest=b""):
    """Unused bytes hold junk, as the original client's do."""
    return (bytes([kind]) + rest).ljust(25, b"\xa5")


def rotation(roll=0.0, pitch=0.0, yaw=0.0):
    return packet(ROTATION, struct.pack("<3d", roll, pitch, yaw))


def button(letter, down):
    return packet(BUTTON, bytes([IDS[letter], down]))


class Remote:
    def __init__(self, port, address="127.0.0.1", source=None):
        self.socket = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.settimeout(PATIENCE)
        if source:
            self.socket.bind((source, 0))
        self.socket.connect((address, port))

    def send(self, *packets):
        for each in packets:
            self.socket.send(each)

    def sync(self, *packets):
        """Sends the packets and a ping. The pong comes after their events are written."""
        self.send(*packets, packet(PING))
        assert self.socket.recv(64) == bytes([PONG]) + bytes(24)
        return self

    def has_mail(self):
        self.socket.settimeout(0)
        try:
            return bool(self.socket.recv(64))
        except BlockingIOError:
            return False
        finally:
            self.socket.settimeout(PATIENCE)
