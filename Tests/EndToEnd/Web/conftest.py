import ctypes
import os
import subprocess
from pathlib import Path

import pytest

from events import Events
from programs import wait_for
from web import Browser

CLONE_NEWNET = 0x40000000


class Site:
    """A running host, with its events in a file."""

    def __init__(self, user, folder):
        self.user, self.events = user, Events(folder / "events")

    def start(self, *words, **options):
        self.host = self.user.start_host("--output", self.events.path, *words, **options)
        return self

    def restart(self, *words):
        assert self.host.stop() == 0
        return self.start("--web-port", self.host.web_port, *words)

    def browser(self, **options):
        return Browser(self.user, self.host, **options)

    def phone(self, rights="control", **fields):
        return self.browser().pair(rights, **fields)

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.host.pid}/fd"))

    def rests(self):
        """A loop that spins is never asleep."""
        stat = Path(f"/proc/{self.host.pid}/stat")
        wait_for(lambda: stat.read_text().split()[2] == "S", "the loop to sleep", timeout=4)


@pytest.fixture
def unstarted(user, tmp_path):
    site = Site(user, tmp_path)
    yield site
    site.events.close()


@pytest.fixture
def site(unstarted):
    yield unstarted.start()
    assert unstarted.host.process.poll() in (None, 0), unstarted.host.log


@pytest.fixture
def ip():
    """Moves the test, and what it starts, into an empty network namespace. Gives the `ip` command."""
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as home:
        if libc.unshare(CLONE_NEWNET) != 0:
            pytest.skip("making a network namespace needs root")

        def run(*commands):
            subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

        try:
            run("link set lo up")
            yield run
        finally:
            assert libc.setns(home.fileno(), CLONE_NEWNET) == 0
