"""Addresses and peers, each test in a network namespace of its own."""

from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from programs import wait_for


def interface(name, *addresses):
    return [
        f"link add {name} type veth peer name {name}-end",
        *(f"address add {address} dev {name} {'nodad' * (':' in address)}" for address in addresses),
        f"link set {name} up",
        f"link set {name}-end up",
    ]


@pytest.mark.parametrize("is_public", [False, True])
def test_peers_outside_private_and_on_link_networks_need_public(ip, unstarted, is_public):
    ip(*interface("eth0", "192.168.1.2/24", "198.51.100.2/24", "2001:db8:1::2/64"))
    # These let a client take any of the addresses, which are no interface's.
    ip(*(f"route add local {network} dev lo" for network in ("203.0.113.0/24", "198.51.100.7", "10.9.9.9")))
    ip(*(f"route add local {address} dev lo" for address in ("2001:db8:1::7", "2001:db8:2::7")))
    Path("/proc/sys/net/ipv6/ip_nonlocal_bind").write_text("1")
    site = unstarted.start("--bind", "::", *["--public"] * is_public)

    def fetch(source):
        return site.browser(address="::1" if ":" in source else "192.168.1.2", source=source).get("/").status

    assert [fetch(source) for source in ("10.9.9.9", "198.51.100.7", "2001:db8:1::7")] == [200] * 3
    for source in ("203.0.113.7", "2001:db8:2::7"):
        if is_public:
            assert fetch(source) == 200
        else:
            with pytest.raises(OSError):
                fetch(source)
            site.host.wait_for_log(f"Refused a web connection from {source}: .*--public")


def test_links_name_the_best_address_and_the_certificate_follows(ip, unstarted):
    site = unstarted.start("--bind", "::")
    authority = (site.user.data / "authority.crt").read_text()
    seen = {}

    def certificate_at(address):
        with closing(site.browser(address=address).connect()) as line:
            return line.socket.getpeercert(binary_form=True)

    for commands, address in [
        ([], "127.0.0.1"),
        (interface("docker0", "172.17.0.1/16"), "172.17.0.1"),
        (interface("eth0", "fd00::2/64"), "fd00::2"),
        (interface("eth1", "192.168.1.2/24"), "192.168.1.2"),
        ([*interface("wg0", "10.8.0.2/24"), "route add default dev wg0"], "192.168.1.2"),
        ([*interface("wlan0", "10.0.0.2/24"), "route add default dev wlan0 metric 9"], "10.0.0.2"),
    ]:
        ip(*commands)
        wait_for(lambda want=address: urlsplit(site.user.json("pair")["url"]).hostname == want, address)
        assert site.browser(address=address).get("/authority.crt").body.decode() == authority
        seen.setdefault(address, certificate_at(address))
    assert {address: certificate_at(address) for address in seen} == seen, "No phone is warned again"


def test_the_default_ports_are_the_same_so_the_link_has_no_query(ip, user):
    host = user.start("host", "--output", "preview", "--no-discovery")
    host.wait_for_log(r"Listening on HTTPS \[::\]:26780")
    host.wait_for_log(r"https://127.0.0.1:26780/#")


def test_a_phone_that_vanishes_is_let_go(ip, unstarted):
    site = unstarted.start()
    stream = site.phone().events()
    stream.event("clock")
    ip("link set lo down")
    wait_for(lambda: not site.user.json("devices", "list")[0]["connected"], "the stream to be dropped")
