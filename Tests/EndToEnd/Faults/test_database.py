"""A database that is damaged, or from a newer version, is refused and left as it is."""

import contextlib
import signal
import sqlite3

import pytest

from programs import host_arguments

PAGE = 4096


def query(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchone()


def overwrite(path, offset, junk):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(junk)


def first_page(path, table):
    return (query(path, f"SELECT rootpage FROM sqlite_schema WHERE name = '{table}'")[0] - 1) * PAGE


DAMAGE = {
    "header": lambda path: overwrite(path, 0, b"Not SQLite"),
    "schema": lambda path: overwrite(path, 100, b"\xff" * 100),
    "half of the pages": lambda path: path.write_bytes(path.read_bytes()[: 8 * PAGE]),
    "part of the first page": lambda path: path.write_bytes(path.read_bytes()[:200]),
    "a page that starting reads": lambda path: overwrite(path, first_page(path, "devices"), b"\xff" * PAGE),
    "a page that starting does not read": lambda path: overwrite(
        path, first_page(path, "receipts"), bytes(PAGE)
    ),
}


def assert_refused(user, cure, *files):
    before = [file.read_bytes() for file in files]
    commands = [["host", *host_arguments("--sensitivity", 1)], ["token", "create", "new", "--can", "relay"]]
    for words in [*commands, ["relay", "list"]]:
        result = user.run(*words, timeout=20)
        assert (result.returncode, result.stdout) == (1, "")
        assert str(files[0]) in result.stderr and cure in result.stderr
    assert [file.read_bytes() for file in files] == before


@pytest.mark.parametrize("place", DAMAGE)
def test_damage_is_found_at_the_start_and_the_cure_works(user, place):
    path = user.data / "tiltwire.db"
    user.run("token", "create", "kept", "--can", "relay")
    backup = path.read_bytes()
    DAMAGE[place](path)
    assert_refused(user, "move it away", path)
    for file in user.data.glob("tiltwire.db*"):
        file.unlink()
    path.write_bytes(backup)
    assert [token["name"] for token in user.json("token", "list")] == ["kept"]


@pytest.mark.parametrize("fault", ["newer", "damaged"])
def test_the_journal_of_a_killed_host_is_not_copied_into_a_refused_file(user, fault):
    path = user.data / "tiltwire.db"
    user.run("token", "list")
    page = first_page(path, "receipts")
    host = user.start_host()
    if fault == "newer":
        query(path, "PRAGMA user_version = 999")
    host.stop(signal.SIGKILL)
    if fault == "damaged":
        overwrite(path, page, bytes(PAGE))
    journal = user.data / "tiltwire.db-wal"
    assert journal.stat().st_size > 0
    assert_refused(user, {"newer": "Upgrade Tiltwire", "damaged": "move it away"}[fault], path, journal)
