"""SIGKILL in the middle of a save leaves what was there before or what was saved, never something between."""

import contextlib
import itertools
import json
import random
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from profiles import profile
from programs import PATIENCE, host_arguments, wait_for
from web import Browser


def killed_at(call, number):
    """A prefix that kills a program as it enters that system call for the `number`th time."""
    return [
        "strace",
        "-D",
        "-o",
        "/dev/null",
        "-e",
        f"trace={call}",
        "-e",
        f"inject={call}:signal=KILL:when={number}",
    ]


def assert_sound(user):
    with contextlib.closing(sqlite3.connect(user.data / "tiltwire.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_command_killed_at_each_of_its_writes(user, tmp_path):
    old, new = (tmp_path / name for name in ("old", "new"))
    for path in (old, new):
        path.write_text(json.dumps(profile(count=60, label=path.name * 20)))
    assert user.run("profile", "import", old).returncode == 0
    shutil.copytree(user.data, tmp_path / "before")
    outcomes = []
    for call in ("pwrite64", "fdatasync", "ftruncate", "unlink"):
        for number in range(1, 100):
            shutil.rmtree(user.data)
            shutil.copytree(tmp_path / "before", user.data)
            status = user.start("profile", "import", new, prefix=killed_at(call, number)).wait()
            controls = json.loads(user.run("profile", "export", "mine").stdout)["controls"]
            [label] = {control["label"][:3] for control in controls}
            assert len(controls) == 60
            assert_sound(user)
            outcomes.append((status, label))
            if status == 0:
                break
    assert set(outcomes) == {(-signal.SIGKILL, "old"), (-signal.SIGKILL, "new"), (0, "new")}


@pytest.mark.parametrize(("call", "stride"), [("pwrite64", 5), ("fdatasync", 1), ("write", 1)])
def test_a_host_killed_while_it_makes_its_data_starts_next_time(user, call, stride):
    for number in range(1, 200, stride):
        shutil.rmtree(user.data, ignore_errors=True)
        first = user.start("host", *host_arguments(), prefix=killed_at(call, number))
        wait_for(lambda first=first: first.process.poll() or "Ready" in first.log, "the first start")
        if "Ready" in first.log:
            break
        assert first.wait() == -signal.SIGKILL
        second = user.start_host()
        assert Browser(user, second).get("/").status == 200
        second.stop(signal.SIGKILL)
        assert_sound(user)
    assert 1 < number < 195


def test_a_host_killed_amid_saves_keeps_each_that_it_confirmed(house):
    script, chance, numbers = house.script("admin"), random.Random(1), itertools.count()
    profiles, devices = [], []

    def save_profiles():
        for number in itertools.islice(numbers, 100):
            assert script.call("profile.import", {"profile": profile(f"p{number}", 40)}).status == 200
            profiles.append(f"p{number}")

    def pair_devices():
        link = script.call("pair").json["url"]
        for _ in range(50):
            browser = Browser(house.user, house.host)
            assert browser.redeem(link).status == 200
            devices.append(browser)

    for _ in range(4):
        enough = len(profiles) + len(devices) + chance.randrange(3, 10)
        with ThreadPoolExecutor() as pool:
            savers = [pool.submit(saver) for saver in (save_profiles, pair_devices)]
            wait_for(lambda enough=enough: len(profiles) + len(devices) >= enough, "some saves")
            house.host.stop(signal.SIGKILL)
            assert all(isinstance(saver.exception(PATIENCE), OSError | None) for saver in savers)
        house.restart()
        saved = {
            row["name"]: row["controls"] for row in script.call("profile.list").json if not row["builtIn"]
        }
        assert set(profiles) <= set(saved) and set(saved.values()) <= {40}
        assert all(browser.call("device.get").status == 200 for browser in devices)
        assert_sound(house.user)
