"""The page's side of a DualSense. An emulator shows what arrives; Tests/Kernel has the device itself."""

import pytest
from playwright.sync_api import expect

from browser import LANDSCAPE, PORTRAIT
from dsu import Emulator

BATTERY = "navigator.getBattery = async () => ({level: 0.4, charging: false});"
# Only a host with devices sends this record, so it is added to each acknowledgement on its way in.
ADD_STATUS = """window.status_ = [];
const Socket = WebSocket;
window.WebSocket = class extends Socket {
  constructor(url) {
    super(url);
    this.addEventListener("message", event => {
      if (!(event.data instanceof ArrayBuffer) || event.data.byteLength < 31) return;
      const longer = new Uint8Array([...new Uint8Array(event.data), ...status_]);
      Object.defineProperty(event, "data", {value: longer.buffer});
    });
  }
};"""


@pytest.fixture
def desk(idle_desk):
    return idle_desk.start("--profile", "dualsense", "--dsu-port", "0")


def player(desk, script, **options):
    phone = desk.phone(**options)
    phone.context.add_init_script(script)
    return phone.open(desk.link()).start()


@pytest.mark.parametrize("size", [LANDSCAPE, PORTRAIT], ids=["sideways", "turned by the page"])
def test_two_fingers_a_tap_and_the_battery_arrive(desk, size):
    phone = player(desk, BATTERY, size=size)
    port = int(desk.host.wait_for_log(r"Listening on DSU 127\.0\.0\.1:(\d+)")[1])
    emulator, touchpad = Emulator(port).subscribe(), phone.control("touchpad")
    emulator.pad(lambda pad: pad.battery == 3)

    def places(pad):
        return [touch and (round(touch[1] / 1920, 1), round(touch[2] / 942, 1)) for touch in pad.touches]

    phone.touch(touchpad, 1, at=(0.2, 0.8))
    phone.touch(touchpad, 2, at=(0.7, 0.3))
    first = emulator.pad(lambda pad: places(pad) == [(0.2, 0.8), (0.7, 0.3)])
    phone.slide(1, -20, 60)
    phone.slide(2, 120, 0)
    phone.lift(1)
    moved = emulator.pad(lambda pad: places(pad) == [None, (1, 0.3)])
    assert moved.touches[1][0] == first.touches[1][0] != first.touches[0][0]
    phone.lift(2)
    assert not emulator.pad(lambda pad: pad.pressed or not any(pad.touches)).pressed

    # Both events come in one task, so that no stall can make this tap a long press.
    box = touchpad.bounding_box()
    spot = {"clientX": box["x"] + box["width"] / 2, "clientY": box["y"] + box["height"] / 2, "bubbles": True}
    touchpad.evaluate(
        """(cell, spot) => {
          for (const type of ["pointerdown", "pointerup"]) cell.dispatchEvent(new PointerEvent(type, spot));
        }""",
        spot,
    )
    click = emulator.pad(lambda pad: pad.pressed)
    assert (click.pressed, places(click)) == ({"Touch Button"}, [(0.5, 0.5), None])
    emulator.pad(lambda pad: not pad.pressed and not any(pad.touches))
    assert desk.events.travel == (0, 0)


def test_the_lights_show_and_so_does_the_reason_for_an_xbox_pad(desk):
    phone = player(desk, ADD_STATUS, size=LANDSCAPE, channel=False)
    lights = phone.page.locator("#pad-lights")
    expect(lights).to_be_hidden()
    phone.page.evaluate("status_ = [9, 1, 0, 1, 5, 0, 255, 0, 51, 0b01010]")
    expect(lights).to_have_css("box-shadow", "rgb(255, 0, 51) 0px 0px 18px 2px inset")
    expect(lights.locator("i")).to_have_class(["", "lit", "", "lit", ""])
    phone.page.evaluate("status_ = [1, 5, 2, 0, 0, 0, 0]")
    phone.expect_text("an Xbox pad, without motion, because the computer may not use /dev/uhid")
    expect(lights).to_be_hidden()
