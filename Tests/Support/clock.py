"""A wall clock that a test sets for all of a user's programs, through libfaketime."""

import contextlib
import subprocess


class Clock:
    def __init__(self, user, folder, preload):
        self._file = folder / "offset"
        self.set(0)
        user.env |= preload | {"FAKETIME_TIMESTAMP_FILE": str(self._file)}
        user.env |= {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1", "NO_FAKE_STAT": "1"}

    def set(self, offset):
        draft = self._file.with_suffix(".new")
        draft.write_text(f"{offset:+d}\n")
        draft.replace(self._file)


@contextlib.contextmanager
def fake_clock(user, folder):
    """The wrapper finds the library, and owns its shared memory, which a killed host would leave behind."""
    names = ["LD_PRELOAD", "FAKETIME_SHARED"]
    command = ["faketime", "-m", "-f", "+0", "sh", "-c", 'printenv "$@"; exec cat', "-", *names]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as wrapper:
        yield Clock(user, folder, {name: wrapper.stdout.readline().strip() for name in names})
