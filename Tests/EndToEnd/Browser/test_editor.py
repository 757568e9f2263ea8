"""The layout editor: by touch on the phone, and by mouse and keyboard on the dashboard."""

import json

import pytest
from playwright.sync_api import expect

from browser import LANDSCAPE
from editing import choose, controls, edit, expect_areas, popover, save, stored, unfold, use
from events import KEYS

KEY_LEFTCTRL, KEY_C, KEY_SPACE = 29, 46, 57
WATCH_CELLS = """() => {
  window.redrawn = new Set();
  const note = ({target}) => redrawn.add(target.closest("[data-control]")?.dataset.control ?? "the grid");
  const everything = {subtree: true, childList: true, attributes: true};
  const grid = document.getElementById("controller");
  new MutationObserver(changes => changes.forEach(note)).observe(grid, everything);
}"""

# Sixteen controls that fill one grid.
FULL = [
    {
        "id": letter,
        "label": letter,
        "action": {"A": "BTN_LEFT", "B": "BTN_RIGHT"}.get(letter, f"KEY_{letter}"),
    }
    | dict(zip(("x", "y", "width", "height"), area, strict=True))
    for letter, area in zip(
        "ABGFHCEDIJKLMNOP",
        [(0, 0, 6, 4), (6, 0, 6, 4)]
        + [(x, y, 4, 2) for y in (8, 10) for x in (0, 4, 8)]
        + [(x, y, 3, 2) for y in (4, 6) for x in (0, 3, 6, 9)],
        strict=True,
    )
]


def expect_anchored(window, anchor):
    near, box, view = anchor.bounding_box(), popover(window).bounding_box(), window.page.viewport_size
    gaps = []
    for start, size in (("x", "width"), ("y", "height")):
        assert box[start] >= 0 and box[start] + box[size] <= view[size]
        gaps.append(max(box[start] - near[start] - near[size], near[start] - box[start] - box[size]))
    assert 0 < max(gaps) < 16


def test_edit_save_play_restart_and_find_it_again(desk):
    phone, original = desk.player("control,admin"), controls(desk)
    loaded = phone.page.evaluate("performance.getEntries().map(each => each.name)")
    assert not [name for name in loaded if "/editor/" in name]
    phone.press("A")
    desk.events.expect("held", {KEYS["A"]})
    # The settings do not open while a control is held.
    phone.page.locator("#edit").dispatch_event("click")
    expect(phone.button("Add")).to_be_visible()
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
    choose(phone, "Action", "KEY_SPCAE")
    phone.button("Save").tap()
    expect(popover(phone).get_by_role("alert")).to_contain_text("KEY_SPACE")
    assert stored(desk)["name"] == "classic"
    choose(phone, "Action", "c")
    choose(phone, "Action", "control", part="Add a key or action")
    expect(phone.field("Action").get_by_role("button")).to_have_text(["Ctrl", "Key C", "+"])
    save(phone)
    expect(phone.button("Copy")).to_be_visible()
    assert phone.page.evaluate("[...redrawn]") == ["I"]
    assert (stored(desk)["name"], controls(desk)["J"]) == ("classic copy", original["J"])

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
    use(desk, FULL)
    phone = edit(desk.player("control,admin", size=LANDSCAPE))
    original = controls(desk)
    expect(phone.button("Undo")).to_be_disabled()
    box = phone.page.locator("#controller").bounding_box()
    column, row = box["width"] / 12, box["height"] / 12

    phone.press("I", finger=1)
    phone.slide(1, 6 * column, 0)
    phone.cancel_touches()
    phone.press("I", finger=1)
    phone.slide(1, column + 5, row)
    phone.lift(1)
    expect_areas(desk, phone, I=[1, 5, 3, 2])
    assert controls(desk) == original | {"I": original["I"] | {"x": 1, "y": 5}}
    phone.expect_text("The outlined controls overlap")
    expect(phone.page.locator(".overlapping")).to_have_count(4)

    phone.touch(phone.control("A"), 1, at=(0.96, 0.9))
    phone.slide(1, -2 * column, -row)
    phone.lift(1)
    expect_areas(desk, phone, A=[0, 0, 4, 3])

    phone.tap("G")
    expect_anchored(phone, phone.control("G"))
    unfold(phone, "Size and look")
    phone.field("Width").fill("7")
    phone.button("More width").tap()
    save(phone)
    expect_areas(desk, phone, G=[0, 8, 8, 2], F=[4, 8, 4, 2])

    phone.button("List").tap()
    rows = phone.page.get_by_role("listitem")
    rows.filter(has_text="Right click").get_by_role("button", name="Delete").tap()
    expect(rows).to_have_count(15)
    phone.button("Add").tap()
    popover(phone).get_by_role("button", name="KEY_SPACE").tap()
    expect(phone.field("Label")).to_have_value("Space")
    phone.field("Label").fill("Jump")
    save(phone)
    expect(rows.last).to_contain_text("Jump")
    expect_areas(desk, phone, B=[4, 2, 3, 2])
    assert stored(desk)["rows"] == 12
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
    use(desk, FULL)
    dashboard, phone = desk.dashboard(), desk.player()
    keys = dashboard.page.keyboard
    edit(dashboard).button("Done").click()
    dashboard.control("F").click()
    expect_anchored(dashboard, dashboard.control("F"))
    expect(dashboard.field("Action")).to_contain_text("Key F")
    for name in ("Label", "Width", "Height"):
        expect(dashboard.field(name)).not_to_be_editable()
    expect(popover(dashboard).get_by_role("button", disabled=False)).to_have_count(0)
    keys.press("Escape")
    expect(dashboard.control("F")).to_be_focused()

    phone.press("C")
    desk.events.expect("held", {KEY_C})
    edit(dashboard).control("C").drag_to(dashboard.control("D"))
    expect_areas(desk, phone, C=[8, 10, 4, 2], D=[8, 10, 4, 2])
    desk.events.expect("edges", [(KEY_C, 1), (KEY_C, 0)])

    dashboard.control("I").focus()
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowUp", "Shift+ArrowLeft", "Control+z"):
        keys.press(key)
    keys.press("Enter")
    expect(dashboard.field("Label")).to_be_focused()
    keys.type("Go")
    keys.press("Tab")
    keys.press("Enter")
    keys.press("Escape")
    keys.press("Enter")
    keys.type("space bar")
    keys.press("Enter")
    keys.press("Shift+Tab")
    keys.press("Enter")
    expect(phone.button("Go")).to_be_visible()
    expect(dashboard.control("I")).to_be_focused()
    expect_areas(desk, dashboard, I=[2, 4, 3, 1], J=[3, 4, 3, 2])
    assert controls(desk)["I"]["action"] == "KEY_SPACE"
    keys.press("Delete")
    expect_areas(desk, phone, I=None)


def test_the_later_of_two_editors_is_told_and_text_stays_text(desk):
    use(desk, FULL)
    dashboard, phone = edit(desk.dashboard()), edit(desk.player("control,admin"))
    label = "<img src=x onerror=alert(1)>'); DROP TABLE profiles;--"
    phone.tap("A")
    choose(phone, "Action", "z")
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
    expect(phone.field("Action").get_by_role("button").first).to_be_disabled()
    expect(phone.field("Arguments")).to_have_count(0)
    unfold(phone, "Size and look")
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
    phone.button("File").tap()
    phone.button("Export").tap()
    phone.expect_text("needs the admin right")


def test_each_layout_is_edited_by_itself(desk):
    use(desk, FULL[:2], columns=12, rows=12)
    phone = edit(desk.player("control,admin"))
    phone.button("Make two layouts").tap()
    expect(phone.button("Upright")).to_have_attribute("aria-pressed", "true")

    phone.rotate_picture()
    expect(phone.button("Sideways")).to_have_attribute("aria-pressed", "true")
    phone.press("A", finger=1)
    phone.slide(1, 0, phone.page.locator("#controller").bounding_box()["height"] / 2)
    phone.lift(1)
    expect_areas(desk, phone, "sideways", A=[0, 6, 6, 4])
    phone.button("Settings").tap()
    popover(phone).get_by_text("The sideways grid").tap()
    phone.field("Columns").fill("24")
    save(phone)
    assert (stored(desk)["columns"], stored(desk)["sideways"]) == (12, {"columns": 24, "rows": 12})
    phone.button("Upright").tap()
    expect_areas(desk, phone, A=[0, 0, 6, 4])

    phone.button("Add").tap()
    popover(phone).get_by_role("button", name="BTN_MIDDLE").tap()
    save(phone)
    for layout in ("Upright", "Sideways"):
        phone.button(layout).tap()
        expect(phone.control("C")).to_be_visible()
        expect(phone.page.locator(".overlapping")).to_have_count(0)

    phone.button("Settings").tap()
    popover(phone).get_by_text("The sideways grid").tap()
    phone.field("Keep only this layout").check()
    save(phone)
    expect_areas(desk, phone, A=[0, 6, 6, 4])
    assert [stored(desk).get(key) for key in ("version", "columns", "sideways")] == [1, 24, None]


def test_a_button_that_is_put_on_a_stick_can_be_pressed_there(desk):
    stick = {"id": "S", "label": "", "action": "stick:KEY_W,KEY_A,KEY_S,KEY_D", "width": 12, "height": 8}
    use(desk, [{"id": "A", "label": "", "action": "KEY_SPACE", "shape": "round", "x": 0, "y": 8}, stick])
    phone = edit(desk.player("control,admin"))
    phone.press("A", finger=1)
    phone.slide(1, 0, -phone.page.locator("#controller").bounding_box()["height"] / 2)
    phone.lift(1)
    expect_areas(desk, phone, A=[0, 3, 3, 2], S=[0, 0, 12, 8])
    phone.button("Done").tap()
    phone.expect_state("Connected")
    phone.tap("A")
    desk.events.expect("edges", [(KEY_SPACE, 1), (KEY_SPACE, 0)])


@pytest.mark.parametrize("size", [(667, 320), (390, 664)])
def test_the_tools_and_forms_fit_a_small_phone(desk, size):
    phone = edit(desk.player(size=size))
    grid = phone.page.locator("#controller").bounding_box()
    assert grid["width"] * grid["height"] > 0.7 * size[0] * size[1]
    for name in ("Upright", "Sideways", "Add", "List", "Undo", "Settings", "File", "Done"):
        expect(phone.button(name)).to_be_in_viewport(ratio=1)
    for opener in (phone.control("A"), phone.button("Settings")):
        opener.tap()
        expect(popover(phone)).to_be_in_viewport(ratio=1)
        expect(phone.button("Save")).to_be_in_viewport(ratio=1)
        expect(popover(phone).locator("input:visible, select:visible").nth(5)).to_have_count(0)
        phone.button("Cancel").tap()
