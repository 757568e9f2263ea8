"""The touchpad's gestures: with a clock that the test sets, and then from touches to the events."""

import pytest

from browser import Window
from events import BTN_LEFT, BTN_RIGHT, EV_REL
from programs import ROOT, wait_for

KEY_LEFTCTRL, REL_WHEEL, REL_WHEEL_HI_RES, REL_HWHEEL_HI_RES = 29, 8, 11, 12

# A step is ["land" | "move", finger, x, y], ["lift" | "cut", finger] or ["wait", milliseconds].
PLAY = """async steps => {
  const {Touchpad} = await import("/touchpad.js");
  let now = 0, timer = null;
  window.setTimeout = (run, delay) => (timer = {run, at: now + delay}, 1);
  window.clearTimeout = () => (timer = null);
  const sums = {}, edges = [];
  const add = parts => Object.keys(parts).forEach(name => (sums[name] = (sums[name] || 0) + parts[name]));
  const player = {set: (_, down) => edges.push(+down), slide: (_, step) => add(step), gesture: add};
  const pad = new Touchpad(0, player);
  for (const [verb, id, x, y] of [...steps, ["wait", 1000]]) {
    if (verb === "wait") now += id;
    else if (verb === "lift" || verb === "cut") pad.lift(id, verb === "lift" ? now : undefined);
    else pad[verb](id, {x, y}, now);
    if (timer && timer.at <= now) [timer.run, timer = null][0]();
  }
  const moved = Object.entries(sums).filter(([name, sum]) => sum !== 0 && name !== "landings");
  return {edges, ...Object.fromEntries(moved)};
}"""
TAP = [("land", 1, 50, 50), ("wait", 50), ("lift", 1)]
SWIPE = [("land", 1, 50, 50), ("move", 1, 80, 40), ("lift", 1)]
TWO, LIFT = [("land", 1, 100, 100), ("land", 2, 160, 100)], [("lift", 1), ("lift", 2)]


def both(dx, dy):
    return [("move", 1, 100 + dx, 100 + dy), ("move", 2, 160 + dx, 100 + dy)]


GESTURES = {
    "a tap": (TAP, {"edges": [1, 0]}),
    "a double tap": ([*TAP, ("wait", 100), *TAP], {"edges": [1, 0, 1, 0]}),
    "a long touch": ([TAP[0], ("wait", 400), TAP[2]], {}),
    "a cancelled touch": ([TAP[0], ("cut", 1)], {}),
    "a drag is one press": ([*TAP, ("wait", 100), *SWIPE], {"edges": [1, 0], "x": 60, "y": -20}),
    "a drag that is cut short": ([*TAP, *SWIPE[:2], ("cut", 1)], {"edges": [1, 0], "x": 60, "y": -20}),
    "a right click": ([*TWO, *both(2, 1), *LIFT], {"rightClicks": 1}),
    "a cancelled right click": ([*TWO, ("cut", 1), ("lift", 2)], {}),
    "three fingers": ([*TWO, ("land", 3, 9, 9), ("lift", 3), *LIFT], {}),
    "a scroll keeps its axis": ([*TWO, *both(2, 20), *both(30, 50), *LIFT], {"up": 200}),
    "a flick along the fingers": ([*TWO, *both(40, 0), *both(90, 0), *LIFT], {"right": -360}),
    "a diagonal scroll": ([*TWO, *both(-20, -20), *LIFT], {"right": 80, "up": -80}),
    "a scroll after a tap": ([*TAP, *TWO, *both(0, 30), *LIFT], {"edges": [1, 0], "up": 120}),
    "the last finger of a scroll": ([*TWO, *both(0, 30), LIFT[0], ("move", 2, 0, 0), LIFT[1]], {"up": 120}),
    "a spread": ([*TWO, ("move", 1, 70, 100), ("move", 2, 190, 100), *LIFT], {"zoom": 3}),
    "a pinch on a resting thumb": ([*TWO, ("move", 2, 150, 100), ("move", 2, 130, 100), *LIFT], {"zoom": -3}),
}


def test_each_gesture_does_its_own_thing_and_no_other(browser):
    window = Window(browser)
    window.page.route("**/*.js", lambda route: route.fulfill(path=ROOT / "Sources/Pages/phone/touchpad.js"))
    window.page.route("**/", lambda route: route.fulfill(content_type="text/html", body=""))
    window.open("https://127.0.0.1/")
    results = {name: window.page.evaluate(PLAY, steps) for name, (steps, _) in GESTURES.items()}
    window.context.close()
    assert results == {name: {"edges": []} | expected for name, (_, expected) in GESTURES.items()}


# In one task of the page, so that a loaded machine cannot make a tap too slow.
AT_ONCE = """(pad, steps) => {
  const box = pad.getBoundingClientRect();
  for (const [verb, id, x = 0, y = 0] of steps) {
    const type = {land: "pointerdown", move: "pointermove", lift: "pointerup"}[verb];
    const place = {clientX: box.x + x, clientY: box.y + y};
    pad.dispatchEvent(new PointerEvent(type, {bubbles: true, pointerId: id, ...place}));
  }
}"""


def wheel(events, code):
    return sum(value for kind, each, value in events.all if (kind, each) == (EV_REL, code))


@pytest.mark.parametrize("loses", [False, True], ids=["whole", "two frames in three lost"])
def test_gestures_reach_the_desktop_exactly(idle_desk, loses):
    desk = idle_desk.start("--profile", "desktop", "--mode", "off")
    phone, events = desk.player(), desk.events
    if loses:
        phone.page.evaluate("""() => {
          let count = 0;
          for (const {prototype} of [RTCDataChannel, WebSocket]) {
            const {send} = prototype;
            prototype.send = function (frame) { if (++count % 3 === 0) send.call(this, frame); };
          }
        }""")
    pad = phone.control("touchpad")

    for finger, across in ((1, 0.4), (2, 0.6)):
        phone.touch(pad, finger, at=(across, 0.5))
    for _ in range(7):
        phone.slide(1, 0, -10)
        phone.slide(2, 0, -10)
    phone.lift(1)
    phone.lift(2)
    wait_for(lambda: wheel(events, REL_WHEEL_HI_RES) == -280, lambda: f"the scroll in {events.all}")
    assert (wheel(events, REL_WHEEL), wheel(events, REL_HWHEEL_HI_RES)) == (-2, 0)
    assert (events.edges, events.travel) == ([], (0, 0))

    events.clear()
    pad.evaluate(AT_ONCE, TWO + LIFT)
    events.expect("edges", [(BTN_RIGHT, 1), (BTN_RIGHT, 0)])

    events.clear()
    pad.evaluate(AT_ONCE, [TAP[0], TAP[2], *SWIPE[:2]])
    events.expect("travel", (60, -20))
    events.expect("edges", [(BTN_LEFT, 1)])
    pad.evaluate(AT_ONCE, SWIPE[2:])
    events.expect("edges", [(BTN_LEFT, 1), (BTN_LEFT, 0)])

    events.clear()
    pad.evaluate(AT_ONCE, GESTURES["a spread"][0])
    events.expect("edges", [(KEY_LEFTCTRL, 1), (KEY_LEFTCTRL, 0)])
    assert [report[0][1] for report in events.reports] == [KEY_LEFTCTRL, REL_WHEEL, KEY_LEFTCTRL]
    assert wheel(events, REL_WHEEL) == 3
