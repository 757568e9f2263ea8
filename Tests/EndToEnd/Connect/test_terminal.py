"""However `tiltwire connect` ends, the host's keys are up and the terminal is as it was."""

import signal

import pytest

from events import KEYS, tap
from programs import TILTWIRE, Program, wait_for


@pytest.mark.parametrize(
    ("ending", "status"),
    [("q", 0), ("\x04", 0), ("\x03", 130), ("\x1c", 131), (signal.SIGTERM, 143), (signal.SIGHUP, 129)],
)
def test_every_ending_restores_the_terminal(rig, terminal, client, ending, status):
    terminal.type("\ta")
    rig.events.expect("held", {KEYS["A"]})
    assert not terminal.is_restored
    if isinstance(ending, str):
        terminal.type(ending)
    else:
        client.process.send_signal(ending)
    assert client.wait() == status
    assert terminal.is_restored
    rig.events.expect("edges", tap("A"))


def test_a_closed_terminal_ends_it(rig, terminal, client):
    terminal.type("\ta")
    rig.events.expect("held", {KEYS["A"]})
    terminal.close()
    assert client.wait() == 129
    rig.events.expect("held", set())


def test_ctrl_z_lets_go_and_fg_connects_again(rig, player, terminal):
    # Unlike bash, dash leaves the terminal's settings as a stopped job left them.
    script = '"$@"; echo stopped; read -r _; fg'
    command = [TILTWIRE, "connect", "--to", f"127.0.0.1:{rig.host.port}"]
    shell = Program(
        ["setsid", "--ctty", "dash", "-mc", script, "dash", *command], player.env, **terminal.streams
    )
    try:
        terminal.expect("Connected")
        terminal.type("\ta")
        terminal.expect(r"Held +A")
        terminal.type("\x1a")
        wait_for(lambda: "stopped" in terminal.afterwards, lambda: terminal.afterwards)
        assert terminal.is_restored
        rig.events.expect("edges", tap("A"))
        terminal.type("\n")
        terminal.expect(r"Connected(?s:.*)Held +-")
        terminal.type("iq")
        assert shell.wait() == 0
        assert terminal.is_restored
        rig.events.expect("edges", tap("A") + tap("I"))
    finally:
        shell.stop(signal.SIGKILL)


def test_the_picture_follows_the_size_of_the_window(terminal, client):
    terminal.resize(8, 30)

    def fits():
        lines = terminal.screen.split("\n")
        return len(lines) == 8 and max(map(len, lines)) < 30

    wait_for(fits, lambda: terminal.screen)


@pytest.mark.parametrize("words", [["not a link"], ["--to", "127.0.0.1:port"]])
def test_a_bad_argument_is_explained_on_a_restored_terminal(connect, terminal, words):
    assert connect(*words).wait() == 2
    assert terminal.is_restored
    assert "tiltwire" in terminal.afterwards and "is not" in terminal.afterwards


def test_without_a_terminal_it_says_so_and_spends_no_link(rig, player):
    result = player.run("connect", rig.user.json("pair")["url"], input="")
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs a terminal" in result.stderr
    assert rig.user.json("devices", "list") == []
