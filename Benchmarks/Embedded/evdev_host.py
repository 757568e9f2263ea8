"""Aim mode of the classic protocol, as one would write it with python-evdev. Takes `uinput` or a FIFO."""

import math
import os
import socket
import struct
import sys

from evdev import UInput, ecodes
from evdev.eventio import EventIO

PING, PONG, ROTATION = 0, 1, 3
PACKET = struct.Struct("<Bddd")
GAIN = 2000


def open_mouse(output: str) -> EventIO:
    if output == "uinput":
        shape = {ecodes.EV_REL: [ecodes.REL_X, ecodes.REL_Y], ecodes.EV_KEY: [ecodes.BTN_LEFT]}
        return UInput(shape, name="Python Mouse")
    fifo = EventIO()
    fifo.fd = os.open(output, os.O_RDWR)
    return fifo


def serve(listener: socket.socket, mouse: EventIO) -> None:
    previous: dict[object, tuple[float, float]] = {}
    while True:
        packet, sender = listener.recvfrom(64)
        if len(packet) != PACKET.size:
            continue
        kind, _, pitch, yaw = PACKET.unpack(packet)
        if kind == PING:
            listener.sendto(PACKET.pack(PONG, 0, 0, 0), sender)
        elif kind == ROTATION:
            if last := previous.get(sender):
                mouse.write(
                    ecodes.EV_REL, ecodes.REL_X, round(math.remainder(last[1] - yaw, math.tau) * GAIN)
                )
                mouse.write(ecodes.EV_REL, ecodes.REL_Y, round((last[0] - pitch) * GAIN))
                mouse.write(ecodes.EV_SYN, ecodes.SYN_REPORT, 0)
            previous[sender] = (pitch, yaw)


def main() -> None:
    mouse = open_mouse(sys.argv[1])
    listener = socket.socket(socket.AF_INET6, socket.SOCK_DGRAM)
    listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
    listener.bind(("::ffff:127.0.0.1", 0))
    print(f"Listening on UDP 127.0.0.1:{listener.getsockname()[1]}\nReady", flush=True)
    serve(listener, mouse)


if __name__ == "__main__":
    main()
