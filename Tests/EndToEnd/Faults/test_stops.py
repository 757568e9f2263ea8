"""A host that is stopped with SIGSTOP, and continued. Relay/test_host.py has the command line's side."""

import contextlib
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import dtls
from classic import Remote, button
from events import tap
from programs import PATIENCE, wait_for
from usage import rests, thread_states
from web import BINARY, Line, Player, packed

# Longer than a session's silence, and than a command may wait.
TOO_LATE = 3.3


@contextlib.contextmanager
def stopped(host):
    host.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: thread_states(host.pid) == {"T"}, "the host to stop")
    try:
        yield
    finally:
        host.process.send_signal(signal.SIGCONT)


def test_keys_come_up_and_presses_made_meanwhile_are_not_played(house):
    phone = house.phone()
    key = dtls.pair(house.host.port, house.user.json("pair")["url"], bytes(32))
    with dtls.connect(house.host.port, key) as connection:
        remote, page, native = (
            Remote(house.host.port).sync(),
            Player(phone.stream.exchange),
            Player(connection.exchange),
        )
        remote.sync(button("I", 1))
        page.send(("J", 1))
        native.send(("K", 1))
        with stopped(house.host):
            remote.send(button("L", 1))
            phone.stream.send(packed(page.frame(("M", 1))))
            connection.send(native.frame(("N", 1)))
            time.sleep(TOO_LATE)
        assert phone.stream.message(BINARY)[2] == 1
        house.events.expect("held", set())
        rests(house.host.pid)
    Player(phone.stream.exchange).send(("O", 1), ("O", 0))
    house.events.expect("held", set())
    assert sorted(house.events.edges) == sorted(tap("I") + tap("J") + tap("K") + tap("O"))


def test_no_pulse_that_was_asked_for_meanwhile_fires(house):
    house.call("profile.use", {"name": "garage"})
    script, phone = house.script("admin"), house.phone("admin")
    run = phone.stream.event("clock")["run"]
    kept = [script.connect() for _ in range(4)]
    departing, half_connected = script.connect(), script.dial()
    player = Player(phone.stream.exchange)
    now = time.clock_gettime(time.CLOCK_BOOTTIME)
    requests = [
        script.request_for("relay.pulse"),
        script.request_for("relay.pulse", key="k"),
        phone.wording("POST", f"/call?cmd=relay.pulse&tap=one&run={run}&at={now}"),
        phone.wording("POST", "/call?cmd=relay.set", {"on": True}),
    ]

    def over_a_connection_that_was_accepted():
        line = Line(script.tls.wrap_socket(half_connected, server_hostname=script.name))
        line.send(script.request_for("relay.pulse"))
        return line.response()

    assert script.call("relay.status").status == 200
    with ThreadPoolExecutor() as pool, stopped(house.host):
        for line, request in zip(kept, requests, strict=True):
            line.send(request)
        departing.send(script.request_for("relay.pulse"))
        phone.stream.send(packed(player.frame(("A", 1), ("A", 0))))
        callers = [pool.submit(script.call, "relay.pulse"), pool.submit(over_a_connection_that_was_accepted)]
        time.sleep(TOO_LATE + 0.5)
        # A client that gives up says so, which makes its connection's last data fresh.
        departing.socket.setblocking(False)
        with contextlib.suppress(OSError):
            departing.socket.unwrap()
        socket.socket.shutdown(departing.socket, socket.SHUT_WR)
    answers = [line.response() for line in kept] + [caller.result(PATIENCE) for caller in callers]
    assert [answer.status for answer in answers] == [410] * 6
    rests(house.host.pid)
    assert house.daemon.commands == []
    assert (script.call("relay.pulse", key="k").status, len(house.relay.pulses)) == (200, 1)


def test_a_pulse_that_was_under_way_does_not_fire_late(house):
    script = house.script()
    wait_for(lambda: script.call("relay.list").json[0]["state"] == "ready", "the relay")

    def stop_the_host(_function):
        house.daemon.faults.before_request = None
        with stopped(house.host):
            time.sleep(TOO_LATE)

    house.daemon.faults.before_request = stop_the_host
    assert script.call("relay.pulse").status in (410, 502)
    assert house.daemon.commands == []


def test_a_connection_that_was_merely_idle_is_not_late(house):
    script = house.script()
    line = script.connect()
    time.sleep(TOO_LATE)
    line.send(script.request_for("relay.pulse"))
    assert (line.response().status, len(house.relay.pulses)) == (200, 1)
