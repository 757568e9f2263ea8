"""Sixteen players who come, tap and go. Each has a key of its own, so every edge has one owner."""

import math
import time

from visits import ClassicVisit, NativeVisit, PostVisit, SocketVisit

from events import KEYS

KINDS = {"classic": ClassicVisit, "WebSocket": SocketVisit, "POST": PostVisit, "DTLS": NativeVisit}
ENDINGS = ["goodbye", "hanging up", "silence", "revocation"]
FRAME_SECONDS = 1 / 30
# Longer than the host's time-out for silence, a stall of the output and a busy machine together.
STUCK_SECONDS = 10


class Player:
    def __init__(self, rig, number):
        self.rig, self.letter = rig, list(KEYS)[number]
        self.key, self.kind = KEYS[self.letter], list(KINDS)[number % 4]
        self.chance = rig.chance(self.letter)
        self.credential = None
        # So that the first visits already pair every kind with every ending.
        self.endings = ENDINGS[number // 4 :] + ENDINGS[: number // 4]

    def run(self):
        while not self.rig.over.is_set():
            self._visit(self.endings[0])
            self.endings.append(self.endings.pop(0))

    def _visit(self, ending):
        rig, keyboard = self.rig, self.rig.keyboard
        before = keyboard.presses[self.key]
        with KINDS[self.kind](rig, self.letter, self.chance) as visit:
            visit.join(self._paired())
            if not self._play(visit):
                ending = "a lapse"
                # Its last edges may be waiting for a stalled output.
                time.sleep(STUCK_SECONDS / 2)
            elif ending == "goodbye":
                visit.say_goodbye()
            elif ending == "revocation" and self.credential:
                rig.revoke(self.letter)
                self.credential = None
            elif ending != "hanging up":
                ending = "silence"
                self._await_release(ending)
        self._await_release(ending)
        seen = keyboard.presses[self.key] - before
        if not visit.presses_confirmed <= seen <= visit.presses_sent:
            counts = f"sent {visit.presses_sent}, had {visit.presses_confirmed} confirmed, and made {seen}"
            rig.faults["taps"].append(f"{self.letter} ({self.kind}) {counts}")
        rig.count(f"sessions, {self.kind}")
        rig.count(f"sessions ended by {ending}")
        rig.count("presses seen", seen)
        rig.count("presses confirmed", visit.presses_confirmed)

    def _paired(self):
        if self.kind == "DTLS":
            self.credential = self.credential or self.rig.pair_key(self.letter, self.chance.randbytes(32))
        elif self.kind != "classic":
            self.credential = self.credential or self.rig.pair_browser(self.letter)
        return self.credential

    def _play(self, visit):
        """Taps, and stops with the key down. False if the session lapsed, as when this process is starved."""
        rig = self.rig
        end = time.monotonic() + self.chance.uniform(0.2, 1) * min(30, rig.seconds / 2)
        while True:
            visit.toggle()
            if not self._await_edge(visit):
                return False
            is_late = time.monotonic() > end and rig.everyone_came.is_set() or rig.over.is_set()
            if is_late and visit.is_down:
                return True

    def _await_edge(self, visit):
        """Goes on aiming until the output has the button's state."""
        deadline, least = time.monotonic() + STUCK_SECONDS, self.chance.randint(1, 8)
        while least > 0 or (self.key in self.rig.keyboard.held) != visit.is_down:
            now = time.monotonic()
            if now > deadline:
                verdict, state = ("taps", "up") if visit.is_down else ("keys", "down")
                self.rig.faults[verdict].append(f"{self.letter} ({self.kind}) stayed {state} in a session")
                return False
            if not visit.step(yaw=20 * math.sin(now + self.key)):
                return False
            self.rig.count("frames")
            least -= 1
            time.sleep(max(now + FRAME_SECONDS - time.monotonic(), 0))
        return True

    def _await_release(self, ending):
        deadline = time.monotonic() + STUCK_SECONDS
        while self.key in self.rig.keyboard.held:
            if time.monotonic() > deadline:
                self.rig.faults["keys"].append(f"{self.letter} ({self.kind}) stayed down after {ending}")
                self.rig.keyboard.held.discard(self.key)
            time.sleep(0.02)
