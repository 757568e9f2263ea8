"""Works the layout editor in a browser, and reads back what the host has stored."""

import json

from playwright.sync_api import expect

from browser import Phone
from programs import wait_for

DRAWN_AREAS = """cells => Object.fromEntries(cells.map(cell => {
  const [y, x, height, width] = cell.style.gridArea.match(/\\d+/g).map(Number);
  return [cell.dataset.control, [x - 1, y - 1, width, height]];
}))"""


def use(desk, controls, **fields):
    """Gives the host a profile 'mine' of these controls."""
    made = {"version": 2, "name": "mine", "controls": controls} | fields
    desk.user.run("profile", "import", "-", input=json.dumps(made), check=True)
    desk.user.run("profile", "use", "mine", check=True)


def stored(desk):
    """The host's profile, as the command line exports it."""
    (name,) = [each["name"] for each in desk.user.json("profile", "list") if each["active"]]
    return json.loads(desk.user.run("profile", "export", name).stdout)


def controls(desk):
    return {control["id"]: control for control in stored(desk)["controls"]}


def expect_areas(desk, window, layout="upright", **areas):
    """Waits until the page draws these areas (None for a control that is gone), and what is stored."""

    def drawn():
        return window.page.locator("#controller [data-control]").evaluate_all(DRAWN_AREAS)

    wait_for(lambda: areas == {key: drawn().get(key) for key in areas}, lambda: f"{areas} in {drawn()}")
    assert drawn() == {
        key: [control.get(layout, control)[side] for side in ("x", "y", "width", "height")]
        for key, control in controls(desk).items()
    }


def edit(window):
    if isinstance(window, Phone):
        window.open_settings()
    window.button("Edit").click()
    expect(window.button("Add")).to_be_visible()
    return window


def popover(window):
    return window.page.locator(".popover")


def choose(window, field, query, part=None):
    """Puts the first result of a search in place of an action's first part, or of the part of that name."""
    window.field(field).get_by_role("button", name=part).first.click()
    window.field("Search actions").fill(query)
    window.field("Search actions").press("Enter")
    expect(window.field("Search actions")).to_have_count(0)


def unfold(window, *titles):
    for title in titles:
        summary = popover(window).locator("summary", has_text=title)
        if not summary.evaluate("summary => summary.parentNode.open"):
            summary.click()


def save(window):
    window.button("Save").click()
    expect(popover(window)).to_be_hidden()


def export(window):
    """The name and text of the file that Export saves."""
    window.button("File").click()
    with window.page.expect_download() as download:
        window.button("Export").click()
    return download.value.suggested_filename, download.value.path().read_text()
