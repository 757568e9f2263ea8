import json

from playwright.sync_api import expect

from browser import scan_terminal
from events import tap
from programs import ROOT


def test_from_the_terminals_qr_code_to_a_key(desk):
    desk.host.wait_for_log("Code")
    phone = desk.phone().open(scan_terminal(desk.host.log))
    expect(phone.button("Start")).to_be_visible()
    assert (desk.devices, phone.page.evaluate("asked")) == ([], []), "Loading alone does nothing"

    phone.start()
    assert phone.page.evaluate("asked") == ["requestPermission", "request"]
    assert phone.page.url == f"{desk.origin}/"
    phone.tap("A")
    desk.events.expect("edges", tap("A"))

    phone.page.reload()
    phone.start().tap("B")
    desk.events.expect("edges", tap("A") + tap("B"))
    assert len(desk.devices) == 1


def test_the_first_load_is_small_and_all_from_the_host(desk):
    phone, responses = desk.phone(), []
    phone.page.on("response", lambda response: responses.append(response))
    phone.open(desk.link()).start()
    assert [r.url for r in responses if not r.url.startswith(desk.origin + "/")] == []
    files = [response for response in responses if response.request.method == "GET"]
    assert {response.status for response in files} == {200}
    assert 20_000 < sum(int(response.headers["content-length"]) for response in files) < 150_000

    manifest = json.loads(phone.devtools.send("Page.getAppManifest")["data"])
    assert manifest["start_url"] == "/"
    assert all((ROOT / "Sources/Pages/shared" / icon["src"][1:]).exists() for icon in manifest["icons"])


def test_an_unpaired_page_takes_the_code(desk):
    code = desk.user.json("pair")["code"]
    phone = desk.phone().open(desk.origin)
    phone.expect_state("Not paired")
    phone.field("Pairing code").fill("WRONG123")
    phone.button("Pair").tap()
    expect(phone.page.get_by_role("alert")).to_contain_text("wrong")
    phone.field("Pairing code").fill(f"{code[:4]} {code[4:]}".lower())
    phone.button("Pair").tap()
    phone.start().tap("A")
    desk.events.expect("edges", tap("A"))


def test_a_spent_link_stops_a_stranger_but_not_a_paired_phone(desk):
    link = desk.link("control,relay")
    owner, stranger = desk.phone().open(link).start(), desk.phone().open(link)
    stranger.button("Start").tap()
    stranger.expect_state("Not paired")
    expect(stranger.page.get_by_role("alert")).to_contain_text("tiltwire pair")
    owner.open(link).start().tap("A")
    desk.events.expect("edges", tap("A"))


def test_a_link_is_kept_while_the_host_cannot_be_reached(desk):
    phone = desk.phone().open(desk.link())
    phone.context.set_offline(True)
    phone.button("Start").tap()
    expect(phone.page.get_by_role("alert")).to_contain_text("did not answer")
    phone.context.set_offline(False)
    phone.start()
    assert len(desk.devices) == 1
