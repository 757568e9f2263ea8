"""Runs the built programs from outside, as a user does."""

import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("TILTWIRE_BIN", ROOT / ".build/release")).resolve()
TILTWIRE = str(BIN / "tiltwire")
PATIENCE = 60
DESKTOP = re.compile(r"(WAYLAND_)?DISPLAY|XDG_CURRENT_DESKTOP|SWAYSOCK|SYSTEMD_EXEC_PID|XKB_.*")


def wait_for(condition, what="the condition", timeout=PATIENCE):
    """Returns the first true value of `condition()`."""
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        assert waited < timeout, f"Gave up waiting for {what() if callable(what) else what}"
        # Many a condition runs a program, so a long wait asks less often.
        time.sleep(min(max(waited / 10, 0.01), 0.1))
    return value


def expect(look, wanted):
    wait_for(lambda: look() == wanted, lambda: f"{look()} to be {wanted}")


def preloadable(source, folder, *flags):
    """Compiles a C file into `folder`, and returns the path for LD_PRELOAD."""
    library = folder / f"{source.stem}.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", *flags, "-o", library, source], check=True)
    return str(library)


class Program:
    """A process in the background, with its output kept in files."""

    def __init__(self, command, env, **options):
        self._folder = tempfile.TemporaryDirectory()
        self._out, self._err = (Path(self._folder.name, name) for name in ("out", "err"))
        with self._out.open("wb") as out, self._err.open("wb") as err:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
            self.process = subprocess.Popen([str(word) for word in command], env=env, **streams | options)
        self.pid = self.process.pid

    @property
    def output(self):
        return self._out.read_text(errors="replace")

    @property
    def log(self):
        return self._err.read_text(errors="replace")

    def wait_for_log(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.log)
            assert match or not ended, f"It ended without saying {pattern!r}:\n{self.log}"
            return match

        return wait_for(found, lambda: f"{pattern!r} in:\n{self.log}")

    def wait(self):
        return self.process.wait(PATIENCE)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.wait()


class User:
    """Someone with a data folder of their own."""

    def __init__(self, home):
        self.data = home / "data/tiltwire"
        # The desktop of whoever runs the tests is never asked for its layout.
        inherited = {name: value for name, value in os.environ.items() if not DESKTOP.fullmatch(name)}
        self.env = inherited | {"XDG_DATA_HOME": str(self.data.parent), "XKB_DEFAULT_LAYOUT": "us"}
        # What every program is run behind, such as prlimit or nsenter.
        self.prefix = []
        self._started = []

    def run(self, *words, env=None, **options):
        command = [*self.prefix, TILTWIRE, *map(str, words)]
        options = {"capture_output": True, "text": True, "timeout": PATIENCE} | options
        return subprocess.run(command, env=self.env | (env or {}), **options)

    def json(self, *words):
        result = self.run(*words, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def start(self, *words, env=None, prefix=(), **options):
        command = [*self.prefix, *prefix, TILTWIRE, *words]
        self._started.append(Program(command, self.env | (env or {}), **options))
        return self._started[-1]

    def start_host(self, *words, **options):
        """Starts a preview host on free loopback ports, unless `words` say otherwise."""
        host = self.start("host", *host_arguments(*words), **options)
        host.port = int(host.wait_for_log(r"Listening on UDP \S+:(\d+)")[1])
        host.wait_for_log("Ready")
        if web := re.search(r"Listening on HTTPS \S+:(\d+)", host.log):
            host.web_port = int(web[1])
        return host

    def control_socket(self):
        """Connects by way of the folder's descriptor, since a socket's path may have only 107 bytes."""
        client, folder = socket.socket(socket.AF_UNIX), os.open(self.data, os.O_PATH)
        client.settimeout(PATIENCE)
        try:
            client.connect(f"/proc/self/fd/{folder}/control.sock")
        finally:
            os.close(folder)
        return client

    def leave(self):
        for program in self._started:
            program.stop(signal.SIGKILL)


def host_arguments(*words):
    defaults = {"--bind": "127.0.0.1", "--port": "0", "--output": "preview"}
    added = [word for option, value in defaults.items() if option not in words for word in (option, value)]
    return ["--no-discovery", *added, *words]
