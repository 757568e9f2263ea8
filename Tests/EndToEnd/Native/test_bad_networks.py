"""The real client and host, through loss, a change of address and a restart."""

import random
import signal

import pytest

from events import EV_REL, KEYS, X, tap
from lossy import UP, LossyProxy
from native import DATA, GAIN
from programs import wait_for
from usage import expect_sleep

# The record around a frame, its fixed part and its date.
BARE_FRAME = 29 + 102 + 5


def tapping(seed, count):
    """Rows that turn steadily right, while one button changes in each. Also the edges that they make."""
    chance, held, rows, edges = random.Random(seed), [], [], []
    for row in range(count):
        letter = chance.choice("ABCDEFGHIJKLMNOP")
        held = [other for other in held if other != letter] if letter in held else [*held, letter]
        rows.append((row / 200, -row / GAIN, "".join(held)))
        edges.append((KEYS[letter], int(letter in held)))
    return rows, edges + [(KEYS[letter], 0) for letter in sorted(held)]


@pytest.mark.parametrize(("seed", "count", "speed"), [(1, 400, 1), (2, 1500, 1e6), (3, 1500, 1e6)])
def test_every_edge_and_all_travel_arrive_through_30_percent_loss(rig, seed, count, speed):
    rows, edges = tapping(seed, count)
    with LossyProxy(rig.host.port, loss=0.3, duplicates=0.1, jitter=0.02, seed=seed) as proxy:
        assert rig.replay(rig.link("admin"), *rows, via=proxy, speed=speed).wait() == 0
    assert 0.2 < proxy.lost / len(proxy.seen) < 0.4
    rig.events.expect("edges", edges)
    assert rig.events.travel == (count - 1, 0)
    assert all(value > 0 for kind, code, value in rig.events.all if (kind, code) == (EV_REL, X))
    assert len(rig.devices()) == 1


def test_an_interrupted_client_still_delivers_its_last_edges(rig, proxy):
    def drops(way, datagram):
        # Only frames with the two edges of the tap and nothing held are this long.
        if (way, datagram[0], len(datagram)) == (UP, DATA, BARE_FRAME + 4):
            stalled.append(datagram)
            if len(stalled) == 1:
                replay.process.send_signal(signal.SIGINT)
        return (way, datagram[0]) == (UP, DATA) and len(datagram) > BARE_FRAME and len(stalled) < 6

    stalled = []
    proxy.drops = drops
    replay = rig.replay(rig.link(), (0, 0, ""), (0.2, 0, "K"), (0.2, 0, ""), (600, 0, ""), via=proxy)
    assert replay.wait() == 130
    rig.events.expect("edges", tap("K"))
    rig.host.wait_for_log("said goodbye")


def test_silence_releases_everything_and_then_nothing_wakes_the_host(rig):
    replay = rig.replay(rig.link(), (0, 0, "AK"), (600, 0, "AK"))
    rig.events.expect("held", {KEYS["A"], KEYS["K"]})
    replay.stop(signal.SIGKILL)
    rig.events.expect("held", set())
    rig.host.wait_for_log("timed out")
    wait_for(lambda: not rig.devices()[0]["connected"])
    expect_sleep(rig.host.pid, 1.5, timeout=10)


def test_a_client_whose_address_changes_keeps_its_session(rig, proxy):
    rows = [(row / 50, -row / GAIN, "AK" if 20 <= row < 22 else "A") for row in range(100)]
    replay = rig.replay(rig.link(), *rows, via=proxy)
    rig.events.expect("held", {KEYS["A"]})
    proxy.move_to("127.0.0.2")
    assert replay.wait() == 0
    rig.events.expect("edges", [(KEYS["A"], 1), *tap("K"), (KEYS["A"], 0)])
    assert rig.events.travel == (99, 0)
    rig.host.wait_for_log(r"Player 1, .* at 127\.0\.0\.2:\d+, left: it said goodbye")
    assert rig.host.log.count(", connected (") == 1


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_client_comes_back_to_a_restarted_host_with_no_old_press_and_no_jump(rig, proxy, how):
    # It turns far and taps K once the host can no longer hear it, and holds P from then on.
    replay = rig.replay(rig.link(), (0, 0, ""), (0.3, 1, "K"), (0.3, 1, "P"), (600, 1, "P"), via=proxy)
    proxy.drops = lambda way, datagram: (way, datagram[0]) == (UP, DATA) and len(datagram) > BARE_FRAME
    wait_for(lambda: proxy.lost >= 3)
    rig.host.stop(how)
    proxy.drops = lambda way, datagram: False
    assert rig.events.edges == []
    rig.restart_host()
    rig.events.expect("held", {KEYS["P"]})
    assert replay.stop() == 128 + signal.SIGTERM
    rig.events.expect("edges", tap("P"))
    assert rig.events.travel == (0, 0)
