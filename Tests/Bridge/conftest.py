import json
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import pytest

import brickd
from web import Browser


class Script(Browser):
    """Gives commands with a bearer token, and sends no Origin."""

    def __init__(self, house, token):
        super().__init__(house.user, house.host)
        self.token = token

    def call(self, command, arguments=b"", key=None, **query):
        headers = {"Origin": None, "Authorization": f"Bearer {self.token}", "Idempotency-Key": key}
        return self.request("POST", "/call?" + urlencode({"cmd": command} | query), arguments, headers)


class House:
    """A running host, with a simulated relay saved as `garage`."""

    def __init__(self, user, daemon):
        self.user, self.daemon, self.relay = user, daemon, daemon.devices[0]
        self.host = user.start_host()
        self.names = iter(range(100))
        self.save_relay()

    def save_relay(self, ms=600_000):
        address = {"host": self.daemon.host, "port": self.daemon.port, "uid": self.relay.uid}
        assert self.call("relay.add", {"name": "garage", "ms": ms, "replace": True} | address)[0] == 0

    def forget_pulses(self):
        """From here on, nothing but an idempotency key keeps the relay from being pulsed again."""
        assert self.call("relay.set", {"on": False})[0] == 0
        self.remove_cooldowns()

    def remove_cooldowns(self):
        for record in Path("/run/lock").glob(f"tiltwire-relay-{self.relay.uid}-*"):
            record.unlink()

    def call(self, command, arguments=None):
        """The exit status and the JSON of `tiltwire call`."""
        result = self.user.run("call", command, *([] if arguments is None else [json.dumps(arguments)]))
        return result.returncode, json.loads(result.stdout)

    def script(self, rights="relay", name=None):
        result = self.user.run("token", "create", name or f"script {next(self.names)}", "--can", rights)
        assert result.returncode == 0, result.stderr
        return Script(self, result.stdout.strip())

    def phone(self, rights="control", **fields):
        """A paired device whose page is connected."""
        phone = Browser(self.user, self.host).pair(rights, **fields)
        phone.stream = phone.socket()
        phone.stream.event("device")
        return phone

    def restart(self, how=signal.SIGTERM):
        self.host.stop(how)
        self.host = self.user.start_host("--web-port", self.host.web_port)


@pytest.fixture
def house(user):
    with brickd.Daemon([brickd.Device()]) as daemon:
        house = House(user, daemon)
        yield house
        user.leave()
        house.remove_cooldowns()


@pytest.fixture
def later():
    """Starts a function in the background, and gives its future."""
    pool = ThreadPoolExecutor(32)
    yield pool.submit
    pool.shutdown(wait=False)
