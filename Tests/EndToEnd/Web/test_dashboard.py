"""The dashboard's key, and the events that pages are sent."""

from programs import wait_for
from web import Player


def test_the_link_works_once_and_its_key_is_apart_from_the_players(site):
    browser = site.phone()
    assert browser.call("status", dashboard="").status == 401
    link = site.user.run("dashboard", "--no-open").stdout.strip()
    assert link.startswith(f"https://{browser.place}/dashboard#")
    assert "Max-Age" not in browser.redeem(link).headers["Set-Cookie"]
    assert site.browser().redeem(link).status == 401
    assert (browser.call("status", dashboard="").status, browser.call("status").status) == (200, 403)
    assert browser.request("POST", "/frame?dashboard").status == 403
    assert [device["rights"] for device in site.user.json("devices", "list")] == [["control"]]


def test_on_a_desktop_the_link_is_opened(site, tmp_path):
    opener, opened = tmp_path / "xdg-open", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    opener.chmod(0o700)
    opened.touch()
    env = {"PATH": str(tmp_path), "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    assert "Open this link" in site.user.run("dashboard", env=env).stderr
    link = site.user.run("dashboard", env=env | {"WAYLAND_DISPLAY": "none"}).stdout
    assert wait_for(opened.read_text, "the opener to run") == link


def test_the_dashboard_follows_players_devices_and_settings(site):
    dashboard = site.browser().open_dashboard()
    stream = dashboard.socket("?dashboard")
    assert len(stream.event("device")["profile"]["controls"]) == 16
    phone = site.phone(name="Ann")
    own = phone.socket()
    stream.event("devices", lambda devices: [(d["name"], d["connected"]) for d in devices] == [("Ann", True)])
    player = Player(own.exchange)
    player.send(("I", 1))
    status = stream.event("status", lambda status: status["keys"] == ["KEY_A"])
    assert [(session["name"], session["held"]) for session in status["sessions"]] == [("Ann", ["I"])]
    own.close()
    stream.event("status", lambda status: status["sessions"] == [])
    dashboard.call("sensitivity.set", {"sensitivity": 0.75}, dashboard="")
    stream.event("status", lambda status: status["sensitivity"] == 0.75)


def test_a_phone_hears_of_its_own_settings_and_of_nothing_else(site):
    phone, dashboard = site.phone(), site.browser().open_dashboard()
    stream, watching = phone.events(), dashboard.events("?dashboard")
    dashboard.call("sensitivity.set", {"sensitivity": 0.75}, dashboard="")
    watching.event("status", lambda status: status["sensitivity"] == 0.75)
    phone.call("device.set", {"sensitivity": 0.25})
    dashboard.call("sensitivity.set", {"sensitivity": 1}, dashboard="")
    dashboard.call("devices.revoke", {"id": phone.id}, dashboard="")
    events = list(iter(stream.next_event, {"event": "revoked", "data": {}}))
    assert {event["event"] for event in events} == {"device", "clock"}
    assert [event["data"]["sensitivity"] for event in events if event["event"] == "device"] == [
        0.5,
        0.75,
        0.25,
    ]


def test_the_clock_runs_and_names_its_run(site):
    phone = site.phone()
    stream = phone.events()
    first, second = stream.event("clock"), stream.event("clock")
    assert second["now"] > first["now"] and second["run"] == first["run"]
    site.restart()
    assert phone.events().event("clock")["run"] != first["run"]
