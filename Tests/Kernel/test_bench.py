"""The benchmark, on a real kernel's event nodes."""

import json
import subprocess

from programs import BIN


def test_every_contender_is_timed_on_uinput():
    command = [BIN / "tiltwire-bench", "--output", "uinput", "--quick", "--only", "latency", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    (lineup,) = json.loads(result.stdout)["lineups"]
    assert lineup["output"] == "uinput"
    assert [each["id"] for each in lineup["contenders"]] == [
        "floor",
        "classic",
        "websocket",
        "dtls",
        "webrtc",
        "python",
    ]


def test_the_dualsense_is_timed_against_the_xbox_pad():
    command = [BIN / "tiltwire-bench", "--quick", "--only", "gamepads", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    (lineup,) = json.loads(result.stdout)["lineups"]
    assert [each["id"] for each in lineup["contenders"]] == ["xbox", "dualsense"]
