"""Every built-in profile fits the thumbs, on the smallest phones and either way up."""

import itertools
import json

import pytest

from programs import wait_for

LEAST_SIZE, REACH = 44, 220
MAIN_ACTIONS = ("BTN_LEFT", "BTN_RIGHT", "BTN_A", "BTN_B", "BTN_X", "BTN_Y", "BTN_TL", "BTN_TR", "BTN_DPAD_")
MEASURE = """() => Object.fromEntries([...document.querySelectorAll("#controller [data-control], #hud")].map(
  each => [each.dataset.control ?? "the page's buttons", each.getBoundingClientRect().toJSON()]))"""
SHOWN = "() => [...document.querySelectorAll('#controller [data-control]')].map(cell => cell.ariaLabel)"
UNKNOWN_ICONS = """async names => {
  const {ICON_NAMES} = await import("/shared/icons.js");
  return names.filter(name => !ICON_NAMES.includes(name));
}"""


def is_main(control):
    action = control["action"]
    return control["id"] in ("A", "B") or action.startswith(("stick:", "trigger:", "dpad", *MAIN_ACTIONS))


def faults(profile, boxes, width, height):
    for control in profile["controls"]:
        name, box = control["id"], boxes[control["id"]]
        if min(box["width"], box["height"]) < LEAST_SIZE:
            yield f"{name} is small"
        if min(box["left"], box["top"], width - box["right"], height - box["bottom"]) < -0.5:
            yield f"{name} is off the screen"
        # One that is wider than half the screen is within reach wherever its middle is.
        middle = box["left"] + min(box["width"], REACH) / 2, box["right"] - min(box["width"], REACH) / 2
        if is_main(control) and min(middle[0], width - middle[1]) > REACH:
            yield f"{name} is out of reach"
    for (one, a), (other, b) in itertools.combinations(boxes.items(), 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        if min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) > 0.5:
            yield f"{one} lies over {other}"


@pytest.mark.parametrize("size", [(667, 320), (844, 340), (390, 664)], ids=str)
def test_every_built_in_profile_fits_the_thumbs(desk, size):
    phone = desk.player(size=size, sensors="missing")
    names = [each["name"] for each in desk.user.json("profile", "list") if each["builtIn"]]
    assert len(names) >= 9
    found = []
    for name in names:
        profile = json.loads(desk.user.run("profile", "export", name).stdout)
        desk.user.run("profile", "use", name, check=True)
        labels = [control["label"] or control["id"] for control in profile["controls"]]
        wait_for(lambda labels=labels: phone.page.evaluate(SHOWN) == labels, f"the controls of {name}")
        # A gamepad starts sideways, and two turns at most bring it upright.
        for _ in range(2):
            if phone.page_turns:
                phone.open_settings().button("Rotate").tap()
                phone.close_settings()
        found += [f"{name}: {fault}" for fault in faults(profile, phone.page.evaluate(MEASURE), *size)]
        icons = [control["icon"] for control in profile["controls"] if "icon" in control]
        found += [f"{name}: no icon {icon}" for icon in phone.page.evaluate(UNKNOWN_ICONS, icons)]
        for control in profile["controls"]:
            if len(control["label"]) == 1 and len(control["action"]) == len("KEY_A"):
                assert control["action"][-1] == control["label"] or not control["label"].isalpha()
    assert found == []
