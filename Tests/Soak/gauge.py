"""Reads how much of a host's heap is in use. Resident memory also holds what has been freed."""

import sys
from pathlib import Path

from programs import preloadable


class HeapGauge:
    def __init__(self, folder):
        library, self._file = preloadable(Path(__file__).with_suffix(".c"), folder), folder / "heap"
        self._file.write_bytes(bytes(8))
        self.env = {"LD_PRELOAD": library, "HEAP_GAUGE": str(self._file)}

    def kibibytes(self):
        used = int.from_bytes(self._file.read_bytes(), sys.byteorder)
        assert used, "the gauge is not running"
        return used // 1024
