"""The limits in docs/reference/replay.md. A file that is accepted gets as far as sending its first ping."""

import os
import select
import signal

import pytest

from lossy import loopback_socket
from programs import wait_for

HEADER = "roll,pitch,yaw,note\n"


def refusal(user, path, patience=60):
    """None if the file was accepted."""
    with loopback_socket() as listener:
        replay = user.start("replay", path, "--to", f"127.0.0.1:{listener.getsockname()[1]}")
        wait_for(lambda: select.select([listener], [], [], 0)[0] or replay.process.poll(), timeout=patience)
        if select.select([listener], [], [], 0)[0]:
            replay.stop(signal.SIGKILL)
            return None
    assert replay.wait() == 2, replay.log
    return replay.log


@pytest.mark.parametrize(
    ("make", "limit", "named"),
    [
        (lambda n: HEADER + "0,0,0,".ljust(n, "x") + "\n", 64 << 10, "64 KiB"),
        (lambda n: "A title\n" * n + HEADER + "0,0,0,\n", 100, "100 lines"),
        (lambda n: "A title\n" + "x" * (n - 7) + "\n" + HEADER + "0,0,0,\n", 64 << 10, "64 KiB"),
    ],
    ids=["a row", "lines above the header", "bytes above the header"],
)
def test_the_shape(user, tmp_path, make, limit, named):
    path = tmp_path / "motion.csv"
    path.write_text(make(limit))
    assert refusal(user, path) is None
    path.write_text(make(limit + 1))
    assert named in refusal(user, path)


def test_the_size(user, tmp_path):
    """The file is a hole, so at the edge it is read, and refused for its endless first row."""
    path = tmp_path / "motion.csv"
    path.write_text(HEADER)
    for size, named in [(2 << 30, "64 KiB"), ((2 << 30) + 1, "2 GiB")]:
        os.truncate(path, size)
        assert named in refusal(user, path)


@pytest.mark.skipif(not os.environ.get("TILTWIRE_SLOW"), reason="takes a minute; set TILTWIRE_SLOW=1")
def test_the_rows(user, tmp_path):
    user.prefix = ["prlimit", f"--data={2200 << 20}", "--cpu=120"]
    path = tmp_path / "motion.csv"
    path.write_text("roll,pitch,yaw\n" + "0,0,0\n" * 20_000_001)
    try:
        assert "line 20000002: the limit is 20000000 rows" in refusal(user, path, patience=600)
    finally:
        path.unlink()
