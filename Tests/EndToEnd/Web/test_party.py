"""Players' numbers, names and colours, and guests who expire."""

import signal
import sqlite3
import time
from contextlib import closing

import pytest

from events import KEYS
from phones import Party, Phone
from programs import wait_for
from usage import expect_sleep

BTN_A = 0x130


def seating(site):
    return {each["player"]: each["name"] for each in site.user.json("players")}


def stored(site, query):
    with closing(sqlite3.connect(site.user.data / "tiltwire.db")) as database:
        return database.execute(query).fetchall()


def guest(site, right, term):
    browser = site.browser()
    assert browser.redeem(site.user.json("pair", "--can", right, "--for", term)["url"]).status == 200
    return browser


def test_players_are_listed_and_exchanged_with_nothing_left_held(unstarted):
    site = unstarted.start("--profile", "gamepad")
    assert "Nobody is playing" in site.user.run("players").stderr
    with Party(site.user, site.host) as party:
        ann, bob = party.join(name="Ann"), party.join("gamepad", name="Bob")
        assert bob.browser.call("device.set", {"colour": "pink"}).json["colour"] == "#ff8fd0"
        assert bob.browser.call("device.set", {"colour": "#000000"}).error == (400, "bad_arguments")
        rows = [row.split() for row in site.user.run("players").stdout.splitlines()]
        assert [(row[0], row[1], row[-1]) for row in rows[1:]] == [("1", "blue", "Ann"), ("2", "pink", "Bob")]

        ann.press("A")
        assert [each["name"] for each in site.user.json("players", "move", "bob", "1")] == ["Bob", "Ann"]
        assert site.events.edges[:2] == [(BTN_A, 1), (BTN_A, 0)]
        assert (ann.release("A").gamepad, bob.send().gamepad) == (2, 1)
        site.events.expect("held", set())

        for words, status, cause in [
            (("3", "1"), 4, "Nobody is player 3"),
            (("1", "17"), 2, "1 to 16"),
            (("1", "x"), 2, "1 to 16"),
            (("Anne", "1"), 4, "Ann"),
        ]:
            result = site.user.run("players", "move", *words)
            assert (result.returncode, cause in result.stderr) == (status, True), result.stderr


def test_only_a_lone_player_takes_the_seat_of_one_who_is_away(site):
    with Party(site.user, site.host) as party:
        ann, bob = party.join(name="Ann"), party.join("gamepad", name="Bob")
        ann.say_goodbye()
        cy = party.join(name="Cy")
        assert seating(site) == {1: "Ann", 2: "Bob", 3: "Cy"}
        wait_for(lambda: not bob.browser.call("device.get").json["mayTakeFirstSeat"])
        assert bob.browser.call("player.seat", {"player": 1}).error == (412, "conflict")
        cy.say_goodbye()
        bob.browser.events().event("device", lambda device: device["mayTakeFirstSeat"])
        assert bob.browser.call("player.seat", {"player": 1}).status == 200
        assert seating(site) == {1: "Bob", 2: "Ann", 3: "Cy"}


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_seats_outlast_a_restart_but_not_their_time(site, how):
    ann, _ = (Phone(site.phone(name=name)).join() for name in ("Ann", "Bob"))
    site.user.json("players", "move", "2", "1")
    wait_for(lambda: stored(site, "SELECT number, device FROM seats") == [(1, 2), (2, 1)])
    site.host.stop(how)
    site.start("--web-port", site.host.web_port)
    assert [(each["playing"], 0 < each["keptFor"] <= 600) for each in site.user.json("players")] == [
        (False, True)
    ] * 2
    Phone(site.phone(name="Cy")).join()
    ann.join()
    assert seating(site) == {1: "Bob", 2: "Ann", 3: "Cy"}

    site.host.stop()
    with closing(sqlite3.connect(site.user.data / "tiltwire.db")) as database, database:
        database.execute("UPDATE seats SET kept_until = kept_until - 601")
    site.start("--web-port", site.host.web_port)
    ann.join()
    assert seating(site) == {1: "Ann"}


def test_a_guest_lands_on_a_gamepad_and_follows_the_host_to_another(site):
    offer = site.user.json("pair", "--can", "gamepad", "--for", "6h")
    assert ("?gamepad" in offer["url"], offer["worksOnce"], offer["lasts"]) == (True, False, 21600)
    browser = site.browser()
    device = browser.redeem(offer["url"]).json
    assert (device["profile"]["name"], device["mode"]) == ("gamepad", "off")
    assert device["pairedUntil"] == pytest.approx(time.time() + 21600, abs=120)
    assert "gamepad (" in site.user.run("devices", "list").stdout
    listed = {each["name"] for each in browser.call("profile.list").json}
    assert {"gamepad", "wheel"} <= listed and "classic" not in listed
    assert browser.call("profile.choose", {"name": "classic"}).error == (403, "forbidden")
    site.user.run("profile", "use", "wheel")
    assert browser.call("device.get").json["profile"]["name"] == "wheel"


@pytest.mark.parametrize("term", ["6", "0s", "2w", "367d"])
def test_a_bad_term_is_refused_before_a_host_is_looked_for(user, term):
    result = user.run("pair", "--for", term)
    assert (result.returncode, "--for takes" in result.stderr) == (2, True)


def test_at_expiry_keys_rise_and_connections_close_also_after_a_restart(unstarted, clock):
    site = unstarted.start("--profile", "classic")
    owner, browser = site.phone(), guest(site, "control", "1h")
    assert owner.redeem(site.user.json("pair", "--can", "control,relay", "--for", "1h")["url"]).status == 200
    site.restart("--profile", "classic")
    link, stream = site.user.json("pair")["url"], browser.events()
    phone = Phone(browser).join()
    phone.press("I")
    wait_for(lambda: phone.send() and site.events.held == {KEYS["I"]}, "the key to be down")
    clock.set(3601)
    stream.event("revoked")
    assert (stream.rest(), site.events.held) == (b"", set())
    site.host.wait_for_log("pairing of 'Phone' .device 2. has expired")
    assert browser.call("device.get").error == (401, "unauthenticated")
    assert owner.call("device.get").json["rights"] == ["control"]
    assert site.user.json("players") == []
    wait_for(lambda: stored(site, "SELECT id, rights FROM devices") == [(1, "control")])
    assert site.browser().redeem(link).status == 200, "Unlike revoking, it leaves the party's link open"


def test_a_guest_who_expired_while_the_host_was_off_stays_out(unstarted, clock):
    site = unstarted.start()
    browser = guest(site, "gamepad", "1h")
    site.host.stop()
    clock.set(3601)
    assert site.user.json("devices", "list") == []
    clock.set(0)
    site.restart()
    assert browser.call("device.get").error == (401, "unauthenticated")


def test_an_idle_host_wakes_for_an_expiry_and_for_nothing_else(site):
    guest(site, "gamepad", "6h")
    link = site.user.json("pair", "--for", "3s")["url"]
    # On a slow machine the link can end first.
    if site.browser().redeem(link).status != 200:
        guest(site, "control", "20s")
    site.host.wait_for_log("device 2. has expired")
    expect_sleep(site.host.pid, 2)
