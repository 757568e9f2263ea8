"""The host's DTLS, against OpenSSL's own client and against datagrams that it must not trust."""

import random
import struct

import pytest

import frames
from events import KEYS, tap
from frames import LIVE, Acknowledgement
from lossy import DOWN, UP, loopback_socket
from native import ALERT, CHANGE_CIPHER, DATA, HANDSHAKE, OpenSSLClient, cookie_of, is_client_hello
from programs import PATIENCE, wait_for

SERVER_HELLO, HELLO_VERIFY_REQUEST = 2, 3


def secret_of(link):
    return bytes.fromhex(link.split("#")[1])


def request(key, name):
    return bytes([1, 3]) + key + struct.pack("<H", len(name)) + name


def record(kind, epoch, body):
    return struct.pack(">BHHHIH", kind, 0xFEFD, epoch, 0, 1 << 20, len(body)) + body


def test_openssl_pairs_and_then_plays_with_its_key(rig):
    key = bytes(range(1, 33))
    with OpenSSLClient(rig.host.port, "link", secret_of(rig.link("admin"))) as client:
        assert [client.ask(request(key, b"Desk")) for _ in range(2)] == [bytes([1, 4, 0, 0, 0])] * 2
    assert [device["name"] for device in rig.devices()] == ["Desk"]
    with OpenSSLClient(rig.host.port, "key", key) as client:
        session = Acknowledgement.read(client.ask(frames.pack(7, 0, 1))).session
        answer = Acknowledgement.read(client.ask(frames.pack(7, session, 2, edges=[(10, 1), (10, 0)])))
        assert (answer.status, answer.edges_taken) == (LIVE, 2)
        rig.events.expect("edges", tap("K"))


def test_a_name_that_could_steer_a_terminal_pairs_nothing(rig):
    with OpenSSLClient(rig.host.port, "link", secret_of(rig.link())) as client:
        answer = client.ask(request(bytes(32), b"\x1b[2J"))
    assert (answer[:3], b"\x1b" in answer, rig.devices()) == (bytes([1, 4, 2]), False, [])


@pytest.mark.parametrize(
    ("kind", "options", "alert"),
    [("key", [], "alert number 115"), ("link", ["-cipher", "PSK-AES128-CBC-SHA256"], "alert number 40")],
)
def test_an_unknown_identity_or_another_cipher_gets_an_alert(rig, kind, options, alert):
    with OpenSSLClient(rig.host.port, kind, secret_of(rig.link()), *options) as client:
        assert alert in client.complaint()


def test_a_cookie_is_good_only_where_it_was_sent(rig, proxy):
    assert rig.replay(rig.link(), via=proxy).wait() == 0
    hellos = [datagram for datagram in proxy.sent(UP) if is_client_hello(datagram)]
    assert (cookie_of(hellos[0]), len(cookie_of(hellos[-1]))) == (b"", 32)
    with loopback_socket() as stranger:
        stranger.settimeout(PATIENCE)
        for hello in (hellos[0], hellos[-1]):
            stranger.sendto(hello, ("127.0.0.1", rig.host.port))
            answer = stranger.recv(2048)
            assert (answer[13], len(answer) < len(hello)) == (HELLO_VERIFY_REQUEST, True)


def test_junk_forgeries_and_replays_change_nothing_in_a_session(rig, proxy):
    replay = rig.replay(rig.link(), (0, 0, "K"), (0, 0, "A"), (600, 0, "A"), via=proxy)
    expected = [*tap("K"), (KEYS["A"], 1)]
    rig.events.expect("edges", expected)
    chance, injected = random.Random(5), {}
    for direction in (UP, DOWN):
        genuine = proxy.sent(direction)
        bad = [b"", *genuine, *(record(ALERT, epoch, bytes([2, 115])) for epoch in range(3))]
        for datagram in genuine[:20]:
            cut = chance.randrange(1, len(datagram))
            bad += [datagram[:cut], datagram[:cut] + bytes([datagram[cut] ^ 1]) + datagram[cut + 1 :]]
        for kind in (CHANGE_CIPHER, ALERT, HANDSHAKE, DATA):
            bad += [record(kind, epoch, chance.randbytes(size)) for epoch in range(3) for size in (0, 2, 131)]
        for datagram in bad:
            proxy.inject(direction, datagram)
        injected[direction] = sum(datagram[:1] == bytes([DATA]) for datagram in bad)
        answered = len(proxy.sent(DOWN))
        wait_for(lambda answered=answered: any(each[0] == DATA for each in proxy.sent(DOWN)[answered + 3 :]))

    wait_for(
        lambda: rig.status()["drops"]["notAuthentic"] >= injected[UP], "every false record to be counted"
    )
    assert rig.events.edges == expected
    assert replay.stop() == 143
    rig.host.wait_for_log("Player 1, .* said goodbye")
    assert rig.host.log.count(", connected (") == 1
    first_randoms = {datagram[27:59] for datagram in proxy.sent(UP) if is_client_hello(datagram)}
    answers = {
        datagram[27:59] for datagram in proxy.sent(DOWN) if datagram[:14:13] == bytes([22, SERVER_HELLO])
    }
    assert len(answers) <= len(first_randoms), "A replayed ClientHello started a handshake"


def test_unfinished_handshakes_neither_end_a_session_nor_keep_a_newcomer_out(rig, proxy):
    holder = rig.replay(rig.link(), (0, 0, "A"), (600, 0, "A"), via=proxy)
    rig.events.expect("held", {KEYS["A"]})
    plain, *_, with_cookie = [datagram for datagram in proxy.sent(UP) if is_client_hello(datagram)]
    sockets = [loopback_socket(f"127.0.0.{2 + number % 4}") for number in range(120)]
    for stranger in sockets:
        stranger.settimeout(PATIENCE)
        stranger.sendto(plain, ("127.0.0.1", rig.host.port))
        hello = with_cookie.replace(cookie_of(with_cookie), stranger.recv(2048)[-32:])
        stranger.sendto(hello, ("127.0.0.1", rig.host.port))
        assert stranger.recv(2048)[13] == SERVER_HELLO
    assert rig.replay(rig.link(), (0, 0, "B")).wait() == 0
    rig.events.expect("edges", [(KEYS["A"], 1), *tap("B")])
    assert holder.stop() == 143
    for stranger in sockets:
        stranger.close()
