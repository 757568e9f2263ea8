"""Turns what a run saw into verdicts."""

from statistics import median
from typing import NamedTuple


class Sample(NamedTuple):
    heap: int  # In use, in KiB.
    resident: int  # Anonymous, in KiB.
    descriptors: int
    players: int


class Verdict(NamedTuple):
    name: str
    holds: bool
    evidence: str


def quarters(values):
    return [median(values[len(values) * n // 4 : len(values) * (n + 1) // 4]) for n in range(4)]


def listed(values):
    return ", ".join(f"{value:.0f}" for value in values)


def flat(name, samples, allowance):
    """The first quarter is left for caches to fill and for workers to start."""
    medians = quarters([getattr(sample, name) for sample in samples])
    growth = medians[3] - medians[1]
    evidence = f"{listed(medians)} KiB by quarter; {growth:+.0f} from the second to the last"
    return Verdict(name, growth <= allowance, f"{evidence}, of {allowance} allowed")


def descriptors(samples, before, after):
    medians = quarters([sample.descriptors for sample in samples])
    evidence = f"{before} before, {listed(medians)} by quarter, {after} after"
    return Verdict("descriptors", after <= before, evidence)


def without_faults(name, faults, evidence, holds=True):
    found = faults[name]
    more = [f"and {len(found) - 3} more"] if len(found) > 3 else []
    return Verdict(name, holds and not found, "; ".join([evidence, *found[:3], *more]))


def races(reports):
    return Verdict("races", not reports, f"{reports.count('SUMMARY: ')} reports from ThreadSanitizer")
