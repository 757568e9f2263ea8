"""Ten times the size costs at most ten times the work. Work is instructions, which no other load changes."""

import contextlib
import json
import re
import sqlite3
import subprocess

import pytest

from profiles import profile
from programs import PATIENCE, TILTWIRE, Program, User, host_arguments

# Leaves room for sorting. Quadratic work would give 100.
ALLOWED = 13


class Counted(User):
    def __init__(self, home, program):
        super().__init__(home)
        self.home = home
        counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={home}/counts"]
        self._command = [*counter, program]

    def count(self, *words, status=0, meanwhile=lambda program: None):
        program = Program([*self._command, *words], self.env)
        self._started.append(program)
        meanwhile(program)
        assert program.wait() == status, program.log
        return int(re.search(r"I +refs: +([\d,]+)", program.log)[1].replace(",", ""))

    def fill(self, statement, rows):
        assert self.run("token", "list").returncode == 0
        with contextlib.closing(sqlite3.connect(self.data / "tiltwire.db")) as database, database:
            database.executemany(statement, rows)


def rows_of_a_recording(user, size):
    """The last row is bad, so all are read and none is sent."""
    rows = [f"{n / 60:.4f},0.{n:06},-0.25,1.5,{'A' * (n % 2)}" for n in range(size)]
    (user.home / "motion.csv").write_text("\n".join(["time,roll,pitch,yaw,buttons", *rows, "1e6,0,0,x,"]))
    return user.count("replay", user.home / "motion.csv", status=2)


def controls_in_a_profile(user, size):
    (user.home / "profile.json").write_text(json.dumps(profile(count=size + 1)))
    return user.count("profile", "import", user.home / "profile.json")


def saved_profiles(user, size):
    files = [(f"p{n}", json.dumps(profile(f"p{n}", 4))) for n in range(size)]
    user.fill("INSERT INTO profiles VALUES (?, ?)", files)
    return user.count("profile", "list")


def pairings(user, size):
    """A host starts, lists its devices, takes in a change to one, and stops."""
    statement = "INSERT INTO devices (name, rights, paired_at, key_hash) VALUES (?, 'control', 0, ?)"
    user.fill(statement, [(f"Phone {n}", n.to_bytes(32, "big")) for n in range(size + 1)])

    def use(host):
        host.wait_for_log("Ready")
        assert len(user.json("devices", "list")) == size + 1
        assert user.run("devices", "revoke", 1).returncode == 0
        host.process.terminate()

    return user.count("host", *host_arguments("--no-web"), meanwhile=use)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Debian's valgrind cannot read Swift's debugging information."""
    copy = tmp_path_factory.mktemp("stripped") / "tiltwire"
    subprocess.run(["strip", "--strip-debug", "-o", copy, TILTWIRE], check=True, timeout=PATIENCE)
    return copy


@pytest.mark.parametrize(
    ("work", "usual"),
    [(rows_of_a_recording, 600), (controls_in_a_profile, 25), (saved_profiles, 10), (pairings, 25)],
)
def test_growth_is_linear(tmp_path, program, work, usual):
    def cost(size):
        user = Counted(tmp_path / str(size), program)
        user.home.mkdir()
        try:
            return work(user, size)
        finally:
            user.leave()

    fixed = cost(0)
    small, large = cost(usual) - fixed, cost(10 * usual) - fixed
    print(f"{work.__name__}: {small} instructions for {usual}, {large} for {10 * usual}: {large / small:.1f}")
    assert 5 < large / small < ALLOWED
