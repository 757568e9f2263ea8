"""The web port as a plain HTTP server."""

import re
import socket
import ssl
import subprocess
import zlib

import pytest

from programs import ROOT, host_arguments, wait_for
from web import HANDSHAKE, Line

GET = b"GET / HTTP/1.1\r\nHost: localhost\r\n"


def test_every_file_of_the_pages_is_served_as_it_is(site):
    browser = site.browser()
    files = {f"/{path.parent.name}/{path.name}": path for path in ROOT.glob("Sources/Pages/*/[!.]*")}
    assert len({path.name for path in files.values()}) == len(files), "Each file also goes by its bare name"
    files |= {f"/{path.name}": path for path in files.values()}
    for target, path in files.items():
        response = browser.get(target)
        assert response.body == path.read_bytes(), f"{target} is missing from CSources/CAssets/files.h"
        assert response.headers["Content-Type"] != "application/octet-stream"
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    for target in ("/nothing", "/../tiltwire.db", "//index.html", "/index.html%00"):
        assert browser.get(target).error == (404, "not_found")


@pytest.mark.parametrize(
    ("target", "name"), [("/", "index"), ("/?garage", "index"), ("/dashboard", "dashboard")]
)
def test_a_page_needs_one_script_and_one_style_sheet_that_can_be_kept(site, target, name):
    browser = site.browser()
    response = browser.get(target)
    assert response.headers["Cache-Control"] == "no-store"
    page = response.body.decode()
    written = browser.get(f"/{name}.html").body.decode()
    assert page.partition("</head>")[2] == written.partition("</head>")[2]
    style, script = re.findall(r'"(/v/\w+/[^"]+)"', page)
    assert re.findall(r'"(/[^"]+\.(?:js|css))"', page) == [style, script]
    sheets = re.findall(r'"(/[^"]+\.css)"', written)
    assert browser.get(style).body == b"".join(browser.get(sheet).body for sheet in sheets)
    assert not re.search(rb"^import ", browser.get(script).body, re.M)
    line = browser.connect()
    for path in style, script:
        line.send(browser.wording("GET", path, headers={"Accept-Encoding": "gzip, deflate, br"}))
        file = line.response()
        assert zlib.decompress(file.body) == browser.get(path).body
        assert file.headers["Content-Encoding"] == "deflate"
        assert file.headers.get_all("Cache-Control") == ["max-age=31536000, immutable"]


def test_other_files_are_kept_only_while_they_are_current(site):
    browser = site.browser()
    file = browser.get("/shared/dom.js")
    assert file.headers["Cache-Control"] == "no-cache"
    line = browser.connect()
    for tag in (file.headers["ETag"], '"older"'):
        line.send(browser.wording("GET", "/shared/dom.js", headers={"If-None-Match": tag}))
    assert line.head().status == 304
    assert line.response().body == file.body
    older = browser.get("/v/0/shared/dom.js")
    assert (older.status, older.headers["Cache-Control"]) == (200, "no-store")
    for target in ("/v/", "/v/0", "/v/0/", "/v/0/nothing.js"):
        assert browser.get(target).error == (404, "not_found")


def test_head_has_no_body_and_wrong_methods_are_told_the_right_one(site):
    browser = site.phone()
    line = browser.connect()
    line.send(browser.wording("HEAD", "/") + browser.wording("GET", "/call?cmd=device.get"))
    assert int(line.head().headers["Content-Length"]) == len(browser.get("/").body)
    refusal = line.response()
    assert (refusal.status, refusal.headers["Allow"]) == (405, "POST")
    assert browser.request("POST", "/").status == 405


def test_plain_http_gets_a_redirect_and_nothing_else(site):
    browser = site.phone()
    for method, target in (("GET", "/dashboard?x=1"), ("POST", "/call?cmd=device.get")):
        line = Line(browser.dial())
        line.send(browser.wording(method, target))
        response = line.response()
        assert (response.status, response.headers["Location"]) == (307, f"https://{browser.place}{target}")
        assert response.body + line.rest() == b""
    line = Line(browser.dial())
    line.send(browser.wording("GET", "/", headers={"Host": "elsewhere.example"}))
    assert line.response().status == 403


def test_only_the_hosts_own_names_are_answered(site):
    browser = site.browser()
    machine = socket.gethostname().split(".")[0]
    for name in ("localhost", "LOCALHOST.:1", f"{machine}.local:26780", machine, "[::1]:8", "192.168.7.7"):
        assert browser.get("/", {"Host": name, "Origin": None}).status == 200, name
    refusal = browser.get("/", {"Host": "rebound.example", "Origin": None})
    assert refusal.status == 403 and "--name rebound.example" in refusal.json["error"]["message"]
    for name in (None, "", "a b", "localhost:x", "localhost/x", "user@localhost"):
        assert browser.get("/", {"Host": name, "Origin": None}).status == 400, name


def test_other_origins_are_refused_even_with_a_key(site):
    browser = site.phone()
    for origin in ("https://elsewhere.example", "null", f"http://{browser.place}", "https://127.0.0.1:1"):
        for method, target in (("POST", "/call?cmd=device.get"), ("POST", "/pair"), ("GET", "/socket")):
            headers = {"Origin": origin} | (HANDSHAKE if method == "GET" else {})
            assert browser.request(method, target, headers=headers).error == (403, "forbidden")
    assert browser.request("POST", "/call?cmd=device.get", headers={"Origin": None}).status == 200


def test_pipelined_posts_are_answered_in_order(site):
    browser = site.phone()
    line = browser.connect()
    names = [f"phone {number}" for number in range(40)]
    line.send(b"".join(browser.wording("POST", "/call?cmd=device.set", {"name": name}) for name in names))
    assert [line.response().json["name"] for _ in names] == names
    site.rests()


def test_a_client_that_asks_faster_than_it_reads_gets_every_answer(site):
    browser = site.browser()
    page = browser.get("/").body
    line = browser.connect()
    line.send((GET + b"\r\n") * 500)
    site.rests()
    assert all(line.response().body == page for _ in range(500))


def test_a_chunked_post_is_read_however_it_is_cut_up(site):
    browser = site.phone()
    line = browser.connect()
    headers = {"Transfer-Encoding": "chunked", "X-Empty": ""}
    body = b'5\r\n{"nam\r\n9\r\ne":"Ann"}\r\n0\r\nOrigin: https://trailer.example\r\n\r\n'
    for byte in browser.wording("POST", "/call?cmd=device.set", headers=headers | {"Origin": None}) + body:
        line.send(bytes([byte]))
    assert line.response().json["name"] == "Ann"


def test_a_client_that_waits_for_continue_gets_it(site):
    browser = site.phone()
    line = browser.connect()
    line.send(browser.wording("POST", "/call?cmd=device.get", b"{}", {"Expect": "100-continue"})[:-2])
    assert line.head().status == 100
    line.send(b"{}")
    assert line.response().status == 200


def test_malformed_requests_get_400_and_a_close(site):
    browser = site.browser()
    for request in (
        b"\x00\xff junk\r\n\r\n",
        GET + b"Bad Name: 1\r\n\r\n",
        GET + b"Content-Length: -1\r\n\r\n",
        GET + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        GET + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n",
    ):
        line = browser.connect()
        line.send(request)
        assert line.response().error == (400, "bad_arguments"), request
        assert line.rest() == b""


def test_half_open_connections_neither_spin_the_loop_nor_hold_others_up(site):
    browser = site.browser()
    silent, partial, cut_record = browser.dial(), browser.dial(), browser.connect()
    partial.sendall(b"\x16\x03\x01\x02\x00\x01")
    socket.socket.send(cut_record.socket, b"\x17\x03\x03\x00\x40abc")
    assert browser.get("/").status == 200
    site.rests()
    silent.close()


def test_a_closed_event_stream_is_let_go(site):
    browser = site.phone()
    stream = browser.events()
    stream.event("clock")
    assert site.user.json("devices", "list")[0]["connected"]
    stream.close()
    wait_for(lambda: not site.user.json("devices", "list")[0]["connected"], "the stream to end")
    site.rests()


def test_tls_1_2_works_and_weak_ciphers_do_not(site):
    browser = site.browser()
    browser.tls.maximum_version = ssl.TLSVersion.TLSv1_2
    assert browser.get("/").status == 200
    browser.tls.set_ciphers("ECDHE-ECDSA-AES128-SHA")
    with pytest.raises(ssl.SSLError):
        browser.get("/")


def test_a_busy_web_port_names_the_fix(user):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = user.run("host", *host_arguments("--web-port", port))
    assert result.returncode == 1
    assert f"127.0.0.1:{port}" in result.stderr and "--web-port" in result.stderr


def test_no_web_opens_no_tcp_port(user):
    host = user.start_host("--no-web")
    listeners = subprocess.run(["ss", "-Hlntup"], capture_output=True, text=True, check=True).stdout
    assert [line.split()[0] for line in listeners.splitlines() if f"pid={host.pid}," in line] == ["udp"]
    assert "native clients only" in user.run("pair").stdout
    result = user.run("dashboard")
    assert result.returncode == 1 and "--no-web" in result.stderr
    assert user.json("devices", "list") == []
