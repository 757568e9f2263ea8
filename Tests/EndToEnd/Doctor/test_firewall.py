"""Real rules. Each verdict is compared with what becomes of real packets from the laptop."""

import socket

import pytest

from programs import TILTWIRE, wait_for

PORT = 26780


def nft(rules, policy="drop", beside="", family="inet", hook="input"):
    chain = f"chain gate {{ type filter hook {hook} priority 0; policy {policy}\n{rules}\n}}"
    return f"nft -f - <<'END'\ntable {family} wall {{\n{beside}\n{chain}\n}}\nEND"


def iptables(*rules):
    return "\n".join(f"iptables-nft {rule}" for rule in rules)


# The rules, and the transports that they block.
CASES = {
    "policy": (nft("iif lo accept; ct state established,related accept; tcp dport 22 accept"), "TCP UDP"),
    "other family": (nft("", family="ip6"), ""),
    "sets": (
        nft(
            "ct state vmap { invalid: drop, established: accept }; "
            "ip saddr 10.0.0.0/8 tcp dport @open accept",
            beside="set open { type inet_service; flags interval; elements = { 22, 26000-27000 }; }",
        ),
        "UDP",
    ),
    "other network": (
        nft('ip saddr 192.168.0.0/16 accept; iifname "la*" udp dport > 0 ip6 saddr ::1 accept'),
        "TCP UDP",
    ),
    "jumps": (
        nft(
            'iifname vmap { "lan": jump zone }; tcp flags & (syn|ack) != syn drop; meta l4proto udp reject',
            policy="accept",
            beside="chain inner { counter; }\nchain zone { udp dport != 53 goto inner; accept; }",
        ),
        "UDP",
    ),
    "early": (nft(f"ip daddr 10.77.0.1 tcp dport {PORT} drop", "accept", hook="prerouting"), "TCP"),
    "iptables": (
        iptables(
            "-P INPUT DROP",
            "-N mine",
            "-A mine -m addrtype --dst-type LOCAL -j RETURN",
            "-A mine -j ACCEPT",
            "-A INPUT -m conntrack --ctstate RELATED,ESTABLISHED -j ACCEPT",
            "-A INPUT -j mine",
            "-A INPUT ! -i lo -p udp -m multiport --dports 53,26000:27000 "
            "-m comment --comment 'x -j DROP' -j ACCEPT",
        ),
        "TCP",
    ),
}


def blocked(desk):
    """A rule at the very end counts what got through, so nothing has to be waited out."""
    counters = "tcp dport 26780 counter; udp dport 26780 counter;"
    last = f"chain last {{ type filter hook input priority 999; {counters} }}"
    first = "chain first { type filter hook prerouting priority -999; th dport 26780 counter; }"
    desk.must("nft", f"table ip witness {{ {first}\n{last}\n}}")
    with desk.sockets_on(desk.laptop), socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        tcp.setblocking(False)
        tcp.connect_ex(("10.77.0.1", PORT))
        udp.sendto(b"?", ("10.77.0.1", PORT))
    wait_for(lambda: "packets 2" in desk.must("nft", "list chain ip witness first"))
    counted = desk.must("nft", "list chain ip witness last")
    desk.must("nft", "delete table ip witness")
    return [name for name in ("TCP", "UDP") if f"{name.lower()} dport {PORT} counter packets 0" in counted]


@pytest.mark.parametrize("case", CASES)
def test_the_verdict_is_the_kernels_and_the_fix_opens_the_ports(desk, case):
    rules, shut = CASES[case]
    desk.must("sh", "-ec", rules)
    before = desk.must("nft", "--stateless", "list ruleset")
    report = desk.doctor()
    assert desk.must("nft", "--stateless", "list ruleset") == before
    assert blocked(desk) == shut.split()
    if shut:
        ports = " and ".join(f"{name} {PORT}" for name in shut.split())
        desk.apply(report.one("firewall", "problem", f"blocks {ports} from 10.77.0.0/24"))
        assert blocked(desk) == []
    assert desk.doctor().is_fine("firewall")


@pytest.mark.parametrize("rule", ["ip saddr 10.77.0.9 accept", "meta mark 7 accept"])
def test_what_cannot_be_told_is_no_verdict(desk, rule):
    desk.must("sh", "-ec", nft(rule))
    assert [finding["status"] for finding in desk.doctor().all("firewall")] == ["note"]


def test_without_root_it_says_so_and_how_to_look(desk):
    desk.must("sh", "-ec", nft("udp dport 4000 accept; iif lo accept"))
    desk.start_host("--port", 4000, "--web-port", 4001)
    (desk.machine.run_folder / "firewalld").mkdir()
    note = desk.doctor(as_root=False).one("firewall", "note", "rules cannot be read without root")
    *opening, again = note["commands"]
    assert "sudo firewall-cmd --permanent --add-port=4001/tcp" in opening
    assert again.endswith(f"{TILTWIRE} doctor")
    as_root = desk.run("env", "--unset=XDG_DATA_HOME", "sh", "-c", again.removeprefix("sudo "))
    assert "blocks TCP 4001 from" in " ".join(as_root.stdout.split())
