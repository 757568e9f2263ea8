import contextlib
import ctypes
import json
import os
import subprocess

import pytest

import brickd
from namespaces import SEARCH_PATH, Lan
from programs import PATIENCE, TILTWIRE

CLONE_NEWNET = 0x40000000


class Report:
    def __init__(self, result):
        assert result.stderr == ""
        self.text = result.stdout
        document = json.loads(result.stdout)
        self.findings = document["findings"]
        self.problems = [finding for finding in self.findings if finding["status"] == "problem"]
        assert document["problems"] == len(self.problems)
        assert result.returncode == (1 if self.problems else 0)
        assert all(problem["fix"] for problem in self.problems)

    def all(self, check):
        return [finding for finding in self.findings if finding["check"] == check]

    def one(self, check, status, words=""):
        found = [finding for finding in self.all(check) if finding["status"] == status]
        assert len(found) == 1 and words in found[0]["message"], self.all(check)
        return found[0]

    def is_fine(self, check):
        return {finding["status"] for finding in self.all(check)} == {"ok"}


class Desk:
    """A user at a machine of the test's own, with a laptop on the same network."""

    def __init__(self, user, lan, stack):
        self.user, self.machine, self.laptop, self._stack = user, lan.desk, lan.laptop, stack
        self.database = user.data / "tiltwire.db"
        self.locks = self.machine.run_folder / "lock"
        self.locks.mkdir()
        user.env["PATH"] = f"{os.path.dirname(TILTWIRE)}:{SEARCH_PATH}"
        user.env.pop("TILTWIRE_RELAY_SECRET", None)

    def run(self, *words, as_root=True, env=None):
        # A user namespace without a map takes every privilege away.
        command = [*self.machine.prefix, *([] if as_root else ["unshare", "--user"]), *map(str, words)]
        options = {"capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run(command, env=self.user.env | (env or {}), **options)

    def must(self, *words, **options):
        result = self.run(*words, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def doctor(self, *words, **options):
        return Report(self.run(TILTWIRE, "doctor", "--json", *words, **options))

    def apply(self, finding):
        """Runs the commands of a fix, as they were printed."""
        assert finding["commands"]
        script = "\n".join(['sudo() { "$@"; }', f"cd {self.user.data.parents[1]}", *finding["commands"]])
        return self.must("sh", "-ec", script)

    def start_host(self, *words, **options):
        place = () if "--bind" in words else ("--bind", "::")
        return self.user.start_host(*place, *words, prefix=self.machine.prefix, **options)

    @contextlib.contextmanager
    def sockets_on(self, machine):
        """Sockets that this thread makes meanwhile belong to that machine."""
        libc = ctypes.CDLL(None)
        with open("/proc/thread-self/ns/net") as home, open(f"/proc/{machine.pid}/ns/net") as there:
            assert libc.setns(there.fileno(), CLONE_NEWNET) == 0, "These tests need root"
            try:
                yield
            finally:
                libc.setns(home.fileno(), CLONE_NEWNET)

    def save_relay(self, name, secret=None, on=None, host="127.0.0.1"):
        with self.sockets_on(on or self.machine):
            daemon = brickd.Daemon([brickd.Device()], secret, host).__enter__()
        self._stack.callback(self._close, daemon, on or self.machine)
        address = ["--host", host, "--port", daemon.port, "--uid", daemon.devices[0].uid]
        self.must(TILTWIRE, "relay", "add", *address, "--", name, env={"TILTWIRE_RELAY_SECRET": secret or ""})
        return daemon

    def _close(self, daemon, machine):
        with self.sockets_on(machine):
            daemon.__exit__(None, None, None)

    def files(self):
        """Everything that the user has, and the cooldowns."""
        paths = [*self.user.data.parents[1].rglob("*"), *self.locks.iterdir()]
        return {
            path: (path.stat().st_mode, path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
            for path in paths
        }


@pytest.fixture
def desk(user):
    with Lan() as lan, contextlib.ExitStack() as stack:
        yield Desk(user, lan, stack)
        user.leave()
