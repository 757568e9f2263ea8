"""Presses Tab in each real shell."""

import os
from pathlib import Path

import pytest

from packages import output
from programs import TILTWIRE, Program, wait_for
from terminal import Terminal

# How each shell starts without anyone's settings, the name of its script, and the line that loads that.
SHELLS = {
    "bash": (["bash", "--norc", "-i"], "tiltwire.bash", ". ./tiltwire.bash"),
    "zsh": (["zsh", "-f", "-i"], "_tiltwire", "fpath=($PWD $fpath); autoload compinit; compinit -u -D"),
    "fish": (["fish", "--no-config", "-i"], "tiltwire.fish", "source tiltwire.fish"),
}
COMPLETED = {
    "rel\t": "relay",
    "relay pu\t": "relay pulse",
    "relay add garage --coo\t": "relay add garage --cooldown-ms",
    "relay set garage of\t": "relay set garage off",
    "host --busy-poll --mode po\t": "host --busy-poll --mode pointer",
    "host --mode=gy\t": "host --mode=gyro",
    "host --cert min\t": "host --cert mine.json",
    "host --port min\t": "host --port min",
    "profile import min\t": "profile import mine.json",
    "profile use min\t": "profile use min",
    "token create list --can ad\t": "token create list --can admin",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_choices_and_files(shell, tmp_path):
    command, script, load = SHELLS[shell]
    (tmp_path / script).write_text(output(TILTWIRE, "--completions", shell))
    (tmp_path / "mine.json").touch()
    heard = Path(tmp_path, "heard")
    heard.touch()
    (tmp_path / "tiltwire").write_text('#!/bin/sh\necho "$*" >>heard\n')
    (tmp_path / "tiltwire").chmod(0o755)
    # Otherwise fish starts making completions from every manual page.
    (tmp_path / ".local/share/fish/generated_completions").mkdir(parents=True)

    terminal = Terminal()
    env = {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "TERM": "xterm",
        "LANG": "C.UTF-8",
    }
    program = Program(["setsid", "--ctty", *command], env, cwd=tmp_path, **terminal.streams)
    try:
        terminal.type("".join([f"{load}\n", *(f"tiltwire {typed}\n" for typed in COMPLETED)]))
        wait_for(
            lambda: terminal.written and heard.read_text().count("\n") == len(COMPLETED),
            lambda: terminal.written,
        )
    finally:
        program.stop(9)
        terminal.close()
    assert heard.read_text().splitlines() == list(COMPLETED.values())


def test_an_unknown_shell_is_refused():
    assert "bash, zsh or fish" in output(TILTWIRE, "--completions", "csh", status=2)
