"""The database is whole in one file, is never changed behind a host's back, and can be backed up."""

import contextlib
import fcntl
import json
import shutil
import signal
import sqlite3

import pytest

from events import tap
from profiles import profile
from programs import ROOT, User, host_arguments, wait_for
from web import Browser, Player


def stored(user):
    rows = [json.loads(user.run("call", f"{kind}.list").stdout) for kind in ("token", "devices", "relay")]
    return [[row["name"] for row in kind] for kind in rows] + [user.json("profile", "list")]


@pytest.fixture
def other(tmp_path):
    someone = User(tmp_path / "other")
    someone.data.mkdir(parents=True, mode=0o700)
    yield someone
    someone.leave()


@pytest.mark.parametrize("ending", ["a stop", "a command after a kill"])
def test_the_one_file_is_whole(house, other, ending):
    house.script(), house.phone()
    before = stored(house.user)
    house.host.stop(signal.SIGTERM if ending == "a stop" else signal.SIGKILL)
    if ending != "a stop":
        house.call("profile.list")
    shutil.copy(house.user.data / "tiltwire.db", other.data)
    assert stored(other) == before and all(before)


def test_a_copy_without_its_journal_is_not_called_sound(other):
    with contextlib.closing(sqlite3.connect(other.data / "tiltwire.db")) as database:
        database.execute("PRAGMA journal_mode = WAL")
    report = json.loads(other.run("doctor", "--json", "--bind", "127.0.0.1", "--port", 0).stdout)
    [finding] = [finding for finding in report["findings"] if finding["check"] == "database"]
    assert finding["status"] == "problem" and "-wal" in finding["message"]


@pytest.mark.parametrize("files", [["control.sock"], ["host.lock", "control.sock"]])
def test_revoking_works_after_the_socket_was_removed(house, files):
    phone = house.phone()
    Player(phone.stream.exchange).send(("I", 1))
    for name in files:
        (house.user.data / name).unlink()
    wait_for((house.user.data / "control.sock").exists, "a new socket")
    assert house.user.run("devices", "revoke", phone.id).returncode == 0
    assert (house.events.edges, phone.call("device.get").status) == (tap("I"), 401)


def test_a_host_that_takes_no_commands_is_not_passed_over(house):
    phone = house.phone()
    house.host.stop()
    with (house.user.data / "host.lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        result = house.user.run("devices", "revoke", phone.id)
    assert (result.returncode, "takes no commands" in result.stderr) == (3, True)
    assert len(house.user.json("devices", "list")) == 1


def test_revoking_while_the_host_starts_is_true(house):
    phones = [Browser(house.user, house.host).pair() for _ in range(10)]
    for phone in phones:
        house.host.stop()
        revoking = house.user.start("devices", "revoke", phone.id)
        house.restart()
        assert (revoking.wait(), phone.call("device.get").status) == (0, 401), revoking.log


def test_a_running_host_is_backed_up_and_restored(house, tmp_path):
    user, backup = house.user, tmp_path / "backup.db"
    script, kept = house.script("admin"), house.phone()
    script.call("profile.import", {"profile": profile()})
    before = stored(user)
    for _ in range(2):
        assert user.run("backup", backup).returncode == 0
    assert backup.stat().st_mode & 0o777 == 0o600

    pulse = script.call("relay.pulse", key="k")
    house.forget_pulses()
    later, later_script = house.phone(), house.script()
    Player(later.stream.exchange).send(("I", 1))
    script.call("devices.revoke", {"id": kept.id})
    script.call("relay.remove", {"name": "garage"})
    script.call("profile.delete", {"name": profile()["name"]})
    script.call("sensitivity.set", {"sensitivity": 0.9})
    replaced = stored(user)

    assert user.run("restore", backup).returncode == 0
    assert (stored(user), user.json("status")["sensitivity"]) == (before, 0.5)
    assert [caller.call("commands").status for caller in (kept, later, later_script)] == [200, 401, 401]
    assert house.events.edges == tap("I")
    assert (script.call("relay.pulse", key="k").body, len(house.relay.pulses)) == (pulse.body, 1)
    assert user.run("restore", user.data / "before-restore.db").returncode == 0
    assert stored(user) == replaced
    assert not list(user.data.glob("restore-*"))


def test_another_machines_backup_ends_a_device_of_the_same_id_and_brings_its_authority(
    house, other, tmp_path
):
    stranger = house.phone()
    Player(stranger.stream.exchange).send(("I", 1))
    owner = Browser(other, other.start_host()).pair("admin")
    assert (owner.id, other.run("backup", tmp_path / "b").returncode) == (stranger.id, 0)
    assert house.user.run("restore", tmp_path / "b").returncode == 0
    stranger.stream.event("revoked")
    owner.host = house.host
    assert (owner.call("status").status, house.events.edges) == (200, tap("I"))


def test_a_released_database_is_restored_over_a_damaged_one(user):
    user.run("token", "list")
    (user.data / "tiltwire.db").write_bytes(b"damaged" * 1000)
    assert user.run("host", *host_arguments()).returncode == 1
    assert user.run("restore", ROOT / "Tests/Fixtures/0.1.0/tiltwire.db").returncode == 0
    assert user.json("token", "list") and (user.data / "unusable.db").read_bytes() == b"damaged" * 1000


def test_a_wrong_file_is_neither_restored_nor_overwritten(user, tmp_path):
    user.run("token", "create", "kept", "--can", "relay")
    (tmp_path / "text").write_text("Dear diary" * 100)
    (tmp_path / "empty").touch()
    with contextlib.closing(sqlite3.connect(tmp_path / "foreign")) as database:
        database.executescript("CREATE TABLE songs (name); PRAGMA user_version = 3")
    for name in ("text", "empty", "foreign", "missing", "."):
        assert user.run("restore", tmp_path / name).returncode == 2, name
    for target in (tmp_path / "text", tmp_path / "foreign", user.data / "tiltwire.db"):
        assert user.run("backup", target).returncode == 2
    assert (tmp_path / "text").read_text() == "Dear diary" * 100
    assert [token["name"] for token in user.json("token", "list")] == ["kept"]
