"""The modules that touch no DOM, run in the browser without a host."""

import json
import math

import pytest

from browser import GRAVITY, Window
from programs import ROOT

VECTORS = json.loads((ROOT / "Tests/Support/Vectors/frames.json").read_text())
PRELUDE = """
const {encodeFrame, decodeAck} = await import("/shared/frame.js");
const {Session} = await import("/shared/session.js");
const {Motion} = await import("/phone/motion.js");
const {HostClock, TapGuard} = await import("/garage/taps.js");
const {pixelText} = await import("/shared/font.js");
const session = new Session(9), motion = new Motion();
const ack = (frame, fields) =>
  ({status: 0, client: 9, session: 5, sequence: frame.sequence, edgesTaken: 0, ...fields});
const connect = now => session.acknowledge(ack(session.nextFrame(now)), now);
const edges = frame => frame.edges.map(edge => (edge.down ? "+" : "-") + edge.control).join(" ");
"""


@pytest.fixture(scope="module")
def run(browser):
    window = Window(browser)
    window.page.route(
        "**/*.js",
        lambda route: route.fulfill(path=ROOT / "Sources/Pages" / route.request.url.split("/", 3)[-1]),
    )
    window.page.route("**/", lambda route: route.fulfill(content_type="text/html", body=""))
    window.open("https://127.0.0.1/")
    yield lambda script, given=None: window.page.evaluate(f"async given => {{{PRELUDE}{script}}}", given)
    window.context.close()


@pytest.mark.parametrize("vector", VECTORS["frames"], ids=lambda vector: vector["name"])
def test_frames_match_the_vectors(run, vector):
    assert bytes(run("return [...encodeFrame(given)]", vector["fields"])).hex() == vector["hex"]


@pytest.mark.parametrize("vector", VECTORS["acknowledgements"], ids=lambda vector: vector["name"])
def test_acknowledgements_match_the_vectors(run, vector):
    good = list(bytes.fromhex(vector["hex"]))
    # A byte that follows is ignored, unless it is where the player's number goes.
    longer = good if len(good) == 30 else [*good, 7]
    variants = [good, longer, good[:25], [2, *good[1:]], [1, 1, *good[2:]], [1, 2, 3, *good[3:]]]
    decoded = run("return given.map(bytes => decodeAck(new Uint8Array(bytes).buffer))", variants)
    assert decoded == [vector["fields"]] * 2 + [None] * 4


def test_frames_are_dated_by_the_quickest_answer_of_the_session(run):
    assert run("""
        const dates = [];
        const hear = (now, fields) => {
          const frame = session.nextFrame(now);
          dates.push(frame.date);
          session.acknowledge(ack(frame, fields), now);
        };
        hear(0, {time: 2 ** 32 - 500});
        hear(1000, {time: 100});  // Delayed.
        hear(1000, {time: 900});  // The page's clock stood.
        hear(1000, {time: 900, status: 1});
        hear(1000, {time: 7});  // Another host.
        hear(1000, {});
        return dates;
    """) == [None, 499, 499, 900, 900, 7]


def test_motion_asks_for_an_answer_only_now_and_then(run):
    assert run("""
        connect(0);
        const asks = now => !session.nextFrame(now).needsNoAnswer;
        const seen = [17, 33, 51, 67].map(asks);
        connect(70);
        seen.push(asks(71));
        session.set(3, true, 72);
        seen.push(asks(72));
        session.acknowledge(ack(session.nextFrame(73), {edgesTaken: 1, weakRumble: 9}), 74);
        return [...seen, asks(75)];
    """) == [False, False, True, True, False, True, True]


def test_taps_on_a_dpad_outlast_their_lost_frames(run):
    assert run("""
        connect(0);
        const lost = session.nextFrame(1), shown = [];
        for (const [x, isTouch] of [[-1, true], [-2, false], [0, true], [3, true], [0, true]]) {
          session.deflect(4, {x, y: 0}, isTouch);
        }
        session.acknowledge(ack(lost), 2);
        for (const isAnswered of [false, true, true, false, true, true, true]) {
          const frame = session.nextFrame(3);
          shown.push(frame.axes[0].x);
          if (isAnswered) session.acknowledge(ack(frame), 3);
        }
        session.deflect(4, {x: 5, y: 0}, true);
        session.deflect(4, {x: 0, y: 0}, true);
        session.restart(4);
        return [shown, session.nextFrame(4).axes[0].x, session.isOwing];
    """) == [[-2, -2, 0, 3, 3, 0, 0], 0, False]


def test_a_touch_on_a_gamepads_touchpad_outlasts_its_lost_frames(run):
    seen = run("""
      const pad = new (await import("/phone/pad-records.js")).PadRecords();
      const touches = sequence => pad.forFrame(sequence).flatMap(({bytes}) => bytes);
      pad.lift(pad.land({x: 2, y: 0}), false);
      const seen = [touches(5), touches(6)];
      for (const sequence of [4, 6]) seen.push(pad.acknowledge({sequence}), touches(7));
      return seen;""")
    down = [1, 255, 255, 0, 0, 128, 0, 0, 0, 0]
    assert seen == [down, down, False, down, True, []]


def test_edges_are_resent_in_order_until_they_are_taken(run):
    assert run("""
        connect(0);
        session.set(3, true, 1); session.set(1, true, 2);
        const first = session.nextFrame(2);
        session.set(1, false, 3);
        const second = session.nextFrame(3);
        session.acknowledge(ack(first, {edgesTaken: 2}), 4);
        const third = session.nextFrame(5);
        session.acknowledge(ack(third, {edgesTaken: 3}), 6);
        session.acknowledge(ack(second, {edgesTaken: 3}), 7);
        const frames = [first, second, third, session.nextFrame(8)];
        return frames.map(frame => [frame.firstEdge, edges(frame), frame.held]);
    """) == [[0, "+3 +1", [3, 1]], [0, "+3 +1 -1", [3]], [2, "-1", [3]], [3, "", [3]]]


@pytest.mark.parametrize(
    ("mishap", "state"),
    [
        ("now = 1600", "timed-out"),
        ("session.acknowledge(ack(sent, {status: 1}), now)", "connecting"),
        ("session.acknowledge(ack(sent, {status: 2}), now)", "full"),
        ("session.acknowledge(ack(sent), now = 1400); now = 1600", "timed-out"),
        ("for (let i = 0; i < 300; i++) session.set(7, i % 2 === 0, now)", "connecting"),
    ],
    ids=["silence", "ended", "full", "late answer", "too many edges"],
)
def test_a_lost_session_takes_its_edges_with_it(run, mishap, state):
    assert run(f"""
        let now = 10;
        connect(0);
        session.set(0, true, 1); session.set(0, false, 2); session.set(4, true, 3);
        const sent = session.nextFrame(3);
        {mishap};
        session.set(2, true, now); session.set(2, false, now);
        session.acknowledge(ack(sent), now);
        const asking = session.nextFrame(now), state = session.state;
        session.acknowledge(ack(asking, {{session: 6}}), now);
        const next = session.nextFrame(now);
        return [state, asking.session, next.session, next.firstEdge, edges(asking) + edges(next), next.held];
    """) == [state, 0, 6, 0, "", [4]]


def test_no_press_carries_over_into_another_profile(run):
    frame = run("connect(0); session.set(4, true, 1); session.useRevision(2, 2); return session.nextFrame(3)")
    assert (frame["revision"], frame["edges"], frame["held"]) == (2, [], [])


@pytest.mark.parametrize("sign", [1, -1], ids=["android", "ios"])
def test_acceleration_has_one_sign_on_every_phone(run, sign):
    # Upright, and pushed downward harder than gravity, which alone would suggest the wrong sign.
    vectors = [[0, sign * part * GRAVITY, 0] for part in (-1, -2)]
    script = "motion.orient([0, 90, 0], 0); motion.move(null, ...given, 1); return motion.forFrame()"
    frame = run(script, vectors)
    assert frame["acceleration"] == pytest.approx([0, -1, 0])
    assert (frame["rates"], frame["rotationSum"]) == (None, None)


@pytest.mark.parametrize(("turns", "rates"), [(0, [1, 2]), (1, [-2, 1]), (2, [-1, -2]), (3, [2, -1])])
def test_motion_is_in_the_axes_of_the_picture(run, turns, rates):
    frame = run(
        """
        motion.quarterTurns = given;
        motion.orient([90 * given, 0, 0], 0);
        // Taken first, because the rates refine it.
        const {attitude} = motion.forFrame();
        for (const time of [0, 10, 30, 60, 5060]) motion.move([100, 200, 300], null, null, time);
        return {...motion.forFrame(), attitude};
        """,
        turns,
    )
    expected = [math.radians(100 * rate) for rate in [*rates, 3]]
    assert frame["attitude"] == pytest.approx([1, 0, 0, 0])
    assert frame["rates"] == pytest.approx(expected)
    assert frame["rotationSum"] == pytest.approx([rate * (0.06 + 0.1) for rate in expected])


@pytest.mark.parametrize("rates_first", [True, False])
@pytest.mark.parametrize("step", [0.1, 1e-9], ids=["rounded", "exact"])
def test_rates_fill_in_between_rounded_angles(run, rates_first, step):
    # A slow turn across alpha's seam, nose up, on a gyroscope that reads 2% too much.
    errors = run(
        """
        const [ratesFirst, step] = given, errors = [];
        for (let sample = 0; sample < 240; sample++) {
          const alpha = (359.013 + sample / 60) % 360, time = sample * 1000 / 60;
          const events = [
            () => motion.orient([Math.round(alpha / step) * step, 30, 0], time),
            () => motion.move([0, 1.02 * 0.5, 1.02 * Math.sqrt(0.75)], null, null, time),
          ];
          for (const event of ratesFirst ? events.reverse() : events) event();
          const [w, , , z] = motion.forFrame().attitude;
          errors.push((Math.atan2(z, w) * 360 / Math.PI - alpha + 900) % 360 - 180);
        }
        return errors;
        """,
        [rates_first, step],
    )
    assert max(map(abs, errors[10:])) < min(step * 100, 0.02)


def test_a_biased_gyroscope_never_leads_out_of_the_reported_step(run):
    w, _, _, z = run("""
        motion.orient([20, 0, 0], 0);
        for (let time = 0; time < 5000; time += 16) motion.move([0, 0, 1], null, null, time);
        return motion.forFrame().attitude;
    """)
    assert math.degrees(2 * math.atan2(z, w)) == pytest.approx(20.05)


def test_sensor_time_runs_on_between_samples_but_never_back_or_while_paused(run):
    assert run("""
        const steps = [
          () => motion.coast(50), () => motion.orient([0, 0, 20], 100), () => motion.coast(105),
          () => motion.coast(200), () => motion.orient([0, 0, 21], 190),
          () => (motion.pause(), motion.coast(300)),
        ];
        return steps.map(step => (step(), motion.forFrame().sensorTime / 1000));
    """) == [0, 100, 100, 200, 200, 200]


def test_a_tap_counts_only_after_the_answer_a_pause_and_the_cooldown(run):
    assert run("""
        const guard = new TapGuard(), clock = new HostClock();
        const counted = [guard.admit(0), guard.admit(5000)];
        guard.answered(5001);
        counted.push(guard.admit(5300));
        guard.coolDown(3000, 5001);
        clock.set({run: "r", now: 70}, 2000);
        return [...counted, guard.admit(8000), guard.admit(8001), clock.stamp(2500)];
    """) == [True, False, False, False, True, {"run": "r", "at": "70.500"}]


def test_the_font_has_a_distinct_glyph_for_each_character_and_leaves_the_rest_as_text(run):
    characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,:!?'-+=/()<>←→↑↓"
    outlines = run("return [...given].map(each => pixelText(each).firstChild.getAttribute('d'))", characters)
    assert len(set(outlines)) == len(characters)
    assert outlines[0].count("M") == 12
    assert run("return pixelText('<b>é').outerHTML") == "<span>&lt;b&gt;é</span>"
