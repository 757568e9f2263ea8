"""Packs frames and reads acknowledgements. It follows the manual, and shares no code with the host."""

import math
import struct
from typing import NamedTuple

LIVE, ENDED = 0, 1
VERSION, FRAME, ACKNOWLEDGEMENT = 1, 1, 2
ATTITUDE, GYRO, ACCELERATION, GOODBYE, DATED, RECORDS = 1, 2, 4, 8, 16, 32
NEEDS_NO_ANSWER = 128
DATE_MARK = 255
BATTERY, TOUCHES, DUALSENSE = 1, 2, 1


def pack(
    client,
    session,
    sequence,
    *,
    revision=0,
    first_edge=0,
    microseconds=0,
    quaternion=None,
    rates=None,
    acceleration=None,
    turned=(0, 0, 0),
    axes=None,
    held=(),
    edges=(),
    date=None,
    goodbye=False,
    records=None,
    needs_no_answer=False,
):
    """Controls go by number. `axes` maps each to (x, y), and an edge is (control, is down)."""
    parts = {
        ATTITUDE: quaternion,
        GYRO: rates,
        ACCELERATION: acceleration,
        GOODBYE: goodbye,
        RECORDS: records,
    }
    flags = sum(flag for flag, part in parts.items() if part) | NEEDS_NO_ANSWER * needs_no_answer
    motion = [*(quaternion or [0] * 4), *(rates or [0] * 3), *(acceleration or [0] * 3)]
    analogues = [struct.pack("<Bhh", control, *position) for control, position in (axes or {}).items()]
    if date is not None:
        flags |= DATED
        analogues.insert(0, struct.pack("<BI", DATE_MARK, date % 2**32))
    return b"".join(
        [
            struct.pack("<3Bx5I", VERSION, FRAME, flags, client, session, sequence, revision, first_edge),
            struct.pack("<Q10f3d3x3B", microseconds, *motion, *turned, len(analogues), len(held), len(edges)),
            *analogues,
            bytes(held),
            *map(bytes, edges),
            *(bytes([kind, len(body)]) + body for kind, body in (records or {}).items()),
        ]
    )


def touches(*fingers):
    """A record's content. A finger is (id, x, y) with the position from 0 to 1, or None if it is lifted."""
    fingers = [finger or (128, 0, 0) for finger in fingers]
    return b"".join(struct.pack("<BHH", id, round(65535 * x), round(65535 * y)) for id, x, y in fingers)


def records_in(tail):
    found = {}
    while tail:
        found[tail[0]], tail = tail[2 : 2 + tail[1]], tail[2 + tail[1] :]
    return found


class Acknowledgement(NamedTuple):
    status: int
    gamepad: int
    session: int
    edges_taken: int
    rumble: tuple
    time: int | None  # The host's, in milliseconds. Release 0.1.0 does not tell.
    dualsense: tuple  # The obstacle, red, green, blue and the player lights, or empty.

    @classmethod
    def read(cls, message):
        """Like every client, it passes over what later hosts add at the end."""
        assert message[:2] == bytes([VERSION, ACKNOWLEDGEMENT]), message
        *fields, strong, weak = struct.unpack_from("<2xBB4xI8xIBB", message)
        time = struct.unpack_from("<I", message, 26)[0] if len(message) >= 30 else None
        return cls(*fields, (strong, weak), time, tuple(records_in(message[31:]).get(DUALSENSE, ())))


def held_after(held, edges):
    for control, down in edges:
        held = [other for other in held if other != control] + [control] * down
    return held


def attitude(roll=0.0, pitch=0.0, yaw=0.0):
    """The quaternion of Rz(yaw) Rx(pitch) Ry(roll), from degrees."""
    halves = [math.radians(angle) / 2 for angle in (roll, pitch, yaw)]
    (cr, cp, cy), (sr, sp, sy) = map(math.cos, halves), map(math.sin, halves)
    return (
        cy * cp * cr - sy * sp * sr,
        cy * sp * cr - sy * cp * sr,
        cy * cp * sr + sy * sp * cr,
        sy * cp * cr + cy * sp * sr,
    )
