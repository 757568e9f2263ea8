import json
import sys
from pathlib import Path

import pytest

from namespaces import Lan
from programs import User, wait_for


class Peer:
    """zeroconf on the laptop."""

    def __init__(self, machine):
        self._start = lambda *words: machine.start(
            sys.executable, Path(__file__).with_name("peer.py"), "10.77.0.2", *words
        )
        self._watcher = None

    def services(self):
        self._watcher = self._watcher or self._start("watch")
        lines = self._watcher.output.split("\n")[:-1]
        return json.loads(lines[-1]) if lines else {}

    def find(self, name):
        return wait_for(lambda: self.services().get(name), lambda: f"{name} in {self.services()}")

    def publish(self, name, port, *entries):
        text = b"".join(bytes([len(entry)]) + entry for entry in entries or [b""])
        publisher = self._start("publish", name, port, text.hex())
        wait_for(lambda: publisher.output, lambda: publisher.log)


@pytest.fixture
def lan():
    with Lan() as network:
        yield network


@pytest.fixture
def peer(lan):
    return Peer(lan.laptop)


@pytest.fixture
def other_user(tmp_path):
    someone = User(tmp_path / "other")
    yield someone
    someone.leave()
