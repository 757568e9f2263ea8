"""Real iPhone recordings, which are not part of the project, and what the manual's math makes of them."""

import csv
import math

import pytest

from programs import ROOT

NAMES = ["iphone-sitting.csv", "iphone-stairs.csv"]


def recording(name):
    path = ROOT.parent / "shared/recordings" / name
    if not path.exists():
        pytest.skip(f"{name} has no licence that lets it be shipped, and is not at {path}")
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
