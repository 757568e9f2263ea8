"""A host with several addresses, or without IPv6, on a machine made of namespaces."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import dsu
import dtls
from classic import PING, PONG, Remote, packet
from namespaces import Machine
from programs import PATIENCE, ROOT, User, preloadable, wait_for
from web import Browser, Player

EVERYONE = ("--allow", "0.0.0.0/0", "--allow", "::/0")


def replies_leave_from_the_address_asked(user, everywhere):
    """The clients' sockets are connected, so they hear no other address. The kernel would choose theirs."""
    host = user.start_host("--bind", everywhere, *EVERYONE)
    Remote(host.port, "127.0.0.5", source="127.0.0.1").sync()
    if everywhere == "::":
        for address in ("fd00::1", "fd00::2"):
            subprocess.run(["ip", "address", "add", address, "dev", "lo", "nodad"], check=True)
        Remote(host.port, "fd00::1", source="fd00::2").sync()

    # Nothing can be sent from a broadcast address.
    with socket.socket(type=socket.SOCK_DGRAM) as caller:
        caller.settimeout(PATIENCE)
        caller.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        caller.sendto(packet(PING), ("127.255.255.255", host.port))
        assert caller.recv(64)[0] == PONG

    key = dtls.pair(host.port, user.json("pair")["url"], bytes(32))

    def shake_hands_with_a_lost_flight():
        connection = dtls.Connection(host.port, key)
        connection.socket.connect(("127.0.0.6", host.port))
        for _ in range(2):
            connection.step()
            assert connection.has_mail(PATIENCE)
        # The host's timer repeats the flight after a datagram to another address.
        Remote(host.port, "127.0.0.7").sync()
        while connection.has_mail():
            connection.socket.recv(2048)
        return connection.has_mail(1) and connection.shake_hands(within=1) and connection

    Player(wait_for(shake_hands_with_a_lost_flight).exchange).send(("A", 1))


def everything_starts(user):
    findings = json.loads(user.run("doctor", "--json").stdout)["findings"]
    assert {finding["status"] for finding in findings if finding["check"] == "ports"} == {"ok"}
    refusal = user.run("host", "--bind", "::1", "--no-discovery", "--output", "preview")
    assert refusal.returncode == 1 and "This kernel has no IPv6" in refusal.stderr

    host = dsu.start_serving(user, "--bind", "::", *EVERYONE)
    assert "Listening on UDP 0.0.0.0:" in host.log
    Remote(host.port, "127.0.0.5", source="127.0.0.1").sync()
    Player(Browser(user, host).pair().socket().exchange).send(("A", 1))
    assert user.run("replay", "--link", user.json("pair")["url"], "--speed", "50").returncode == 0
    assert len(dsu.Emulator(host.dsu_port).slots()) == 4


def run_alone(check, folder, *words, **env):
    """Runs one of the above where a host may listen on every address."""
    with contextlib.closing(Machine("desk")) as machine:
        command = [*machine.prefix, sys.executable, __file__, check.__name__, folder, *words]
        env = os.environ | env | {"PYTHONPATH": str(ROOT / "Tests/Support")}
        subprocess.run(command, env=env, check=True)


@pytest.mark.parametrize("everywhere", ["::", "0.0.0.0"])
def test_replies_leave_from_the_address_asked(tmp_path, everywhere):
    run_alone(replies_leave_from_the_address_asked, tmp_path, everywhere)


def test_everything_starts_without_ipv6(tmp_path):
    run_alone(
        everything_starts,
        tmp_path,
        LD_PRELOAD=preloadable(ROOT / "Tests/EndToEnd/Faults/no_ipv6.c", tmp_path),
    )


if __name__ == "__main__":
    assert socket.gethostname() == "desk", "Run it through pytest"
    someone = User(Path(sys.argv[2]))
    try:
        globals()[sys.argv[1]](someone, *sys.argv[3:])
    finally:
        someone.leave()
