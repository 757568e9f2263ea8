"""tiltwire-bench --link, against a host on loopback."""

import json
import signal

import pytest

from lossy import LossyProxy
from native import NativeRig
from programs import BIN, Program, wait_for


@pytest.fixture
def rig(user, tmp_path):
    return NativeRig(user, tmp_path)


def survey(rig, link, *words):
    return Program([BIN / "tiltwire-bench", "--link", link, *words], rig.client.env)


def report_of(rig, link, *words):
    running = survey(rig, link, "--quick", "--json", *words)
    assert running.wait() == 0, running.log
    report = json.loads(running.output)
    return report, {figure["id"]: figure["value"] for figure in report["figures"]}


def test_it_times_round_trips_and_leaves_the_cursor_where_it_was(rig, tmp_path):
    link = rig.link()
    report, figures = report_of(rig, link, "--svg", tmp_path / "link.svg")
    assert [contender["id"] for contender in report["lineups"][0]["contenders"]] == ["still", "moving"]
    assert figures["link.jitter"] > 0 and figures["link.loss"] == 0
    assert f"round trips to 127.0.0.1:{rig.host.port}" in (tmp_path / "link.svg").read_text()
    assert [value for report in rig.events.reports for _, _, value in report] == [-2, 2] * 25

    report_of(rig, link)
    assert len(rig.devices()) == 1


def test_it_counts_lost_frames_and_still_ends_where_it_began(rig):
    with LossyProxy(rig.host.port, loss=0.15) as proxy:
        secret = rig.link().split("#")[1]
        _, figures = report_of(rig, f"https://{proxy.address}/#{secret}")
    assert 5 < figures["link.loss"] < 60
    assert (rig.events.travel, rig.events.edges) == ((0, 0), [])


def test_ctrl_c_puts_the_cursor_back(rig):
    running = survey(rig, rig.link())
    wait_for(lambda: rig.events.reports, "motion")
    assert running.stop(signal.SIGINT) == 130
    assert rig.events.travel == (0, 0)


def test_a_host_that_goes_away_is_reported(rig):
    running = survey(rig, rig.link())
    wait_for(lambda: rig.events.reports, "motion")
    rig.host.stop(signal.SIGKILL)
    assert running.wait() == 3
    assert "stopped answering" in running.log
