"""The dashboard's "Test my link", and the phone service behind it."""

import json
import re
import subprocess

from playwright.sync_api import expect

from classic import Remote
from programs import BIN, wait_for

# Every fourth frame goes nowhere, on whichever path.
LOSE_FRAMES = """for (const kind of [WebSocket, RTCDataChannel]) {
  const send = kind.prototype.send;
  kind.prototype.send = function (frame) {
    if (new DataView(frame.buffer).getUint32(12, true) % 4) send.call(this, frame);
  };
}"""


def bench(*words):
    command = [BIN / "tiltwire-bench", *words, "--markdown"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_it_shows_and_saves_a_phones_round_trips_and_presses_nothing(desk, tmp_path):
    dashboard, phone = desk.dashboard(), desk.phone().open(desk.link())
    phone.spin((0, 0, 0))
    phone.start().page.evaluate(f"() => {{ {LOSE_FRAMES} }}")
    dashboard.button("Test my link").click()
    expect(dashboard.button("Test my link")).to_be_disabled()
    shown = dashboard.page.locator(".link-test p")
    expect(shown).to_contain_text(re.compile(r"p50 [\d.]+ ms, p99 [\d.]+ ms, worst [\d.]+ ms"))
    with dashboard.page.expect_download() as download:
        dashboard.page.get_by_role("link", name="Save").click()
    download.value.save_as(saved := tmp_path / "link.json")
    assert (desk.events.edges, desk.events.travel) == ([], (0, 0))

    report = json.loads(saved.read_text())
    figures = {figure["id"]: figure["value"] for figure in report["figures"]}
    times = report["lineups"][0]["contenders"][0]["microseconds"]
    assert 0 < times["p50"] <= times["p99"] <= round(1000 * figures["link.worst"])
    assert 20 < figures["link.loss"] < 100 and 0 < figures["link.sensors"] < 70
    expect(shown).to_contain_text("frames lost, sensors at")
    assert f"| A frame of the page | {times['p50']:.1f} |" in bench("show", saved)

    times["p50"] *= 143
    (slower := tmp_path / "slower.json").write_text(json.dumps(report))
    assert re.search(r"p50 \| [\d.]+ ms \| [\d.]+ ms \| \+14200\.0% \|", bench("compare", saved, slower))


def test_a_phone_that_is_not_playing_says_so(desk):
    phone = desk.player()
    phone.page.reload()
    expect(phone.button("Start")).to_be_visible()
    result = desk.user.run("call", "phone.measure", '{"seconds": 1}')
    assert result.returncode == 1 and "Tap Start" in result.stderr


def test_a_player_without_a_page_has_no_button(idle_desk):
    desk = idle_desk.start("--allow", "127.0.0.0/8")
    dashboard, remote = desk.dashboard(), Remote(desk.host.port)
    wait_for(lambda: remote.sync() and dashboard.page.locator(".player .link-test[hidden]").count() == 1)
