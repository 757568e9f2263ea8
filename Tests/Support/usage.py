"""What a running process uses, from /proc."""

import contextlib
import os
import time
from pathlib import Path

from programs import PATIENCE, wait_for


def _status(pid):
    return dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())


def kibibytes(pid, field):
    """A field of /proc/PID/status, such as RssAnon."""
    return int(_status(pid)[field].split()[0])


def descriptors(pid):
    return len(os.listdir(f"/proc/{pid}/fd"))


def thread_states(pid):
    """S for asleep, R for running and T for stopped."""
    states = set()
    for thread in os.listdir(f"/proc/{pid}/task"):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            states.add(_status(f"{pid}/task/{thread}")["State"].split()[0])
    return states


def wakeups(pid):
    """How often its threads have gone to sleep."""
    threads = os.listdir(f"/proc/{pid}/task")
    return sum(int(_status(f"{pid}/task/{thread}")["voluntary_ctxt_switches"]) for thread in threads)


def expect_sleep(pid, seconds, timeout=PATIENCE):
    """Waits for that many seconds in a row in which no thread wakes."""

    def sleeps():
        before = wakeups(pid)
        time.sleep(seconds)
        return wakeups(pid) == before

    wait_for(sleeps, f"{seconds} s in which the process does not wake", timeout)


def processor_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def rests(pid):
    """Waits until every thread is found asleep many times in a row, which one that spins never is."""
    wait_for(lambda: all(thread_states(pid) == {"S"} for _ in range(20)), "every thread to sleep", timeout=20)
