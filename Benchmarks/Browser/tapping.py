"""Finger to event on a bad network. A page on each path taps through the same spell of loss."""

import contextlib
import math
import time
from collections.abc import Iterator

from network import Conditions
from playwright.sync_api import Browser
from stage import Edge, Host, Rig, percentile, wait_for

from browser import Phone
from events import KEYS

# A press and its release each take a beat, so a button has its turn every 2.4 s.
BEAT = 0.075
POLL_RATE = 60
# A session ends after this long, so no press comes later.
SESSION_TIMEOUT = 1.5
PATHS = {"webrtc": "Data channel", "websocket": "WebSocket"}
# With the channel's required and goal p99 in milliseconds.
NETWORKS = [
    ("0", "0% loss each way", Conditions(), None),
    ("5", "5% loss each way", Conditions(loss=0.05), (40, 10)),
    ("30", "30% loss each way", Conditions(loss=0.3), (60, 20)),
    ("outages", "1 s outages", Conditions(outage=1), None),
]
# The browser stamps a touch before the page's process hears of it.
NOTE_TOUCHES = """window.touched = [];
addEventListener("pointerdown", event => touched.push(performance.timeOrigin + event.timeStamp), true);"""


class Player:
    """A page that plays on one path, with sensors at 60 Hz."""

    def __init__(self, browser: Browser, host: Host, path: str) -> None:
        self.host, self.path = host, path
        self.phone = Phone(browser, channel=path == "webrtc")
        self.phone.open(host.ask("pair")["url"]).spin((0, 0, 0.1))
        self.phone.start()
        boxes = [self.phone.control(letter).bounding_box() for letter in KEYS]
        self.spots = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2} for box in boxes]
        self.phone.page.evaluate(NOTE_TOUCHES)
        wait_for(self.is_on_its_path, f"the page to play over {path}")

    def is_on_its_path(self) -> bool:
        return [session["transport"] for session in self.host.ask("status")["sessions"]] == [self.path]

    def touch(self, edge: int) -> None:
        kind, points = ("touchEnd", []) if edge % 2 else ("touchStart", [self.spots[edge // 2 % len(KEYS)]])
        self.phone.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def presses(self) -> list[Edge]:
        keys = list(KEYS.values())
        return [
            Edge(at / 1000, keys[i % len(keys)], True)
            for i, at in enumerate(self.phone.page.evaluate("touched"))
        ]


def outcomes(presses: list[Edge], events: list[Edge]) -> Iterator[tuple[float, bool]]:
    """For each press that arrived before its key's next turn: its delay, and whether a poller saw the tap."""
    for press in presses:
        turns = (other.time for other in presses if other.key == press.key and other.time > press.time)
        # Two processes read the wall clock, and the page rounds it.
        start, end = press.time - 0.002, min(turns, default=math.inf) - 0.002
        own = [event for event in events if event.key == press.key and start <= event.time < end]
        if down := next((event.time for event in own if event.is_down), None):
            up = next((event.time for event in own if not event.is_down and event.time >= down), down)
            yield down - press.time, int(down * POLL_RATE) < int(up * POLL_RATE)


def play(players: list[Player], taps: int) -> None:
    """The players take turns within a beat. A late touch makes the rest late, not shorter."""
    due = time.monotonic()
    for edge in range(2 * taps):
        for player in players:
            time.sleep(max(due - time.monotonic(), 0))
            due = max(due, time.monotonic() - 0.005) + BEAT / len(players)
            player.touch(edge)
    time.sleep(SESSION_TIMEOUT)


def measure(rig: Rig) -> None:
    taps, browser = 8 if rig.is_quick else 200, rig.launch()
    with Host(rig, 26780) as one, Host(rig, 26781) as other:
        for key, column, conditions, delay_target in NETWORKS:
            with contextlib.ExitStack() as stack:
                players = [
                    Player(browser, host, path) for host, path in zip((one, other), PATHS, strict=True)
                ]
                for player in players:
                    stack.callback(player.phone.context.close)
                rig.network.set(conditions)
                play(players, taps)
                rig.network.set(Conditions())
                for player in players:
                    report(rig, player, taps, key, column, delay_target)


def report(rig: Rig, player: Player, taps: int, key: str, column: str, goals: tuple[int, int] | None) -> None:
    presses = player.presses()
    if len(presses) != taps:
        raise SystemExit(f"The page got {len(presses)} of {taps} touches.")
    arrived = list(outcomes(presses, list(player.host.edges)))

    def add(kind: str, table: str, value: float, unit: str, target: tuple[float, float] | None) -> None:
        row, target = PATHS[player.path], target if player.path == "webrtc" else None
        name = f"{table}, {row}, {column}"
        rig.add(f"page.{kind}.{player.path}.{key}", name, value, unit, target, (table, row, column))

    add("taps", f"Chromium: taps lost of {taps}", taps - sum(seen for _, seen in arrived), "", (0, 0))
    for percent, target in [(50, None), (99, goals)] if arrived else []:
        delay = 1000 * percentile([delay for delay, _ in arrived], percent)
        add(f"p{percent}", f"Chromium: finger to event, p{percent}", delay, "ms", target)
