"""What the parts share: hosts with a reader of their keys, Chromium, and the list of figures."""

import json
import math
import os
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from network import HOST_ADDRESS, Network, start_urgent_thread
from playwright.sync_api import Browser, Playwright

from browser import CHROMIUM, UNWANTED_FEATURES

PATIENCE = 120
EVENT, EV_KEY = struct.Struct("llHHi"), 1


class Edge(NamedTuple):
    """Its time is of the wall clock, which is the one that a page shares with other processes."""

    time: float
    key: int
    is_down: bool


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting for {what}.")
        time.sleep(0.05)


def percentile(values: list[float], percent: float) -> float:
    """By nearest rank."""
    return sorted(values)[math.ceil(percent / 100 * len(values) - 1e-9) - 1]


@dataclass
class Rig:
    tiltwire: str
    folder: Path
    network: Network
    playwright: Playwright
    is_quick: bool
    figures: list[dict[str, object]] = field(default_factory=list)

    def launch(self, *flags: str) -> Browser:
        usual = ["--disable-gpu", f"--disable-features={','.join(UNWANTED_FEATURES)}"]
        usual.append(f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST_ADDRESS}")
        return self.playwright.chromium.launch(executable_path=CHROMIUM, args=[*usual, *flags])

    def add(
        self,
        key: str,
        name: str,
        value: float,
        unit: str = "",
        target: tuple[float, float] | None = None,
        cell: tuple[str, str, str] | None = None,
    ) -> None:
        figure: dict[str, object] = {"id": key, "name": name, "value": value, "unit": unit}
        if target:
            figure["target"] = dict(zip(("required", "goal"), target, strict=True))
        if cell:
            figure["cell"] = dict(zip(("table", "row", "column"), cell, strict=True))
        self.figures.append(figure)


class Host:
    """On the far side of the network. `edges` grows as it writes keys."""

    def __init__(self, rig: Rig, port: int) -> None:
        self.rig, self.port = rig, port
        self.origin = f"https://{HOST_ADDRESS}:{port}"
        self.folder = Path(tempfile.mkdtemp(dir=rig.folder))
        self.env = os.environ | {"XDG_DATA_HOME": str(self.folder), "TILTWIRE_SCOPE": "user"}
        self.edges: list[Edge] = []
        os.mkfifo(self.folder / "events")
        self._events = os.open(self.folder / "events", os.O_RDWR)
        start_urgent_thread(self._read)

    def __enter__(self) -> "Host":
        places = ["--bind", HOST_ADDRESS, "--port", str(self.port), "--web-port", str(self.port)]
        options = ["--no-discovery", "--profile", "classic", "--output", str(self.folder / "events")]
        log = self.folder / "log"
        with log.open("w") as file:
            command = [*self.rig.network.prefix, self.rig.tiltwire, "host", *places, *options]
            self._process = subprocess.Popen(command, env=self.env, stdout=file, stderr=file)
        wait_for(lambda: "Ready" in log.read_text() or self._process.poll() is not None, "the host")
        if self._process.poll() is not None:
            raise SystemExit(f"The host failed. It said:\n{log.read_text()}")
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.wait()

    def ask(self, command: str) -> Any:
        return json.loads(subprocess.check_output([self.rig.tiltwire, command, "--json"], env=self.env))

    def _read(self) -> None:
        while chunk := os.read(self._events, EVENT.size * 512):
            now = time.time()
            for _, _, kind, code, value in EVENT.iter_unpack(chunk):
                if kind == EV_KEY:
                    self.edges.append(Edge(now, code, value != 0))
