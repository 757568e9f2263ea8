"""The host gets another address, at which a browser shows none of its cookies."""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from phones import Phone
from programs import wait_for

NEW = "127.0.0.2"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X)"


def move(site):
    site.restart("--bind", NEW)
    return site.browser(address=NEW)


def names(site):
    return [device["name"] for device in site.user.json("devices", "list")]


def test_a_phone_is_recognised_and_keeps_its_name_colour_profile_and_seat(site):
    others, old = site.phone("control,relay", name="Owner"), site.phone(name="Ann")
    old.call("device.set", {"colour": "pink"})
    old.call("profile.choose", {"name": "wheel"})
    for browser in (others, old):
        Phone(browser).join()
    assert (
        "candidates" not in site.browser().redeem(site.user.json("pair")["url"], mayAsk=True, name="Cy").json
    )
    site.user.run("devices", "revoke", "3")
    before, new = old.call("device.get").json, move(site)
    link = site.user.json("pair")["url"]

    assert new.redeem(link, mayAsk=True).json == {
        "candidates": [{"id": "2", "name": "Ann", "colour": "#ff8fd0"}]
    }
    assert new.redeem(link, device="1").error == (412, "conflict"), "A word wins no right that the link lacks"
    after = new.redeem(link, device="2", name="Browser").json
    assert after | {"mayTakeFirstSeat": None} == before | {"mayTakeFirstSeat": None}
    assert (names(site), Phone(new).join().send().gamepad) == (["Owner", "Ann"], 2)

    stranger = site.browser(address=NEW)
    assert stranger.redeem(link, device="2").error == (412, "conflict")
    stranger.cookies = old.cookies
    assert stranger.call("device.get").error == (401, "unauthenticated")


def test_nobody_is_asked_about_another_kind_of_phone_or_one_that_lasts_longer(site):
    site.phone()
    new = move(site)
    form = {"secret": urlsplit(site.user.json("pair")["url"]).fragment, "mayAsk": True}
    assert new.request("POST", "/pair", form, {"User-Agent": IPHONE}).json["id"] == "2"
    link = site.user.json("pair", "--for", "1h")["url"]
    assert site.browser(address=NEW).redeem(link, mayAsk=True).json["id"] == "3"


def test_a_link_for_one_device_brings_all_its_rights_back_and_ends_its_double(site):
    site.phone("control,relay", name="Owner")
    new = move(site)
    assert "tiltwire pair --device 1" in site.user.run("pair").stdout
    new.pair(name="Double")
    link = site.user.json("pair", "--device", "1")["url"]
    assert (new.redeem(link).json["rights"], names(site)) == (["control", "relay"], ["Owner"])
    assert site.browser(address=NEW).redeem(link).error == (401, "unauthenticated")
    assert "--device" not in site.user.run("pair").stdout
    for words in (["--device", "9"], ["--device", "1", "--can", "admin"]):
        assert site.user.run("pair", *words).returncode != 0


def test_a_spare_link_works_once_at_the_name_and_ends_the_old_key(unstarted):
    site = unstarted.start("--name", "desk.local")
    old = site.phone("relay")
    link = old.call("device.spare").json["url"]
    assert link.startswith(f"https://desk.local:{site.host.web_port}/?garage")
    assert urlsplit(link).fragment.encode() not in b"".join(
        f.read_bytes() for f in site.user.data.glob("*.db*")
    )
    site.restart("--name", "desk.local")
    player = site.browser(name="desk.local").pair()
    assert player.redeem(link).error == (412, "conflict"), "It would lose its right to play"

    stream, new = old.events(), site.browser(name="desk.local")
    assert new.redeem(link).json["id"] == old.id
    stream.event("revoked")
    assert (old.call("relay.list").status, new.call("relay.list").status) == (401, 200)
    assert site.browser(name="desk.local").redeem(link).status == 401


@pytest.mark.parametrize("way", ["socket", "events"])
def test_a_phone_of_an_earlier_release_gets_its_origin_when_it_connects(site, way):
    phone = site.phone()
    site.host.stop()
    with closing(sqlite3.connect(site.user.data / "tiltwire.db")) as database, database:
        database.execute("UPDATE devices SET origin = NULL, platform = NULL, colour = NULL")
    site.restart()
    assert getattr(phone, way)().event("device")["colour"] == "#5cb3ff"
    wait_for(lambda: site.user.json("devices", "list")[0].get("origin") == "127.0.0.1")
