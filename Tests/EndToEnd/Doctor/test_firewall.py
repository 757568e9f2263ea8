"""ufw and firewalld, and whether anything from the laptop has reached the host."""

import contextlib
import json
import socket

import pytest

import classic
from programs import PATIENCE, TILTWIRE, wait_for

DESK = "10.77.0.1"
NOBODY = "No phone or other machine has reached the host"
CLASSIC_PING = classic.packet(classic.PING)
DTLS_JUNK = b"\x17\xfe\xfd" + bytes(20)


def set_ufw(desk, enabled):
    """The machine's own /etc stays as it is, under an overlay."""
    script = f"""mkdir -p /run/etc/ufw; echo ENABLED={enabled} >/run/etc/ufw/ufw.conf
        mount -t overlay -o lowerdir=/run/etc:/etc none /etc"""
    desk.must("sh", "-ec", script)


@pytest.mark.parametrize("as_root", [True, False])
def test_ufw_and_firewalld_get_their_commands(desk, as_root):
    set_ufw(desk, "yes")
    note = desk.doctor("--web-port", 4001, as_root=as_root).one("firewall", "note", "ufw is on")
    assert note["commands"] == ["sudo ufw prepend allow 4001/tcp", "sudo ufw prepend allow 26780/udp"]
    desk.must("umount", "--lazy", "/etc")
    set_ufw(desk, "no")
    desk.doctor(as_root=as_root).one("firewall", "ok", "Neither ufw nor firewalld is on")
    (desk.machine.run_folder / "firewalld").mkdir()
    desk.start_host("--port", 4000, "--no-web")
    note = desk.doctor(as_root=as_root).one("firewall", "note", "firewalld is on, and may block UDP 4000.")
    assert NOBODY in note["message"]
    assert note["commands"] == [
        "sudo firewall-cmd --add-port=4000/udp",
        "sudo firewall-cmd --permanent --add-port=4000/udp",
    ]


def send(desk, machine, address, host, datagram):
    """Returns once the host has dealt with it. Without a datagram, it connects to the web port."""
    if datagram is None:
        with desk.sockets_on(machine), socket.create_connection((address, host.web_port), PATIENCE) as tcp:
            tcp.shutdown(socket.SHUT_WR)
            with contextlib.suppress(ConnectionResetError):
                tcp.recv(100)
        return

    def packets():
        return json.loads(desk.must(TILTWIRE, "status", "--json"))["packets"]

    before = packets()
    with desk.sockets_on(machine), socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.sendto(datagram, (address, host.port))
    wait_for(lambda: packets() > before)


@pytest.mark.parametrize(
    ("datagram", "options"),
    [(None, []), (CLASSIC_PING, []), (CLASSIC_PING, ["--allow", "10.77.0.0/24"]), (DTLS_JUNK, [])],
    ids=["web", "refused", "session", "native"],
)
def test_only_another_machine_counts_as_having_reached_the_host(desk, datagram, options):
    set_ufw(desk, "no")
    host = desk.start_host(*options)
    for own in ("127.0.0.1", DESK):
        send(desk, desk.machine, own, host, datagram)
    assert f"TCP {host.web_port} and UDP {host.port}" in desk.doctor().one("firewall", "note", NOBODY)["fix"]
    send(desk, desk.laptop, DESK, host, datagram)
    desk.doctor().one("firewall", "ok", "Another machine has reached the host")
    desk.doctor("--port", 4000).one("firewall", "ok", "Other rules were not checked")
