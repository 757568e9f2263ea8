"""Measures with Chromium as the phone, and writes the figures for tiltwire-bench. Start it through ./run."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import reopening
import tapping
from network import Network
from playwright.sync_api import sync_playwright
from stage import Rig

PARTS = {"page-loss": tapping.measure, "reopen": reopening.measure}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("tiltwire", help="the host to measure")
    parser.add_argument("figures", type=Path, help="the JSON file to write")
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    # The network and the readers are threads, which must not wait 5 ms for their turn.
    sys.setswitchinterval(0.0002)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        rig = Rig(os.path.abspath(arguments.tiltwire), Path(folder), Network(), playwright, arguments.quick)
        PARTS[arguments.part](rig)
    arguments.figures.write_text(json.dumps(rig.figures))


if __name__ == "__main__":
    main()
