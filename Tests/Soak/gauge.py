"""Reads how much of a host's heap is in use. Resident memory also holds what has been freed."""

import subprocess
import sys
from pathlib import Path


class HeapGauge:
    def __init__(self, folder):
        library, self._file = folder / "gauge.so", folder / "heap"
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source], check=True)
        self._file.write_bytes(bytes(8))
        self.env = {"LD_PRELOAD": str(library), "HEAP_GAUGE": str(self._file)}

    def kibibytes(self):
        used = int.from_bytes(self._file.read_bytes(), sys.byteorder)
        assert used, "the gauge is not running"
        return used // 1024
