"""The cooldown on systems that keep /run/lock for root."""

import fcntl
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from programs import PATIENCE, ROOT, TILTWIRE

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="Only root can act as other users")

LONG = 600_000
ALICE, BOB = 61001, 61002
SETUP = """
mount -t tmpfs -o mode=755 tmpfs /run
mount -t tmpfs tmpfs /dev/shm
install -d -m 755 /run/lock
echo ready
exec cat
"""


class Machine:
    """A /run and a /dev/shm of its own."""

    def __init__(self, rig, holder):
        self.rig, self.pid, self.root = rig, holder.pid, Path(f"/proc/{holder.pid}/root")
        self.first_releases_record = self.root / "run/lock" / rig.record.name
        Path(shutil.copy(TILTWIRE, self.root / "run/program")).chmod(0o755)
        # The relay keeps reading open, so only the record can refuse a pulse.
        rig.daemon.switch = lambda *_: None

    def install(self):
        _, path, mode, *_ = (ROOT / "Packaging/System/tmpfiles.conf").read_text().splitlines()[-1].split()
        (self.root / path[1:]).mkdir()
        (self.root / path[1:]).chmod(int(mode, 8))

    def start(self, who):
        command = ["nsenter", f"--target={self.pid}", "--mount", f"--setuid={who}", f"--setgid={who}"]
        command += ["/run/program", "relay", "pulse", *self.rig.address, "--ms", LONG]
        return subprocess.Popen(map(str, command), umask=0o077)

    def pulse(self, who):
        return self.start(who).wait(PATIENCE)


@pytest.fixture
def machine(rig):
    command = ["unshare", "--mount", "sh", "-ec", SETUP]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"ready\n"
        yield Machine(rig, holder)


@pytest.mark.parametrize("installed", [False, True])
@pytest.mark.parametrize("first", [ALICE, 0])
def test_users_and_root_guard_each_other(machine, installed, first):
    if installed:
        machine.install()
    assert machine.pulse(first) == 0
    assert machine.first_releases_record.exists() == (first == 0)
    assert any((machine.root / "dev/shm").iterdir()) != installed
    assert [machine.pulse(who) for who in (ALICE, BOB, 0)] == [7, 7, 7]
    assert len(machine.rig.daemon.commands) == 1


def test_users_and_root_race_to_one_pulse(machine):
    racers = [machine.start(who) for who in (ALICE, 0, BOB) * 3]
    assert sorted(racer.wait(PATIENCE) for racer in racers) == [0] + [7] * 8
    assert len(machine.rig.daemon.commands) == 1


def test_a_user_heeds_and_updates_the_record_of_the_first_release(machine):
    record = machine.first_releases_record
    now = int(time.clock_gettime(time.CLOCK_BOOTTIME) * 1000)
    record.write_text(f"{now} {now} {LONG}".ljust(63) + "\n")
    record.chmod(0o666)
    assert machine.pulse(ALICE) == 7

    record.write_text("")
    with record.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert machine.pulse(ALICE) == 7
    assert machine.pulse(ALICE) == 0 and int(record.read_text().split()[1]) >= now + LONG


def test_without_run_lock_and_without_any_folder(machine):
    (machine.root / "run/lock").rmdir()
    (machine.root / "dev/shm").chmod(0o755)
    assert machine.pulse(ALICE) == 1 and machine.rig.daemon.commands == []
    (machine.root / "dev/shm").chmod(0o1777)
    assert [machine.pulse(ALICE), machine.pulse(BOB)] == [0, 7]
