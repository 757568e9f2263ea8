"""The table of commands, its reference, and the rights that guard it."""

import os
import re

import pytest

from programs import ROOT
from web import Browser

REFERENCE = ROOT / "docs/reference/commands.md"
ROWS = re.compile(r"(?<=\| Command \| Right \| Does \| Arguments \|\n\|---\|---\|---\|---\|\n)(?:\|.*\n)*")


def documented():
    rows = [line[2:-2].split(" | ") for line in ROWS.search(REFERENCE.read_text())[0].splitlines()]
    return {
        row[0].strip("`"): dict(zip(("right", "summary", "arguments"), row[1:], strict=True)) for row in rows
    }


def spelt(arguments):
    return (
        ", ".join(("`{}`" if one["required"] else "[`{}`]").format(one["name"]) for one in arguments)
        or "None"
    )


def test_the_reference_is_the_table(user):
    """With REWRITE_DOCS=1 this brings the reference up to date."""
    user.start_host("--no-web")
    rows = "".join(
        f"| `{entry['name']}` | {entry['right']} | {entry['summary']} | {spelt(entry['arguments'])} |\n"
        for entry in user.json("commands")
    )
    if os.environ.get("REWRITE_DOCS"):
        REFERENCE.write_text(ROWS.sub(lambda _: rows, REFERENCE.read_text()))
    assert ROWS.search(REFERENCE.read_text())[0] == rows, "Run this test with REWRITE_DOCS=1"


@pytest.mark.parametrize("right", ["gamepad", "control", "relay", "admin"])
@pytest.mark.parametrize("kind", ["token", "browser"])
def test_each_command_against_each_right(house, kind, right):
    caller = house.script(right) if kind == "token" else Browser(house.user, house.host).pair(right)
    assert [entry["name"] for entry in caller.call("commands").json] == list(documented())
    for name, entry in documented().items():
        allowed = right == "admin" or entry["right"] in ("any", right)
        allowed |= (right, entry["right"]) == ("control", "gamepad")
        response = caller.call(name)
        assert (response.status != 403) == allowed and response.status not in (401, 404, 500), name
    assert len(house.relay.pulses) == (kind == "token" and right in ("relay", "admin"))


def test_no_command_is_open_to_a_stranger(house):
    stranger = Browser(house.user, house.host)
    assert {stranger.call(name).error for name in documented()} == {(401, "unauthenticated")}


def test_only_the_harmless_commands_need_no_right():
    open_to_all = [name for name, entry in documented().items() if entry["right"] == "any"]
    assert open_to_all == ["commands", "device.get", "device.set", "device.spare", "phone.log", "phone.reply"]
