"""The layout editor: by touch on the phone, and by mouse and keyboard on the dashboard."""

import json

from playwright.sync_api import expect

from browser import LANDSCAPE
from events import KEYS, tap
from programs import wait_for

KEY_LEFTCTRL, KEY_C, KEY_SPACE = 29, 46, 57
WATCH_CELLS = """() => {
  window.redrawn = new Set();
  const note = ({target}) => redrawn.add(target.closest("[data-control]")?.dataset.control ?? "the grid");
  const everything = {subtree: true, childList: true, attributes: true};
  const grid = document.getElementById("controller");
  new MutationObserver(changes => changes.forEach(note)).observe(grid, everything);
}"""
DRAWN_AREAS = """cells => Object.fromEntries(cells.map(cell => {
  const [y, x, height, width] = cell.style.gridArea.match(/\\d+/g).map(Number);
  return [cell.dataset.control, [x - 1, y - 1, width, height]];
}))"""


def stored(desk):
    """The host's profile, as the command line exports it."""
    (name,) = [each["name"] for each in desk.user.json("profile", "list") if each["active"]]
    return json.loads(desk.user.run("profile", "export", name).stdout)


def controls(desk):
    return {control["id"]: control for control in stored(desk)["controls"]}


def expect_areas(desk, window, **areas):
    """Waits until the page draws these areas (None for a control that is gone), and what is stored."""

    def drawn():
        return window.page.locator("#controller [data-control]").evaluate_all(DRAWN_AREAS)

    wait_for(lambda: areas == {key: drawn().get(key) for key in areas}, lambda: f"{areas} in {drawn()}")
    sides = ("x", "y", "width", "height")
    assert drawn() == {key: [control[side] for side in sides] for key, control in controls(desk).items()}


def edit(window):
    window.button("Edit").click()
    expect(window.button("Add")).to_be_visible()
    return window


def popover(window):
    return window.page.get_by_role("dialog")


def save(window):
    window.button("Save").click()
    expect(popover(window)).to_be_hidden()


def expect_anchored(window, anchor):
    near, box, view = anchor.bounding_box(), popover(window).bounding_box(), window.page.viewport_size
    gaps = []
    for start, size in (("x", "width"), ("y", "height")):
        assert box[start] >= 0 and box[start] + box[size] <= view[size]
        gaps.append(max(box[start] - near[start] - near[size], near[start] - box[start] - box[size]))
    assert 0 < max(gaps) < 16


def test_edit_save_play_restart_and_find_it_again(desk):
    phone = desk.player("control,admin")
    loaded = phone.page.evaluate("performance.getEntries().map(each => each.name)")
    assert not [name for name in loaded if "/editor/" in name]
    phone.press("A")
    desk.events.expect("held", {KEYS["A"]})
    edit(phone)
    desk.events.expect("held", set())
    phone.cancel_touches()
    desk.events.clear()

    phone.tap("J")
    expect_anchored(phone, phone.control("J"))
    phone.field("Label").fill("Dropped")
    phone.tap("C")
    expect(popover(phone)).to_be_hidden()
    phone.turn(yaw=25, pitch=10)

    phone.page.evaluate(WATCH_CELLS)
    phone.tap("I")
    phone.field("Label").fill("Copy")
    phone.field("Action").fill("KEY_SPCAE")
    phone.button("Save").tap()
    expect(popover(phone).get_by_role("alert")).to_contain_text("KEY_SPACE")
    assert stored(desk)["name"] == "classic"
    phone.field("Search keys").fill("c")
    phone.button("KEY_C").tap()
    phone.button("Ctrl").tap()
    expect(phone.field("Action")).to_have_value("KEY_LEFTCTRL+KEY_C")
    save(phone)
    expect(phone.button("Copy").locator("svg")).to_be_visible()
    assert phone.page.evaluate("[...redrawn]") == ["I"]
    assert (stored(desk)["name"], controls(desk)["J"]["label"]) == ("classic copy", "J")

    copy = [(KEY_LEFTCTRL, 1), (KEY_C, 1), (KEY_C, 0), (KEY_LEFTCTRL, 0)]
    phone.button("Done").tap()
    phone.expect_state("Connected")
    phone.tap("I")
    desk.events.expect("edges", copy)
    assert desk.events.travel == (0, 0)

    desk.host.stop()
    desk.start()
    phone.page.reload()
    phone.start()
    desk.events.clear()
    phone.button("Copy").tap()
    desk.events.expect("edges", copy)


def test_drag_resize_list_add_and_undo_by_touch(desk):
    phone = edit(desk.player("control,admin", size=LANDSCAPE))
    original = controls(desk)
    expect(phone.button("Undo")).to_be_disabled()
    box = phone.control("I").bounding_box()
    column, row = box["width"] / 3, box["height"] / 2

    phone.press("I", finger=1)
    phone.slide(1, 6 * column, 0)
    phone.cancel_touches()
    phone.press("I", finger=1)
    phone.slide(1, 3 * column + 5, 2 * row)
    phone.lift(1)
    expect_areas(desk, phone, I=[3, 6, 3, 2], N=[0, 4, 3, 2], K=[6, 4, 3, 2])

    phone.touch(phone.control("A"), 1, at=(0.96, 0.9))
    phone.slide(1, -2 * column, -row)
    phone.lift(1)
    expect_areas(desk, phone, A=[0, 0, 4, 3])

    # The grid is full, so whatever is in the way gets rows of its own.
    phone.tap("G")
    expect_anchored(phone, phone.control("G"))
    phone.field("Width").fill("7")
    phone.button("More width").tap()
    save(phone)
    expect_areas(desk, phone, G=[0, 8, 8, 2], F=[4, 12, 4, 2])

    phone.button("List").tap()
    rows = phone.page.get_by_role("listitem")
    rows.filter(has_text="BTN_RIGHT").get_by_role("button", name="Delete").tap()
    expect(rows).to_have_count(15)
    phone.button("Add").tap()
    phone.field("Label").fill("Jump")
    phone.button("KEY_SPACE").tap()
    save(phone)
    expect(rows.last).to_contain_text("Jump")
    expect_areas(desk, phone, B=[4, 0, 3, 2])
    assert desk.events.all == []

    phone.button("Done").tap()
    phone.expect_state("Connected")
    phone.button("Jump").tap()
    desk.events.expect("edges", [(KEY_SPACE, 1), (KEY_SPACE, 0)])

    edit(phone).button("List").tap()
    for _ in range(5):
        phone.button("Undo").tap()
    expect(phone.button("Undo")).to_be_disabled()
    expect_areas(desk, phone, I=[0, 4, 3, 2])
    expect(rows.locator("b")).to_have_text(list(original))
    assert (controls(desk), stored(desk)["rows"]) == (original, 12)


def test_the_dashboard_shows_details_and_edits_by_mouse_and_keyboard(desk):
    dashboard, phone = desk.dashboard(), desk.player()
    keys = dashboard.page.keyboard
    edit(dashboard).button("Done").click()
    dashboard.control("F").click()
    expect_anchored(dashboard, dashboard.control("F"))
    expect(dashboard.field("Action")).to_have_value("KEY_UP")
    for name in ("Label", "Action", "Width", "Height"):
        expect(dashboard.field(name)).not_to_be_editable()
    expect(popover(dashboard).get_by_role("button")).to_have_count(0)
    keys.press("Escape")
    expect(dashboard.control("F")).to_be_focused()

    phone.press("K")
    desk.events.expect("held", {KEYS["K"]})
    edit(dashboard).control("C").drag_to(dashboard.control("D"))
    expect_areas(desk, phone, C=[8, 10, 4, 2], D=[0, 10, 4, 2])
    desk.events.expect("edges", tap("K"))

    dashboard.control("I").focus()
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowUp", "Shift+ArrowLeft", "Control+z"):
        keys.press(key)
    keys.press("Enter")
    expect(dashboard.field("Label")).to_be_focused()
    keys.type("Go")
    keys.press("Tab")
    keys.type("key_space")
    keys.press("Enter")
    expect(phone.button("Go")).to_be_visible()
    expect(dashboard.control("I")).to_be_focused()
    expect_areas(desk, dashboard, I=[6, 4, 3, 1], J=[0, 4, 3, 2], K=[3, 4, 3, 2])
    assert controls(desk)["I"]["action"] == "KEY_SPACE"
    keys.press("Delete")
    expect_areas(desk, phone, I=None)


def test_the_later_of_two_editors_is_told_and_text_stays_text(desk):
    dashboard, phone = edit(desk.dashboard()), edit(desk.player("control,admin"))
    label = "<img src=x onerror=alert(1)>'); DROP TABLE profiles;--"
    phone.tap("A")
    phone.field("Action").fill("KEY_Z")
    dashboard.control("A").click()
    dashboard.field("Label").fill(label)
    save(dashboard)
    expect(phone.control("A")).to_contain_text(label)

    phone.button("Save").tap()
    expect(popover(phone).get_by_role("alert")).to_contain_text("Someone else has changed")
    assert controls(desk)["A"]["action"] == "BTN_LEFT"
    save(phone)
    assert [controls(desk)["A"][field] for field in ("label", "action")] == [label, "KEY_Z"]

    dashboard.button("Undo").click()
    dashboard.expect_text("nothing was undone")
    expect(dashboard.button("Undo")).to_be_disabled()

    phone.press("I", finger=1)
    phone.slide(1, 0, 100)
    dashboard.control("B").click()
    dashboard.field("Label").fill("Прыжок 跳")
    save(dashboard)
    expect(phone.control("B")).to_contain_text("Прыжок 跳")
    phone.lift(1)
    phone.expect_text("Someone else has changed")
    expect_areas(desk, phone, I=[0, 4, 3, 2])

    name = '</option><img src=x>" OR 1=1;--'
    dashboard.button("Settings").click()
    dashboard.field("Name").fill(name)
    save(dashboard)
    for window in (phone, dashboard):
        expect(window.field("Profile").locator(":checked")).to_contain_text(name)
        window.button("List").click()
        expect(window.page.get_by_role("listitem").filter(has_text=label)).to_be_visible()
        expect(window.page.locator("img[src=x]")).to_have_count(0)
    assert (stored(desk)["name"], controls(desk)["A"]["label"]) == (name, label)

    dashboard.button("Settings").click()
    dashboard.button("Delete profile").click()
    assert stored(desk)["name"] == name
    dashboard.button("Really delete?").click()
    expect(phone.field("Profile").locator(":checked")).to_have_text("classic (host's)")


def test_a_guest_edits_its_own_copy_and_cannot_see_or_change_a_command(desk):
    door = {"id": "B", "label": "Door", "action": "command:relay.pulse", "arguments": {"name": "gate"}}
    made = {"version": 1, "name": "mine", "controls": [{"id": "A", "label": "Go", "action": "KEY_A"}, door]}
    desk.user.run("profile", "import", "-", input=json.dumps(made), check=True)
    desk.user.run("profile", "use", "mine", check=True)
    original, phone = stored(desk), edit(desk.player())
    phone.expect_text("Changes are for this phone only.")
    phone.tap("B")
    expect(phone.field("Label")).not_to_be_editable()
    expect(phone.field("Arguments")).to_have_count(0)
    phone.button("More width").tap()
    save(phone)
    expect(phone.field("Profile")).to_have_value("mine copy")
    phone.tap("A")
    phone.button("Delete").tap()
    expect(phone.control("A")).to_have_count(0)
    phone.button("Undo").tap()
    expect(phone.control("A")).to_be_visible()
    copy = json.loads(desk.user.run("profile", "export", "mine copy").stdout)
    assert copy["controls"][1] == original["controls"][1] | {"width": 4}
    assert stored(desk) == original
