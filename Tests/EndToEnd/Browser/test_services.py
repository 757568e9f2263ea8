"""The phone services, granted and refused."""

import json
import re

import pytest
from playwright.sync_api import expect

from events import KEYS
from programs import wait_for

# Notes what the page has the browser do, and then lets the browser do it.
WATCH = """window.seen = {vibrate: [], watchPosition: [], clearWatch: [], getUserMedia: [], start: []};
const owners = [[navigator, "vibrate"], [navigator.geolocation, "watchPosition"],
  [navigator.geolocation, "clearWatch"], [navigator.mediaDevices, "getUserMedia"],
  [OscillatorNode.prototype, "start"], [AudioBufferSourceNode.prototype, "start"]];
for (const [owner, name] of owners) {
  const original = owner[name];
  owner[name] = function (...given) {
    const result = original.apply(this, given);
    seen[name].push({given, result, on: this});
    return result;
  };
}
const watch = navigator.geolocation.watchPosition.bind(navigator.geolocation);
navigator.geolocation.watchPosition = (found, ...rest) =>
  watch(position => found(seen.position = position), ...rest);"""
MICROPHONES = """async () => (await Promise.all(seen.getUserMedia.map(call => call.result)))
  .flatMap(stream => stream.getTracks()).map(track => track.readyState)"""


class Asking:
    def __init__(self, desk, service, **arguments):
        self.program = desk.user.start("call", f"phone.{service}", json.dumps(arguments))

    @property
    def result(self):
        assert self.program.wait() == 0, self.program.log
        return json.loads(self.program.output)

    @property
    def error(self):
        assert self.program.wait() != 0, self.program.output
        return json.loads(self.program.output)["error"]["code"]


def player(desk, *permissions, **options):
    phone = desk.player(sensors="missing", **options)
    phone.context.grant_permissions(list(permissions))
    phone.page.evaluate(f"() => {{ {WATCH} }}")
    phone.sheet = phone.page.get_by_role("dialog")
    return phone


def test_vibration_and_sound_and_the_table_of_handlers(desk, sockets):
    phone = player(desk, sockets=sockets)
    loaded = "performance.getEntriesByType('resource').some(file => file.name.includes('services-'))"
    assert not phone.page.evaluate(loaded)
    assert Asking(desk, "vibrate", pattern=[30, 20, 40], timeout=60).result == {}
    assert phone.page.evaluate("seen.vibrate.map(call => call.given[0])") == [[30, 20, 40]]
    assert Asking(desk, "sound", name="chime", timeout=60).result == {}
    assert phone.page.evaluate("seen.start.map(call => call.on.context.currentTime > 0.8)") == [True]

    handlers = phone.page.evaluate(
        "import('/services/services-handlers.js').then(it => Object.keys(it.HANDLERS))"
    )
    commands = [entry["name"] for entry in desk.user.json("commands") if entry["right"] == "admin"]
    assert {f"phone.{name}" for name in handlers} == {name for name in commands if name.startswith("phone.")}


def test_an_iphone_is_told_to_sound_though_silenced_and_to_allow_the_microphone(desk):
    phone = player(desk, "microphone")
    phone.page.evaluate("""() => {
      window.kinds = [];
      navigator.audioSession = {set type(kind) { if (kinds.at(-1) !== kind) kinds.push(kind); }};
    }""")
    assert Asking(desk, "sound", timeout=60).result == {}
    asking = Asking(desk, "record", seconds=1)
    phone.button("Allow").tap()
    assert asking.result["peak"] > 0
    assert phone.page.evaluate("kinds") == [
        "playback",
        "auto",
        "playback",
        "play-and-record",
        "playback",
        "auto",
    ]


def test_a_browser_that_wants_a_tap_first_gets_one(desk):
    phone = player(desk)
    # Playwright's scripts count as taps, so the browser's reluctance is imitated.
    phone.page.evaluate("""() => {
      const tapped = () => window.event && window.event.type === "submit";
      const {resume} = AudioContext.prototype;
      window.AudioContext = class extends AudioContext {
        constructor() { super(); this.suspend(); }
        resume() { return tapped() ? resume.call(this) : new Promise(() => {}); }
      };
      navigator.vibrate = tapped;
    }""")
    for service, agree in [("vibrate", "Vibrate"), ("sound", "Play")]:
        asking = Asking(desk, service, timeout=60)
        phone.button("Not now").tap()
        assert asking.error == "declined"
        asking = Asking(desk, service, timeout=60)
        phone.button(agree).tap()
        assert asking.result == {}
    assert phone.page.evaluate("seen.start.length") == 1


def test_a_location_needs_consent_each_time_and_is_fresh_and_shown(desk):
    phone = player(desk, "geolocation")
    phone.devtools.send("Emulation.setGeolocationOverride", {"latitude": 1, "longitude": 1, "accuracy": 1})
    # That position is now a minute old.
    phone.page.evaluate("() => { window.realNow = Date.now; Date.now = () => realNow() + 60000; }")
    asking = Asking(desk, "location")
    expect(phone.button("Allow")).to_be_enabled()
    assert phone.page.evaluate("seen.watchPosition.length") == 0
    phone.button("Allow").tap()
    wait_for(lambda: phone.page.evaluate("Boolean(seen.position)"))
    phone.expect_text("Finding your location")

    place = {"latitude": 47.25, "longitude": -8.5, "altitude": 410, "accuracy": 12}
    phone.page.evaluate("() => { Date.now = realNow; }")
    phone.devtools.send("Emulation.setGeolocationOverride", place)
    assert asking.result == place | {"ageMs": pytest.approx(2500, abs=2500)}
    expect(phone.sheet).to_contain_text(re.compile("47.25000°.*-8.50000°.*410 m"))
    assert phone.page.evaluate("seen.clearWatch[0].given[0] === seen.watchPosition[0].result")

    asking = Asking(desk, "location")
    phone.button("Decline").tap()
    assert (asking.error, phone.page.evaluate("seen.watchPosition.length")) == ("declined", 1)
    expect(phone.sheet).to_be_hidden()


def test_a_recording_needs_consent_each_time_and_is_visible_bounded_and_played(desk):
    phone = player(desk, "microphone")
    asking = Asking(desk, "record", seconds=2)
    phone.button("Allow").tap()
    heard = asking.result
    assert 0.5 < heard["seconds"] < 10 and heard["peak"] > 0
    assert phone.page.evaluate("seen.start[0].on.buffer.duration") == pytest.approx(
        heard["seconds"], abs=0.01
    )
    assert phone.page.evaluate(MICROPHONES) == ["ended"]

    asking = Asking(desk, "record")
    phone.button("Decline").tap()
    assert (asking.error, phone.page.evaluate(MICROPHONES)) == ("declined", ["ended"])

    for leave in (phone.button("Stop").tap, lambda: phone.set_hidden(True)):
        asking = Asking(desk, "record", seconds=30)
        phone.button("Allow").tap()
        expect(phone.sheet.get_by_role("heading")).to_have_text("Recording")
        assert phone.page.evaluate(MICROPHONES)[-1] == "live"
        leave()
        wait_for(lambda: phone.page.evaluate(MICROPHONES)[-1] == "ended", timeout=20)
        expect(phone.sheet).to_be_hidden()
    assert asking.error == "phone_left"


def test_the_browser_may_refuse_what_the_holder_allowed(desk):
    phone = player(desk)
    for service in ("location", "record"):
        asking = Asking(desk, service)
        phone.button("Allow").tap()
        assert asking.error == "declined" and "The browser denied" in asking.program.log


def test_picking(desk):
    phone, prompt = player(desk), "<img src=x> When?"
    for kind, value in [("date", "2031-02-03"), ("time", "07:45"), ("datetime", "2031-02-03T07:45")]:
        asking = Asking(desk, "pick", kind=kind, prompt=prompt)
        phone.expect_text(prompt)
        phone.sheet.locator("input").fill(value)
        phone.button("Send").tap()
        assert asking.result == {"value": value}
    asking = Asking(desk, "pick")
    phone.sheet.locator("input").fill("")
    phone.button("Send").tap()
    assert Asking(desk, "location").error == "busy"
    phone.button("Cancel").tap()
    assert asking.error == "declined"


def test_a_sheet_lets_go_of_held_keys_and_ends_with_its_request(desk):
    phone = player(desk)
    phone.press("F")
    desk.events.expect("held", {KEYS["F"]})
    asking = Asking(desk, "location")
    desk.events.expect("held", set())
    phone.sheet.press("Escape")
    assert asking.error == "declined"
    assert Asking(desk, "location", timeout=1).error == "timed_out"
    expect(phone.sheet).to_be_hidden()

    asking = Asking(desk, "pick")
    expect(phone.sheet).to_be_visible()
    phone.page.close()
    assert asking.error == "phone_left"


def test_a_missing_feature_is_unsupported(desk):
    phone = player(desk)
    phone.page.evaluate("""() => {
      for (const name of ["vibrate", "geolocation"]) delete navigator[name], delete Navigator.prototype[name];
      delete window.AudioContext;
      delete window.MediaRecorder;
      Object.defineProperty(HTMLInputElement.prototype, "type", {value: "text"});
    }""")
    for service in ("vibrate", "sound", "location", "pick", "record"):
        assert Asking(desk, service, timeout=60).error == "unsupported", service


def test_the_page_calls_the_host_and_logs_its_own_faults(desk):
    phone = player(desk)
    assert phone.page.evaluate("tiltwire.call('phone.log', {message: '<b>héllo</b>'})") == {}
    desk.host.wait_for_log(r"A message from device \d+: <b>héllo</b>")
    assert phone.page.evaluate("tiltwire.call('phone.vibrate').catch(error => error.code)") == "forbidden"
    phone.page.evaluate(
        "dispatchEvent(new ErrorEvent('error', {message: 'Oops', filename: '/a.js', lineno: 7}))"
    )
    desk.host.wait_for_log(r"Oops \(a.js:7\)")
