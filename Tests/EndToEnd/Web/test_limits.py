"""Each stated limit, at its edge and past it."""

import contextlib
import re
import resource
import subprocess

import pytest

from programs import wait_for
from web import Line, Player


def test_headers(site):
    browser = site.browser()
    assert browser.get("/", {"X-Padding": "x" * 16000}).status == 200
    for response in (browser.get("/", {"X-Padding": "x" * 16400}), browser.get("/" + "x" * 1_000_000)):
        assert response.status == 431 and "16384 bytes" in response.json["error"]["message"]


def test_bodies(site):
    phone = site.phone()
    target = "/call?cmd=device.get"
    assert phone.request("POST", target, b"{}".ljust(65536)).status == 200
    assert phone.request("POST", target, b"{}".ljust(65537)).status == 413
    # The refusal does not wait for the body.
    assert phone.request("POST", target, headers={"Content-Length": 10**12}).status == 413
    chunks = (b"1000\r\n" + b" " * 4096 + b"\r\n") * 17
    assert (
        phone.request("POST", target, chunks, {"Transfer-Encoding": "chunked", "Content-Length": None}).status
        == 413
    )
    assert phone.request("POST", "/pair", b"[" * 60000).status == 400


def test_connections_from_one_address(site):
    browser = site.browser()
    lines = [browser.connect() for _ in range(64)]
    with pytest.raises(OSError):
        browser.get("/")
    site.host.wait_for_log("Refused a web connection from 127.0.0.1: it already has 64")
    assert site.browser(source="127.0.0.2").get("/").status == 200
    before = site.descriptors()
    lines.pop().close()

    def is_let_in():
        with contextlib.suppress(OSError):
            return browser.get("/").status == 200

    wait_for(is_let_in, "room for another connection")
    wait_for(lambda: site.descriptors() < before, "the closed connections to be let go")


@pytest.mark.parametrize(("descriptors", "limit"), [(2048, 512), (100, 50)])
def test_a_full_server_gives_up_its_stalest_idle_connection(unstarted, descriptors, limit):
    site = unstarted.start(prefix=["prlimit", f"--nofile={descriptors}"])
    stream = site.phone().socket()
    browsers = [site.browser(source=f"127.0.1.{number + 1}") for number in range(10)]
    idle = [browsers[0].connect() for _ in range(2)]
    # A handshake ends later for the host than for its client. An answer shows that it has.
    for line in idle:
        line.send(browsers[0].wording("GET", "/"))
        assert line.response().status == 200
    idle += [browsers[number % 10].dial() for number in range(limit - 3)]
    idle.append(site.browser().connect())
    idle[0].socket.settimeout(10)
    assert idle[0].rest() == b""
    idle[1].send(browsers[1].wording("GET", "/"))
    assert idle[1].response().status == 200
    Player(stream.exchange)


def test_streams_of_one_device(site):
    phone = site.phone()
    streams = [phone.events() for _ in range(17)]
    for stream in streams[1:]:
        stream.event("device")
    wait_for(lambda: not streams[0].reader.readline(), "the oldest stream to end")
    streams[1].event("clock")
    streams[1].event("clock")


def test_running_out_of_descriptors_does_not_spin_the_loop(site):
    browser = site.browser()
    usual = resource.prlimit(site.host.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(site.host.pid, resource.RLIMIT_NOFILE, (3, usual[1]))
    waiting = Line(browser.dial())
    waiting.send(browser.wording("GET", "/"))
    site.rests()
    resource.prlimit(site.host.pid, resource.RLIMIT_NOFILE, usual)
    assert waiting.response().status == 307


def test_time_for_a_handshake_a_request_and_an_idle_connection(site):
    browser = site.browser()
    idle, unfinished, silent = browser.connect(), browser.connect(), Line(browser.dial())
    unfinished.send(b"GET / HTTP/1.1\r\n")
    half_greeted = Line(browser.dial())
    half_greeted.send(b"\x16\x03\x01\x02\x00\x01")
    for line in (silent, half_greeted, unfinished):
        # Less than the time that an idle connection gets.
        line.socket.settimeout(20)
        assert line.rest() == b""
    assert idle.rest() == b""


def test_handshakes_files_and_answers_keep_off_the_input_loop(site):
    phone = site.phone()
    stream = phone.socket()
    player = Player(stream.exchange)
    trace = site.events.path.with_name("trace")
    # Without -f it follows the first thread alone, which is the input loop's.
    command = ["strace", "-e", "trace=write,accept4", "-s", "1", "-xx", "-o", trace]
    with subprocess.Popen([*command, "-p", str(site.host.pid)], stderr=subprocess.PIPE) as tracer:
        try:
            assert b"attached" in tracer.stderr.readline()
            for _ in range(10):
                assert site.browser().get("/shared/icon.png").status == 200
            assert len(phone.request("POST", "/call?cmd=profile.options").body) > 4000
            stream.exchange(player.frame())
        finally:
            tracer.terminate()
    calls = trace.read_text()
    # A TLS record starts with 0x17 if it holds data, and with 0x16 if it is part of a handshake.
    assert "accept4" not in calls and r'"\x16"' not in calls
    assert 0 < max(map(int, re.findall(r'"\\x17"\.*, (\d+)', calls))) < 200


def test_endless_key_updates_end_the_connection(site):
    command = ["openssl", "s_client", "-brief", "-connect", f"127.0.0.1:{site.host.web_port}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, bufsize=0, **pipes) as client:
        updates = 0
        with contextlib.suppress(BrokenPipeError):
            while updates < 5000:
                client.stdin.write(b"k\n")
                if b"KEYUPDATE\n" not in iter(client.stderr.readline, b""):
                    break
                updates += 1
        client.kill()
    assert 25 < updates < 5000


def test_attempts_to_pair(site):
    link = site.user.json("pair")["url"]
    browser = site.browser()
    assert {browser.redeem("#" + "0" * 32).status for _ in range(20)} == {401}
    assert browser.redeem(link).error == (429, "busy")
    assert site.browser(source="127.0.0.2").redeem(link).status == 200


def test_paired_devices(site):
    link = site.user.json("pair")["url"]
    browser = site.browser()
    line = browser.connect()
    line.send(browser.wording("POST", "/pair", {"secret": link.split("#")[1]}) * 256)
    assert {line.response().status for _ in range(256)} == {200}
    once = site.user.json("pair", "--can", "relay")["url"]
    refusal = browser.redeem(once)
    assert refusal.status == 429 and "devices revoke" in refusal.json["error"]["message"]
    browser.open_dashboard()


def test_open_dashboards(site):
    admin = site.phone("admin")
    dashboards = [site.browser() for _ in range(17)]
    for dashboard in dashboards:
        dashboard.redeem(admin.call("dashboard").json["url"])
    assert [dashboard.call("status", dashboard="").status for dashboard in dashboards[:2]] == [401, 200]
