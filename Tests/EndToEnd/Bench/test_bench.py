"""Runs tiltwire-bench in its quick mode. Nothing here depends on how fast anything is."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from programs import BIN, ROOT, TILTWIRE, Program, wait_for

BENCH = BIN / "tiltwire-bench"
CONTENDERS = ["floor", "classic", "websocket", "dtls", "webrtc", "python"]
HAS_TWO_PROCESSORS = len(os.sched_getaffinity(0)) > 1


def bench(*words, program=BENCH, **options):
    return subprocess.run([program, *words], capture_output=True, text=True, timeout=900, **options)


def by_id(entries):
    return {entry["id"]: entry for entry in entries}


def processes_in(folder):
    """Everything that the benchmark starts has its temporary folder in its environment."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"TMPDIR={folder}".encode() in (process / "environ").read_bytes():
                found.append(process)
        except OSError:
            continue
    return found


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


def test_an_installed_copy_measures_saves_draws_and_compares(tmp_path, scratch):
    installed = shutil.copy(BENCH, tmp_path)
    (tmp_path / "tiltwire").symlink_to(TILTWIRE)
    env = os.environ | {"TMPDIR": str(scratch), "XDG_DATA_HOME": str(scratch)}
    words = ["--quick", "--output", "fifo", "--save", "run.json", "--svg", "run.svg"]
    result = bench(*words, program=installed, cwd=tmp_path, env=env)
    assert result.returncode == 0, result.stderr
    assert not list(scratch.iterdir()) and not processes_in(scratch)

    saved = tmp_path / "run.json"
    report = json.loads(saved.read_text())
    assert report["format"] == 1
    assert os.uname().release in report["machine"]["kernel"]
    lineups, figures = by_id(report["lineups"]), by_id(report["figures"])
    assert list(by_id(lineups["latency"]["contenders"])) == CONTENDERS
    for lineup in lineups.values():
        floor = lineup["contenders"][0]["microseconds"]
        for contender in lineup["contenders"]:
            times = contender["microseconds"]
            assert 0 < times["p50"] <= times["p99"] <= times["p999"]
            assert contender["ratio"]["p50"] == pytest.approx(times["p50"] / floor["p50"])
    assert ("busy-poll" in lineups) == ("throughput.classic" in figures) == HAS_TWO_PROCESSORS
    if HAS_TWO_PROCESSORS:
        assert list(by_id(lineups["handshakes"]["contenders"])) == ["floor", "websocket"]
        assert figures["handshakes.completed"]["value"] > 0
        for transport in "websocket", "dtls":
            assert list(by_id(lineups[f"scale.{transport}"]["contenders"])) == ["one", "sixteen"]
            edges = figures[f"scale.edges.{transport}"]
            assert edges["value"] == 0 and "of 0," not in edges["name"]
            assert figures[f"scale.processor.{transport}"]["value"] > 0
        assert list(by_id(lineups["handshakes.webrtc"]["contenders"])) == ["floor", "webrtc"]
        assert list(by_id(lineups["across"]["contenders"])) == [
            "floor",
            "classic",
            "websocket",
            "dtls",
            "webrtc",
        ]
        for name in (
            "handshakes.slowdown",
            "handshakes.webrtc.slowdown",
            "pages.processor.webrtc",
            "switch.slowest",
        ):
            assert figures[name]["value"] > 0
    assert len(lineups["no-realtime"]["contenders"]) == len(CONTENDERS)
    assert ("busy" in lineups) != any("beside a game" in note for note in report["notes"])
    for transport in "classic", "websocket", "dtls", "webrtc":
        assert figures[f"allocations.{transport}"]["value"] == 0
        assert figures[f"writes.{transport}"]["value"] == 1
        assert figures[f"memory.{transport}"]["value"] > 1
    assert {"parser.classic", "injector.aim", "injector.pointer", "idle"} <= figures.keys()

    assert not [note for note in report["notes"] if "unmeasured" in note]
    for transport in "classic", "websocket", "dtls":
        assert {f"loss.taps.{transport}.{percent}" for percent in (0, 5, 30)} <= figures.keys()
        assert figures[f"loss.taps.{transport}.0"]["value"] == 0
        assert figures[f"loss.delay.{transport}.0"]["value"] > 0
    # All 32 edges get through once in 90,000 runs.
    assert figures["loss.taps.classic.30"]["value"] > 0
    assert figures["loss.pairing.30"]["value"] > 0

    labels = [element.text for element in ElementTree.parse(tmp_path / "run.svg").iter()]
    assert "Tiltwire, classic UDP" in labels
    assert "Wi-Fi" in result.stdout
    assert report["quick"] and "(quick run)" in result.stdout
    assert " met" not in result.stdout and "MISSED" not in result.stdout
    assert bench("show", saved, "--check").returncode == 2
    assert bench("show", saved).stdout == result.stdout
    assert "| Writes to the output per packet, classic UDP | 1 |" in bench("show", saved, "--markdown").stdout

    figures["writes.classic"]["value"] = 3
    worse = tmp_path / "worse.json"
    worse.write_text(json.dumps(report | {"quick": False}))
    assert "classic UDP | 1 | 3 | +200.0% |" in bench("compare", saved, worse, "--markdown").stdout
    checked = bench("show", worse, "--check")
    assert checked.returncode == 1
    assert "Missed: Writes to the output per packet" in checked.stderr


def test_chromium_is_measured_on_both_paths_and_with_both_certificates():
    words = ["--quick", "--only", "page-loss,reopen", "--browser", ROOT / "Benchmarks/Browser/run", "--json"]
    report = json.loads(bench(*words, env=os.environ | {"PYTHON": sys.executable}).stdout)
    assert report["notes"] == []
    figures = by_id(report["figures"])
    for path in "webrtc", "websocket":
        assert {f"page.taps.{path}.{network}" for network in (0, 5, 30, "outages")} <= figures.keys()
        assert figures[f"page.taps.{path}.0"]["value"] < 8 and figures[f"page.p50.{path}.0"]["value"] > 0
    assert figures["page.p99.webrtc.30"]["target"] == {"required": 60, "goal": 20}
    # TCP, TLS and the page take a round trip of 20 ms each, however fast the machine is.
    assert figures["reopen.trusted"]["value"] > 60 and figures["reopen.clicked"]["value"] > 60


def test_where_no_packet_can_be_dropped_the_cells_are_unmeasured(tmp_path):
    script(tmp_path / "nft", "exit 1")
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    report = json.loads(bench("trial", "websocket", "30", "--quick", "--json", env=env).stdout)
    assert report["figures"] == []
    assert "30% loss are unmeasured" in report["notes"][0] and "Install nftables" in report["notes"][0]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_nothing_behind(scratch, how):
    command = [BENCH, "--output", "fifo", "--only", "latency", "--samples", "100000"]
    running = Program(command, os.environ | {"TMPDIR": str(scratch)}, process_group=0)
    try:
        wait_for(lambda: len(list(scratch.glob("*/*-events"))) >= 3, "the contenders")
        assert len(processes_in(scratch)) >= 4
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if how == signal.SIGINT else os.kill)(running.pid, how)
        status = running.wait()
    finally:
        running.stop(signal.SIGKILL)
    if how == signal.SIGKILL:
        wait_for(lambda: not processes_in(scratch), "the children to die")
    else:
        assert status == 128 + how
        assert not list(scratch.iterdir()) and not processes_in(scratch)


def test_a_host_that_fails_is_quoted_and_its_children_are_ended(tmp_path, scratch):
    host = script(tmp_path / "host", '[ "$1" = host ] || exit 0\nsleep 100 &\necho "Out of luck" >&2; exit 1')
    result = bench("--quick", "--tiltwire", host, env=os.environ | {"TMPDIR": str(scratch)})
    assert result.returncode == 1
    assert "Out of luck" in result.stderr
    assert not list(scratch.iterdir()) and not processes_in(scratch)


def test_a_host_that_keeps_waking_is_caught(tmp_path):
    spinning = script(
        tmp_path / "host", f'[ "$1" != host ] || set -- "$@" --busy-poll\nexec "{TILTWIRE}" "$@"'
    )
    # On one processor, this test's own waking must interrupt the host.
    one = {min(os.sched_getaffinity(0))}
    everything = os.sched_getaffinity(0)
    os.sched_setaffinity(0, one)
    try:
        running = Program([BENCH, "--quick", "--only", "idle", "--json", "--tiltwire", spinning], os.environ)
        wait_for(lambda: running.process.poll() is not None, "the benchmark")
    finally:
        os.sched_setaffinity(0, everything)
    assert running.wait() == 0
    (saved := tmp_path / "run.json").write_text(json.dumps(json.loads(running.output) | {"quick": False}))
    checked = bench("show", saved, "--check")
    assert checked.returncode == 1
    assert "Missed: Wake-ups" in checked.stderr


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--only", "latency,speed"], "some of latency, busy-poll"),
        (["--only", "memory", "--output", "uinput"], "not measured on uinput"),
        (["--samples", "0"], "from 10 to"),
        (["--runs", "4", "--check"], "gets no verdicts"),
        (["--samples", "2999", "--check"], "gets no verdicts"),
        (["--tiltwire", "absent"], "Name one with --tiltwire"),
        (["--quick", "--save", "absent/run.json"], "Cannot write absent/run.json"),
        (["--link", "https://127.0.0.1/"], "not a pairing link"),
        (["--link", "https://127.0.0.1/", "--only", "idle"], "Drop --only"),
        (["trial", "dtls", "100"], "from 0 to 50"),
        (["show", "absent.json"], "No such file"),
        (["compare", __file__, __file__], "a file that --save wrote"),
    ],
)
def test_bad_arguments_are_refused_before_any_measuring(tmp_path, words, advice):
    result = bench(*words, cwd=tmp_path)
    assert result.returncode == 2
    assert advice in result.stderr
    assert "Measuring" not in result.stderr
