"""Reads how much of a host's heap is in use. Resident memory also holds what has been freed."""

import sys
from pathlib import Path

from programs import preloadable


class HeapGauge:
    def __init__(self, folder):
        library, self._file = preloadable(Path(__file__).with_suffix(".c"), folder), folder / "heap"
        self._file.write_bytes(bytes(8))
        # glibc counts the freed blocks in a thread's cache as in use. Those fill slowly, to 234 KiB a thread.
        no_caches = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
        self.env = no_caches | {"LD_PRELOAD": library, "HEAP_GAUGE": str(self._file)}

    def kibibytes(self):
        used = int.from_bytes(self._file.read_bytes(), sys.byteorder)
        assert used, "the gauge is not running"
        return used // 1024
