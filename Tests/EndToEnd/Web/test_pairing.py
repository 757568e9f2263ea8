"""Links, codes, keys and rights, through the commands and the routes."""

import os
import pty
import re
import subprocess
from urllib.parse import parse_qs, urlsplit

import pytest

from programs import TILTWIRE, host_arguments, wait_for
from web import HANDSHAKE, Player

COLOURS = "\x1b[38;5;16;48;5;231m"


def scan(text, ink, paper):
    """What zbar reads in a picture of the terminal's block characters, without inverting it."""
    lines = [line for line in text.splitlines() if line and set(line) <= set(" ▀▄█")]
    width = max(map(len, lines)) + 8
    lines = [line.center(width) for line in ["", "", *lines, "", ""]]
    rows = [
        bytes(ink if cell in half else paper for cell in line for _ in range(4)) * 4
        for line in lines
        for half in ("▀█", "▄█")
    ]
    picture = f"P5 {width * 4} {len(rows) * 4} 255\n".encode() + b"".join(rows)
    command = ["zbarimg", "--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable", "-"]
    return subprocess.run(command, input=picture, capture_output=True).stdout.decode().strip()


def test_the_code_shown_at_the_start_scans_on_dark_and_light_terminals_and_pairs(site):
    log = site.host.log
    assert log.index("Listening on HTTPS 127.0.0.1:") < log.index("Ready")
    link = scan(log, ink=255, paper=0)
    assert link == scan(log, ink=0, paper=255) and link in log
    assert re.fullmatch(
        rf"https://127.0.0.1:{site.host.web_port}/\?udp={site.host.port}#[0-9a-f]{{32}}", link
    )
    response = site.browser().redeem(link, name="Ann")
    assert response.json["rights"] == ["control"]
    assert {"Secure", "HttpOnly", "SameSite=Strict", "Max-Age=34560000"} < set(
        response.headers["Set-Cookie"].split("; ")
    )
    site.host.wait_for_log(r"Paired 'Ann' \(device 1\) from 127.0.0.1, with control")


def test_on_a_terminal_the_code_is_black_on_white(site):
    ours, theirs = pty.openpty()
    env = site.user.env | {"TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen([TILTWIRE, "pair"], stdout=theirs, env=env):
        text = b""
        while b"Code" not in text:
            text += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    drawing = re.findall(re.escape(COLOURS) + "(.*)\x1b\\[0m", text.decode())
    link = scan("\n".join(drawing), ink=0, paper=255)
    assert site.browser().redeem(link).status == 200


@pytest.mark.parametrize("is_journal", [True, False])
def test_no_link_goes_to_the_journal(user, tmp_path, is_journal):
    log = tmp_path / "log"
    with log.open("w") as stream:
        env = {"JOURNAL_STREAM": f"{log.stat().st_dev}:{log.stat().st_ino + (not is_journal)}"}
        user.start("host", *host_arguments(), env=env, stderr=stream)
    wait_for(lambda: "Ready" in log.read_text(), log.read_text)
    assert ("https://" not in log.read_text()) == is_journal
    assert "tiltwire pair" in log.read_text()


def test_without_a_key_only_the_pages_the_authority_and_pairing_answer(site):
    site.phone()
    stranger = site.browser()
    for cookies in ({}, {"__Host-tiltwire": "0" * 64}, {"__Host-tiltwire": ""}):
        stranger.cookies = cookies
        for query in ("?", "?dashboard&"):
            refusals = [
                stranger.request("POST", f"/call{query}cmd=status"),
                stranger.request("POST", f"/call{query}cmd=nothing"),
                stranger.request("POST", f"/frame{query}"),
                stranger.get(f"/events{query}"),
                stranger.get(f"/socket{query}", HANDSHAKE),
            ]
            assert {refusal.error for refusal in refusals} == {(401, "unauthenticated")}
    assert stranger.get("/authority.crt").body == (site.user.data / "authority.crt").read_bytes()


def test_a_control_link_serves_several_phones_and_any_other_one(site):
    for rights, second in (("control", 200), ("relay", 401), ("control,relay", 401), ("admin", 401)):
        offer = site.user.json("pair", "--can", rights)
        assert ("garage" in parse_qs(urlsplit(offer["url"]).query, True)) == ("control" not in rights)
        assert site.browser().redeem(offer["url"]).json["rights"] == rights.split(",")
        assert site.browser().redeem(offer["nameUrl"]).status == second
        assert site.browser().request("POST", "/pair", {"code": offer["code"].lower()}).status == second


def test_five_wrong_codes_from_any_addresses_void_the_code_but_not_the_link(site):
    offer = site.user.json("pair")

    def enter(code, number):
        return site.browser(source=f"127.0.0.{number + 2}").request("POST", "/pair", {"code": code}).status

    assert [enter("UUUUUUUU", number) for number in range(4)] == [401] * 4
    assert enter(offer["code"], 4) == 200
    assert enter("UUUUUUUU", 5) == enter(offer["code"], 6) == 401
    assert site.browser().redeem(offer["url"]).status == 200


def test_a_paired_browser_keeps_its_device_and_gains_rights(site):
    phone = site.phone("relay", name="Ann")
    cookies = dict(phone.cookies)
    phone.pair("control", name="Ignored")
    site.host.wait_for_log("Paired 'Ann' .* with control, relay")
    assert phone.cookies == cookies
    (device,) = site.user.json("devices", "list")
    assert (device["name"], device["rights"]) == ("Ann", ["control", "relay"])


def test_bad_requests_to_pair_do_not_use_the_link_up(site):
    link = site.user.json("pair", "--can", "admin")["url"]
    browser = site.browser()
    for body in (b"", b"{", {}, {"secret": 5}):
        assert browser.request("POST", "/pair", body).error == (400, "bad_arguments")
    for name in ("", " ", "x" * 41, "a\x1b[2Jb", "two\nlines", "\u202eevil"):
        assert browser.redeem(link, name=name).error == (400, "bad_arguments")
    name = "<b>Zoë'); DROP TABLE devices;-- 📱"
    assert browser.redeem(link, name=name).json["name"] == name
    assert name in site.user.run("devices", "list").stdout


def test_pairings_and_settings_survive_a_restart_but_links_and_dashboards_do_not(site):
    phone = site.phone()
    phone.call("device.set", {"name": "Ann", "mode": "pointer", "sensitivity": 0.25})
    dashboard, link = site.browser().open_dashboard(), site.user.json("pair")["url"]
    site.restart()
    device = phone.call("device.get").json
    assert (device["name"], device["mode"], device["sensitivity"]) == ("Ann", "pointer", 0.25)
    Player(phone.socket().exchange)
    assert dashboard.call("status", dashboard="").status == site.browser().redeem(link).status == 401

    key = phone.cookies["__Host-tiltwire"]
    for path in (path for path in site.user.data.iterdir() if path.is_file()):
        assert key.encode() not in path.read_bytes() and bytes.fromhex(key) not in path.read_bytes()
        assert path.stat().st_mode & 0o077 == 0, path


def test_each_command_needs_its_right(site):
    player, opener, admin = (site.phone(right) for right in ("control", "relay", "admin"))
    for command in ("status", "pair", "dashboard", "devices.list"):
        assert [phone.call(command).status for phone in (player, opener, admin)] == [403, 403, 200]
    for command in ("devices.grant", "devices.revoke"):
        assert player.call(command, {"id": player.id, "rights": ["admin"]}).error == (403, "forbidden")
    assert opener.request("POST", "/frame").error == (403, "forbidden")
    Player(admin.socket().exchange)
    assert admin.call("staus").error == (404, "unknown_command")
    assert admin.call("devices.revoke", {"id": "99"}).error == (422, "not_found")
    for change in ({"sensitivity": 1.5}, {"mode": "laser"}, {"name": ""}):
        assert player.call("device.set", change).error == (400, "bad_arguments")


@pytest.mark.parametrize("change", [("revoke",), ("grant", "control")])
def test_what_an_admin_opened_ends_with_its_right(site, change):
    admin, owners, first, second = site.phone("admin"), *(site.browser() for _ in range(3))
    owners.open_dashboard()
    first.redeem(admin.call("dashboard").json["url"])
    second.redeem(first.call("dashboard", dashboard="").json["url"])
    streams = [browser.events("?dashboard") for browser in (admin, first, second)]
    link = admin.call("pair", {"rights": ["admin"]}).json["url"]
    site.user.run("devices", change[0], admin.id, *change[1:])
    assert [stream.event("revoked") for stream in streams] == [{}] * 3
    assert site.browser().redeem(link).status == 401
    assert [browser.call("status", dashboard="").status for browser in (admin, second, owners)] == [
        401,
        401,
        200,
    ]


def test_devices_works_without_a_host_and_links_do_not(site):
    kept, revoked = site.phone(), site.phone()
    user = site.user
    site.host.stop()
    assert user.run("devices", "grant", kept.id, "relay,Control").returncode == 0
    assert user.run("devices", "revoke", "0" + revoked.id).returncode == 4
    assert [user.run("devices", "revoke", revoked.id).returncode for _ in range(2)] == [0, 4]
    assert [(device["id"], device["rights"]) for device in user.json("devices", "list")] == [
        (kept.id, ["control", "relay"])
    ]
    assert user.run("pair", "--can", "relay").returncode == user.run("dashboard").returncode == 3
    for words in (("pair", "--can", "realy"), ("devices", "grant", kept.id, "realy")):
        result = user.run(*words)
        assert result.returncode == 2 and "Did you mean 'relay'?" in result.stderr
    site.restart()
    assert (kept.call("device.get").status, revoked.call("device.get").status) == (200, 401)
    assert site.phone().id not in (kept.id, revoked.id)
