import json

import pytest

from events import Events
from house import Script
from keymaps import typed
from programs import wait_for


class Desk:
    """A host whose key events are read back by a layout."""

    def __init__(self, user, folder):
        self.user, self.events = user, Events(folder / "events")

    def start(self, *words, **options):
        self.host = self.user.start_host("--output", self.events.path, *words, **options)
        return self

    def call(self, **arguments):
        result = self.user.run("call", "input.type", json.dumps(arguments))
        return json.loads(result.stdout)

    def script(self, name="typist"):
        return Script(self, self.user.run("token", "create", name, "--can", "control").stdout.strip())

    def text(self, *layout):
        return typed(self.events.edges, *layout)

    def wait_until_typing(self):
        wait_for(lambda: len(self.events.edges) > 8)


@pytest.fixture
def desk(user, tmp_path):
    made = Desk(user, tmp_path)
    yield made
    made.events.close()
