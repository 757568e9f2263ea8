"""What is set in the editor arrives in the exported file, and a file arrives in the editor."""

import json

import pytest
from playwright.sync_api import expect

from editing import choose, controls, edit, export, popover, save, stored, unfold, use

MORE = "More ways to use it"
SEARCHES = {
    "BTN_LEFT": ["left click", "Left-Click", "leftclick", "LMB", "mouse 1", "mouse left click"],
    "BTN_SIDE": ["mouse 4", "mouse back"],
    "KEY_LEFTMETA": ["windows", "Windows key", "win", "super", "cmd"],
    "KEY_W": ["w", "W key", "key_w"],
    "KEY_LEFT": ["left", "left arrow"],
    "KEY_SPACE": ["spacebar", "spa"],
    "KEY_ESC": ["escape"],
    "KEY_F1": ["f1"],
    "KEY_KP5": ["numpad 5", "num5"],
    "KEY_PAGEDOWN": ["page down", "pgdn"],
    "KEY_VOLUMEUP": ["volume up", "vol+", "louder"],
    "KEY_RIGHTALT": ["AltGr", "alt gr"],
    "KEY_SYSRQ": ["print screen"],
    "KEY_LEFTCTRL+char:z": ["undo", "ctrl z", "Ctrl+Z", "control-z"],
    "KEY_LEFTCTRL+KEY_Z": ["KEY_LEFTCTRL+KEY_Z"],
    "KEY_LEFTCTRL+char:plus": ["ctrl++"],
    "KEY_LEFTCTRL+KEY_LEFTALT+KEY_DELETE": ["ctrl alt del"],
    "char:ü": ["Ü"],
    "char:comma": [","],
    "BTN_RIGHT+gyro": ["right click + gyro"],
    "BTN_A": ["a button", "cross"],
    "trigger:right": ["R2", "rt"],
    "scroll:up": ["mouse wheel"],
    "stick:KEY_W,KEY_A,KEY_S,KEY_D": ["wasd"],
    "stick:KEY_I,KEY_J,KEY_K,KEY_L": ["stick:key_i,key_j,key_k,key_l"],
    "layer:menu": ["layer menu"],
    "command:phone.sound": ["command:phone.sound"],
}
SEARCH = """async ([keys, queries]) => {
  const [{catalogue}, {search}] = [await import("/editor/catalogue.js"), await import("/editor/search.js")];
  const entries = catalogue(keys, []);
  const listed = search(entries, "").map(entry => entry.action);
  return [listed, Object.fromEntries(queries.map(query => [query, search(entries, query)[0]?.action]))];
}"""
KINDS = """async actions => actions.map((await import("/editor/binding-rules.js")).kindOf)"""


def plain(name, action, **fields):
    return {"id": name, "label": name, "action": action} | fields


def call(desk, command):
    return json.loads(desk.user.run("call", command, check=True).stdout)


def settings_of(file):
    """Each control's fields, without its id and its place."""
    others = ("id", "x", "y", "width", "height")
    return {
        control["id"]: {key: value for key, value in control.items() if key not in others}
        for control in file["controls"]
    }


def test_search_finds_what_people_type_and_the_host_takes_all_that_it_offers(desk):
    page, keys = desk.dashboard().page, call(desk, "profile.options")["keys"]
    wanted = {query: action for action, queries in SEARCHES.items() for query in queries}
    listed, found = page.evaluate(SEARCH, [keys, list(wanted)])
    assert found == wanted

    actions = [*listed, *SEARCHES]
    use(desk, [plain(str(number), action) for number, action in enumerate(actions)])
    taken = call(desk, "profile.get")["controls"]
    assert [control["action"] for control in taken] == actions
    assert [control["kind"] for control in taken] == page.evaluate(KINDS, actions)


def test_every_kind_of_binding_arrives_in_the_file(desk):
    use(desk, [plain(name, "none") for name in "ABCDEFGHI"])
    phone = edit(desk.player("control,admin"))

    def change(name, query):
        phone.tap(name)
        choose(phone, "Action", query)
        unfold(phone, MORE)

    change("A", "right click")
    choose(phone, "Action", "gyro", part="Add a key or action")
    phone.field("On a Bluetooth pad").select_option("Left trigger")
    unfold(phone, "Size and look")
    for group, name in (("Colour", "Purple"), ("Shape", "Pill"), ("Icon", "keyboard")):
        phone.field(group).get_by_role("button", name=name, exact=True).tap()
    save(phone)

    change("B", "new layer")
    phone.field("Toggle: stays on until the next tap").check()
    save(phone)
    phone.expect_text("Layer 2 changes nothing yet")

    change("C", "mouse 4")
    phone.field("Turbo: presses a second").fill("8")
    phone.field("A shake of the phone presses it").check()
    unfold(phone, "Layers")
    choose(phone, "In layer 2", "undo")
    phone.field("In layer 2 binding").get_by_label("Its label").fill("Undo")
    save(phone)

    change("D", "r")
    choose(phone, "Long press", "g")
    phone.field("After holding for (ms)").fill("600")
    choose(phone, "Double tap", "ß")
    save(phone)

    change("E", "mouse look")
    for label, value in (("Speed", "900"), ("Dead zone", "0.25"), ("Curve", "1.5")):
        popover(phone).get_by_label(label).fill(value)
    choose(phone, "While touched", "gyro")
    save(phone)

    change("F", "flick")
    phone.field("On a Bluetooth pad").select_option("Right stick")
    save(phone)
    change("G", "wasd")
    choose(phone, "Action", "z", part="↑ W")
    save(phone)
    phone.tap("H")
    choose(phone, "Action", "keyboard")
    save(phone)
    phone.tap("I")
    choose(phone, "Action", "ps5 touchpad")
    save(phone)

    phone.button("Settings").tap()
    phone.field("Gamepad that games see").select_option("DualSense")
    labels = {each["key"]: each["label"] for each in call(desk, "profile.options")["motion"]}
    unfold(phone, "More about motion", "Gyro as a stick", "Shake")
    for key in ("invertX", "invertY"):
        phone.field(labels[key]).check()
    numbers = {"verticalScale": 0.5, "gyroStickDeadZone": 0.3, "shakeStrength": 3}
    for key, value in numbers.items():
        phone.field(labels[key]).fill(str(value))
    phone.field(labels["gyroStick"]).select_option("right")
    save(phone)

    file = json.loads(export(phone)[1])
    assert (file["version"], file["gamepad"]) == (2, "dualsense")
    assert file["motion"] == {"invertX": True, "invertY": True, "gyroStick": "right"} | numbers
    look = {"colour": "#b79cff", "shape": "pill", "icon": "keyboard"}
    undo = {"action": "KEY_LEFTCTRL+char:z", "label": "Undo"}
    seconds = {"longPress": {"action": "KEY_G", "ms": 600}, "doubleTap": {"action": "char:ß"}}
    response = {"speed": 900, "deadZone": 0.25, "curve": 1.5}
    wanted = [
        plain("A", "BTN_RIGHT+gyro", pad="lt", **look),
        plain("B", "layer:2", toggle=True),
        plain("C", "BTN_SIDE", turbo=8, shake=True, layers={"2": undo}),
        plain("D", "KEY_R", **seconds),
        plain("E", "stick:mouse", touch={"action": "gyro"}, **response),
        plain("F", "stick:flick", pad="rightstick"),
        plain("G", "stick:KEY_Z,KEY_A,KEY_S,KEY_D"),
        plain("H", "keyboard"),
        plain("I", "touchpad:gamepad"),
    ]
    assert settings_of(file) == settings_of({"controls": wanted})


def test_a_form_drops_only_what_the_new_action_cannot_have(desk):
    layer = {"action": "KEY_B", "longPress": {"action": "KEY_C", "toggle": True}}
    kept = {"label": "Go", "colour": "#123456", "icon": "from-a-later-release"}
    deep = plain("A", "KEY_A", turbo=3, pad="x", doubleTap={"action": "KEY_D"}, layers={"m": layer}, **kept)
    use(desk, [deep, plain("B", "layer:m")], sideways={"columns": 9}, motion={"pointerBeta": 2})
    before, dashboard = stored(desk), edit(desk.dashboard())
    dashboard.control("A").click()
    choose(dashboard, "Action", "q")
    save(dashboard)
    dashboard.button("Settings").click()
    dashboard.field("Name").fill("other")
    save(dashboard)
    before["controls"][0]["action"] = "KEY_Q"
    assert stored(desk) == before | {"name": "other"}

    dashboard.control("A").click()
    dashboard.field("Double tap").get_by_role("button", name="Key D").click()
    dashboard.button("Remove").click()
    dashboard.field("Turbo: presses a second").first.fill("")
    save(dashboard)
    assert {"doubleTap", "turbo", "layers"} & controls(desk)["A"].keys() == {"layers"}

    dashboard.control("A").click()
    choose(dashboard, "Action", "left stick")
    save(dashboard)
    left = settings_of(stored(desk))["A"]
    assert left == {"action": "stick:left", "sideways": left["sideways"]} | kept


@pytest.mark.parametrize("place", ["phone", "dashboard"])
def test_a_file_goes_out_and_comes_in(desk, place):
    window = edit(desk.player() if place == "phone" else desk.dashboard())
    name, text = export(window)
    assert (name, text) == ("classic.json", desk.user.run("profile", "export", "classic").stdout)

    def offer(content):
        if not popover(window).count():
            window.button("File").click()
        with window.page.expect_file_chooser() as chooser:
            window.button("Import").click()
        chooser.value.set_files({"name": "got.json", "mimeType": "application/json", "buffer": content})

    def document(action):
        made = {"version": 1, "name": "Zoë's", "controls": [plain("Z", action)]}
        return ("\ufeff" + json.dumps(made, indent=2, ensure_ascii=False)).replace("\n", "\r\n").encode()

    for content, message in [
        (b"\x89PNG", "“got.json” is no profile"),
        (b" " * (256 * 1024 + 1), "limit of 256 KiB"),
        (document("KEY_SPCAE"), "controls[0].action: 'KEY_SPCAE'"),
    ]:
        offer(content)
        expect(popover(window).get_by_role("alert")).to_contain_text(message)
    offer(document("KEY_A"))
    expect(window.control("Z")).to_be_visible()
    expect(popover(window)).to_be_hidden()
    assert stored(desk)["name"] == ("classic" if place == "phone" else "Zoë's")

    offer(document("KEY_B"))
    window.expect_text("There is already a profile “Zoë's”")
    assert "KEY_A" in desk.user.run("profile", "export", "Zoë's").stdout
    window.button("Replace it").click()
    expect(popover(window)).to_be_hidden()
    assert "KEY_B" in desk.user.run("profile", "export", "Zoë's").stdout
