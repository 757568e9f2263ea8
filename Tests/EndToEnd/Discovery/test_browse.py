"""`tiltwire browse`, always on a machine of the test's own."""

import json
import signal

import pytest

from namespaces import start_announced_host


def browse(user, machine, *words, status=0):
    browser = user.start("browse", *words, prefix=machine.prefix)
    assert browser.wait() == status, browser.log
    return browser


def listed(user, machine):
    return json.loads(browse(user, machine, "--json").output)


def test_a_host_on_another_machine_is_listed_once(lan, user):
    lan.desk.start_avahi()
    lan.laptop.start_avahi()
    host = start_announced_host(user, lan.desk)
    host.wait_for_log("Announced")
    [found] = listed(user, lan.laptop)
    assert found == {
        "name": "desk",
        "port": host.port,
        "addresses": ["10.77.0.1", "fd77::1"],
        "protocols": {"classic": 1, "native": 1},
    }
    heading, row = browse(user, lan.laptop).output.splitlines()
    assert heading.split() == ["NAME", "PORT", "PROTOCOLS", "ADDRESSES"]
    assert " ".join(row.split()) == f"desk {host.port} classic 1, native 1 10.77.0.1 fd77::1"


def test_a_loopback_host_is_found_on_its_own_machine(lan, user):
    lan.desk.start_avahi()
    start_announced_host(user, lan.desk, "--bind", "127.0.0.1").wait_for_log("to this machine only")
    assert [host["addresses"] for host in listed(user, lan.desk)] == [["127.0.0.1"]]


def test_a_link_local_address_comes_with_its_interface(lan, user):
    lan.desk.run("ip", "address", "add", "fe80::7/64", "dev", "lan", "nodad")
    lan.desk.start_avahi()
    lan.laptop.start_avahi()
    start_announced_host(user, lan.desk, "--bind", "fe80::7%lan").wait_for_log("Announced")
    assert [host["addresses"] for host in listed(user, lan.laptop)] == [["fe80::7%lan"]]


def test_no_host_is_an_empty_list(lan, user):
    lan.desk.start_avahi()
    assert listed(user, lan.desk) == []
    browser = browse(user, lan.desk)
    assert browser.output == ""
    assert "No host was found" in browser.log


def test_foreign_names_and_records_stay_text(lan, peer, user):
    name = "red\x1b[31m\nline\u202e"
    peer.publish(name, 7001)
    peer.publish("odd", 7002, b"NATIVE=2", b"native=3", b"classic=\xff", b"=", b"flag")
    lan.desk.start_avahi()
    protocols = {host["name"]: host["protocols"] for host in listed(user, lan.desk)}
    assert protocols == {name: {"classic": 1}, "odd": {"native": 2}}
    assert "red\\u{1b}[31m\\u{a}line\\u{202e}" in browse(user, lan.desk).output


@pytest.mark.parametrize("with_bus", [False, True])
def test_without_a_daemon_it_names_the_fix(lan, user, with_bus):
    if with_bus:
        lan.desk.start_bus()
    browser = browse(user, lan.desk, "--json", status=3)
    assert "the Avahi daemon is not running" in browser.log and "apt install avahi-daemon" in browser.log
    assert json.loads(browser.output)["error"]["code"] == "unreachable"


def test_a_hung_daemon_is_given_up_on(lan, user):
    lan.desk.start_avahi()
    lan.desk.avahi.process.send_signal(signal.SIGSTOP)
    assert "does not answer. Restart it" in browse(user, lan.desk, status=3).log
