"""Outputs that stall, close or fill up."""

import fcntl
import os
import resource
import subprocess

import pytest

from classic import Remote, button, rotation
from events import KEYS, Events, tap
from programs import wait_for
from rig import Rig


@pytest.fixture
def rig(user, tmp_path):
    """Writes to a FIFO of one page, which nothing reads until a test looks at the events."""
    os.mkfifo(tmp_path / "fifo")
    rig = Rig(user, output=tmp_path / "fifo")
    fcntl.fcntl(rig.events.descriptor, fcntl.F_SETPIPE_SZ, 4096)
    return rig


def send_all(remote, packets):
    for start in range(0, len(packets), 50):
        remote.sync(*packets[start : start + 50])


def turn(steps):
    return [rotation(yaw=-0.001 * step) for step in range(steps + 1)]


def test_a_stalled_output_keeps_every_edge_and_all_the_travel(rig):
    send_all(rig.join(), [button("A", 1), *turn(1000), button("I", 1), button("I", 0), button("A", 0)])
    assert rig.status()["output"]["stalled"]
    rig.host.wait_for_log("output is stalled")
    rig.events.expect("edges", [(KEYS["A"], 1), *tap("I"), (KEYS["A"], 0)])
    assert rig.events.travel == (2000, 0)
    assert not rig.status()["output"]["stalled"]


def test_past_the_backlog_presses_are_dropped_but_never_a_release(rig):
    remote = rig.join()
    send_all(
        remote, [button("A", 1), *[button("I", 1), button("I", 0)] * 3000, button("J", 1), button("A", 0)]
    )
    assert rig.status()["output"]["droppedReports"] > 1000
    wait_for(lambda: (KEYS["A"], 0) in rig.events.edges)
    remote.sync(button("J", 0), button("K", 1), button("K", 0))
    edges = rig.events.edges
    assert edges == [(KEYS["A"], 1), *tap("I") * ((len(edges) - 4) // 2), (KEYS["A"], 0), *tap("K")]


def test_stopping_a_stalled_host_still_delivers_the_release(rig):
    send_all(rig.join(), [button("A", 1), *turn(500)])
    assert rig.host.stop() == 0
    assert rig.events.edges == tap("A")


def test_the_next_reader_gets_the_release_that_the_last_one_missed(rig):
    remote = rig.join().sync(button("A", 1))
    assert rig.events.held == {KEYS["A"]}
    rig.events.close()
    remote.sync(button("A", 0))
    assert Events(rig.output).edges == [(KEYS["A"], 0)]


def test_a_file_that_was_full_continues_in_the_middle_of_a_record(user):
    rig = Rig(user)
    resource.prlimit(rig.host.pid, resource.RLIMIT_FSIZE, (60, resource.RLIM_INFINITY))
    rig.join().sync(button("A", 1), button("A", 0), button("B", 1), button("B", 0))
    assert rig.status()["output"]["stalled"]
    resource.prlimit(rig.host.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    rig.events.expect("edges", tap("A") + tap("B"))


def test_the_preview_shows_events_as_text(user):
    host = user.start_host("--allow", "127.0.0.1")
    Remote(host.port).sync().sync(rotation(), rotation(pitch=0.01, yaw=-0.02), button("F", 1))
    assert host.stop() == 0
    assert host.output.endswith("REL_X +40  REL_Y -20\nKEY_UP down\nKEY_UP up\n")


@pytest.mark.parametrize("closed", [False, True])
def test_a_stalled_or_closed_preview_does_not_stop_the_host(user, closed):
    host = user.start_host("--allow", "127.0.0.1", stdout=subprocess.PIPE)
    fcntl.fcntl(host.process.stdout, fcntl.F_SETPIPE_SZ, 65536)
    if closed:
        host.process.stdout.close()
    send_all(Remote(host.port).sync(), turn(3000) * 4)
    assert host.stop() == 0
