"""Finds a host's virtual devices on a real kernel."""

import contextlib
import fcntl
from pathlib import Path

from events import Events
from programs import wait_for

EVIOCGRAB = 0x40044590


def find_node(name):
    for node in Path("/sys/class/input").glob("event*"):
        path = Path("/dev/input", node.name)
        # A device may go while it is looked at.
        with contextlib.suppress(OSError):
            if (node / "device/name").read_text().strip() == name and path.exists():
                return path
    return None


def grab(name):
    """Reads the device's events, and keeps them from the desktop of whoever runs the tests."""
    events = Events(wait_for(lambda: find_node(name), f"the device {name}"))
    fcntl.ioctl(events.descriptor, EVIOCGRAB, 1)
    return events
