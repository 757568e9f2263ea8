import contextlib
from pathlib import Path

import pytest

import brickd


class Rig:
    """A simulated daemon with one relay, and a user to command it."""

    def __init__(self, user, daemon):
        self.user, self.daemon, self.relay, self.faults = user, daemon, daemon.devices[0], daemon.faults
        self.at = ["--host", daemon.host, "--port", daemon.port]
        self.address = [*self.at, "--uid", self.relay.uid]
        self.record = Path(f"/run/lock/tiltwire-relay-{self.relay.uid}-0")

    def run(self, *words, **options):
        """Runs a relay command that is given the relay's address."""
        return self.user.run("relay", *words, *self.address, **options)

    def named(self, *words, **options):
        return self.user.run("relay", *words, **options)

    def add(self, name="garage", *words, **options):
        result = self.run("add", name, *words, **options)
        assert result.returncode == 0, result.stderr

    def rested(self):
        status = self.user.json("relay", "status", *self.address)
        return not status["on"] and status["cooldownRemainingMs"] == 0


@pytest.fixture
def make_rig(user):
    with contextlib.ExitStack() as stack:

        def remove_records(uid):
            for path in Path("/run/lock").glob(f"tiltwire-relay-{uid}-*"):
                path.rmdir() if path.is_dir() else path.unlink()

        def make(identifier=brickd.QUAD_RELAY_V2, **options):
            device = brickd.Device(identifier)
            stack.callback(remove_records, device.uid)
            return Rig(user, stack.enter_context(brickd.Daemon([device], **options)))

        user.env.pop("TILTWIRE_RELAY_SECRET", None)
        yield make
        user.leave()


@pytest.fixture
def rig(make_rig):
    return make_rig()


@pytest.fixture(params=[brickd.QUAD_RELAY, brickd.QUAD_RELAY_V2])
def each_rig(request, make_rig):
    return make_rig(request.param)
