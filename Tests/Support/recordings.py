"""Real iPhone recordings, which are not part of the project, and what the manual's math makes of them."""

import csv
import math

import pytest

from programs import ROOT

FOLDER = ROOT.parent / "shared/recordings"
NAMES = ["iphone-sitting.csv", "iphone-stairs.csv"]


def recording(name):
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"{name} has no licence that lets it be shipped, and is not at {path}")
    return path


def stairs_or_stand_in(folder):
    """For tests that must never skip: without the recording, a made-up walk that also wraps around."""
    if (real := FOLDER / "iphone-stairs.csv").exists():
        return real
    rows = [
        f"{0.5 * math.sin(n / 70)},{1.2 * math.sin(n / 110)},{math.remainder(n / 60, math.tau)}"
        for n in range(1, 2400)
    ]
    path = folder / "stand-in.csv"
    path.write_text("\n".join(["attitude.roll,attitude.pitch,attitude.yaw", *rows]))
    return path


def attitudes(path):
    with path.open() as file:
        return [
            [float(row[f"attitude.{angle}"]) for angle in ("roll", "pitch", "yaw")]
            for row in csv.DictReader(file)
        ]


def smoothed(samples):
    result = [samples[0]]
    for sample in samples[1:]:
        pairs = zip(sample, result[-1], strict=True)
        result.append([new if abs(new - old) > math.pi else (new + old) / 2 for new, old in pairs])
    return result
