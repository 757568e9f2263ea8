"""Whatever was accepted reads back, and only when it is needed."""

import contextlib
import json
import sqlite3

from profiles import control, profile
from web import Browser


def bound(name, arguments):
    return profile(name, controls=[control(0, action="command:status", arguments=arguments)])


def fill(user, statement, rows):
    user.run("profile", "list", check=True)
    with contextlib.closing(sqlite3.connect(user.data / "tiltwire.db")) as database, database:
        database.executemany(statement, rows)


def test_odd_text_and_numbers_read_back_and_import_again(user):
    arguments = {"a\0b": {"\0": "\0"}, "a": [1e308, 5e-324, 2**63, "\ufeff\x7f\U0010ffff"], "": None}
    user.run("call", "profile.import", json.dumps({"profile": bound("n\0l", arguments)}), check=True)
    stored = json.loads(user.run("call", "profile.get", json.dumps({"name": "n\0l"})).stdout)
    arguments["a"][2] = float(2**63)
    assert stored["controls"][0]["arguments"] == arguments
    assert "unchanged" in user.run("profile", "import", "-", input=json.dumps(stored)).stdout


def test_a_copy_is_measured_under_its_own_name(user):
    def store(name, padding):
        return user.run("profile", "import", "-", input=json.dumps(bound(name, {"a": "x" * padding})))

    store("wij", 0)
    room = (60 << 10) - len(user.run("profile", "export", "wij").stdout.removesuffix("\n"))
    assert "60 KiB" in store("wii", room).stderr
    # As the first release stored it.
    file = json.dumps(bound("wii copy", {"a": "x" * room}))
    fill(user, "INSERT INTO profiles VALUES (?, ?)", [("wii copy", file)])
    assert "x" * room in user.run("profile", "export", "wii copy").stdout


def test_a_damaged_profile_is_noticed_only_when_it_is_needed(user):
    fill(user, "INSERT INTO profiles VALUES (?, ?)", [("bad", '{"version": "hunter2"}')])
    assert user.run("profile", "list").stderr == ""
    host = user.start_host()
    assert "'bad'" not in host.log
    answer = Browser(user, host).pair().call("profile.choose", {"name": "bad"})
    assert (b"damaged" in answer.body, b"hunter2" in answer.body) == (True, False)
    host.wait_for_log("'bad' cannot be read.*hunter2")
    user.run("profile", "delete", "bad", check=True)


def test_every_device_gets_its_own_of_many_large_profiles(user):
    host = user.start_host()
    phones = [Browser(user, host).pair() for _ in range(8)]
    host.stop()
    files = [(phone.id, json.dumps(profile(phone.id, 256))) for phone in phones]
    fill(user, "INSERT INTO profiles VALUES (?, ?)", files)
    fill(user, "INSERT INTO profile_choices VALUES (?, ?)", [(phone.id, phone.id) for phone in phones])
    host = user.start_host()
    for phone in phones:
        phone.host = host
    assert phones[0].call("device.get").json["profile"]["name"] == phones[0].id
    for phone in phones:
        phone.events().event("device", lambda device, phone=phone: device["profile"]["name"] == phone.id)


def test_a_saved_profile_keeps_a_name_that_was_built_in_later(user):
    fill(user, "INSERT INTO profiles VALUES (?, ?)", [("Desktop", json.dumps(profile("Desktop")))])

    def listed():
        rows = user.json("profile", "list")
        return [(row["name"], row["builtIn"]) for row in rows if row["name"].lower() == "desktop"]

    assert listed() == [("Desktop", False)]
    assert len(json.loads(user.run("profile", "export", "desktop").stdout)["controls"]) == 1
    user.run("profile", "delete", "desktop", check=True)
    assert listed() == [("desktop", True)]
