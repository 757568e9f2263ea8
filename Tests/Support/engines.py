"""Chromium, Firefox and WebKit behind one small interface: open a page, run a script, and move a finger.

Firefox and WebKit run on a network that has only the host, because they call their makers by themselves.
"""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Error

from browser import PORTRAIT
from namespaces import Lan
from programs import PATIENCE, wait_for

# Hands a socket of the machine's network to the test, through standard input.
MAKE_SOCKET = """import socket
made = socket.socket()
socket.send_fds(socket.socket(fileno=0), [b"."], [made.fileno()])"""
FIREFOX_SETTINGS = {
    "dom.w3c_touch_events.enabled": 1,
    "network.manage-offline-status": False,
    # Each of these would cost another process.
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}


class Chromium:
    """It is told to ignore nothing, so it meets the certificate warning as a person does."""

    prefix, address = (), "127.0.0.1"
    has_fingers = has_channel = True

    def __init__(self, browser):
        viewport = dict(zip(("width", "height"), PORTRAIT, strict=True))
        self.context = browser.new_context(viewport=viewport, has_touch=True, is_mobile=True)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.grant_permissions(["accelerometer", "gyroscope", "magnetometer"])
        self.page = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.page)
        self.fingers = {}
        self.warnings = 0

    def open(self, url):
        try:
            self.page.goto(url)
        except Error as error:
            assert "ERR_CERT_AUTHORITY_INVALID" in error.message
            self.warnings += 1
            self.page.locator("#details-button").click()
            with self.page.expect_navigation():
                self.page.locator("#proceed-link").click()

    def run(self, script, *arguments):
        return self.page.evaluate(f"given => (function () {{{script}}})(...given)", list(arguments))

    def down(self, finger, x, y):
        self._touch("touchStart", finger, x, y)

    def move(self, finger, x, y):
        self._touch("touchMove", finger, x, y)

    def up(self, finger):
        self.devtools.send(
            "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [self.fingers.pop(finger)]}
        )

    def tap(self, x, y):
        self.page.touchscreen.tap(x, y)

    def close(self):
        self.context.close()

    def _touch(self, kind, finger, x, y):
        self.fingers[finger] = {"id": finger, "x": x, "y": y}
        self.devtools.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [*self.fingers.values()]}
        )


class WebDriven:
    """A browser that takes WebDriver's commands, which a subclass's `command` delivers."""

    address = "10.77.0.1"

    def __init__(self, home):
        self.lan = Lan()
        self.machine = self.lan.laptop
        # The host runs behind this, and listens on `address`.
        self.prefix = self.lan.desk.prefix
        self.environment = ["env", f"HOME={home}", f"XDG_RUNTIME_DIR={home}"]
        self.programs = []

    def open(self, url):
        # A link that differs only after its # would not load the page anew.
        for place in ("about:blank", url):
            self.command("Navigate", url=place)

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)

    def down(self, finger, x, y):
        self._act(finger, self._move_to(x, y), {"type": "pointerDown", "button": 0})

    def move(self, finger, x, y):
        self._act(finger, self._move_to(x, y))

    def up(self, finger):
        self._act(finger, {"type": "pointerUp", "button": 0})

    def tap(self, x, y):
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act(0, self._move_to(x, y), *press)

    def close(self):
        for program in reversed(self.programs):
            if program.process.poll() is None:
                os.killpg(program.pid, signal.SIGKILL)
        self.machine.close()
        self.lan.desk.close()

    def _start(self, *words):
        """In a process group of its own, which takes in all that it starts."""
        self.programs.append(self.machine.start(*self.environment, *words, start_new_session=True))
        return self.programs[-1]

    def _connect(self, port):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            subprocess.run(
                [*self.machine.prefix, sys.executable, "-c", MAKE_SOCKET], stdin=theirs, check=True
            )
            made = socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])
        wait_for(lambda: made.connect_ex(("127.0.0.1", port)) == 0, lambda: self.programs[-1].log)
        made.settimeout(3 * PATIENCE)
        return made

    def _move_to(self, x, y):
        return {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0}

    def _act(self, finger, *actions):
        kind = {"pointerType": "touch" if self.has_fingers else "mouse"}
        source = {"type": "pointer", "id": f"finger{finger}", "parameters": kind, "actions": actions}
        self.command("PerformActions", actions=[source])


class Firefox(WebDriven):
    """It speaks Marionette, which is WebDriver's commands as JSON behind a length."""

    has_fingers = has_channel = True

    def launch(self, profile):
        lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in FIREFOX_SETTINGS.items()]
        (profile / "user.js").write_text("\n".join(lines))
        self._start("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile)
        with self._connect(2828) as connection:
            self.line = connection.makefile("rwb")
        self._read()
        self.command("NewSession", acceptInsecureCerts=True)
        self.command("SetWindowRect", width=500, height=900)

    def command(self, name, **fields):
        message = json.dumps([0, 1, f"WebDriver:{name}", fields]).encode()
        self.line.write(b"%d:%s" % (len(message), message))
        self.line.flush()
        _, _, error, result = self._read()
        assert error is None, error
        return result and result.get("value")

    def _read(self):
        length = b""
        while (digit := self.line.read(1)).isdigit():
            length += digit
        return json.loads(self.line.read(int(length)))


class WebKit(WebDriven):
    """WebKitGTK's MiniBrowser, which has a mouse but neither touch nor WebRTC."""

    has_fingers = has_channel = False
    ROUTES = {
        "Navigate": "url",
        "ExecuteScript": "execute/sync",
        "PerformActions": "actions",
        "SetWindowRect": "window/rect",
    }

    def launch(self, _):
        # It listens only on an abstract socket, which belongs to the machine's network.
        screen = self._start("Xvfb", "-displayfd", "1", "-nolisten", "unix", "-screen", "0", "500x900x24")
        display = wait_for(lambda: screen.output.endswith("\n") and screen.output.strip(), lambda: screen.log)
        self._start(f"DISPLAY=:{display}", "NO_AT_BRIDGE=1", "WebKitWebDriver", "--port=4444")
        self.line = http.client.HTTPConnection("127.0.0.1", 4444)
        self.line.sock, self.line.auto_open = self._connect(4444), False
        program = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
        options = {"binary": program, "args": ["--automation"]}
        wanted = {"acceptInsecureCerts": True, "webkitgtk:browserOptions": options}
        self.session = self._post("/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        self.command("SetWindowRect", width=500, height=900)

    def command(self, name, **fields):
        return self._post(f"/session/{self.session}/{self.ROUTES[name]}", fields)

    def _post(self, target, fields):
        self.line.request("POST", target, json.dumps(fields))
        response = self.line.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value
        return value
