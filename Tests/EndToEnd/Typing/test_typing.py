"""`input.type`, judged by what libxkbcommon makes of the events."""

import hashlib
import json
import string
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from classic import Remote, button
from programs import wait_for

ASCII = string.ascii_letters + string.digits + string.punctuation + " \t\n"
LONG = "AbCdEfGhIj" * 100


@pytest.mark.parametrize(
    ("layout", "name", "own"),
    [
        ("us", "English (US)", ""),
        ("de", "German", "Grüße ÄÖÜ 5 € é È ô °§µ"),
        ("fr", "French", "où ça € ê Ï é É £"),
    ],
)
def test_the_text_comes_back_through_the_layout(desk, layout, name, own):
    assert desk.start("--keymap", layout).call(text=ASCII + own) == {"layout": name, "untypable": []}
    assert desk.text(layout) == ASCII + own
    assert desk.events.held == set()


def test_what_the_layout_lacks_is_left_out_and_listed_once(desk):
    answer = desk.start().call(text="Grüße ☃ \x1b\0ü “don’t”\r\n")  # noqa: RUF001
    assert answer["untypable"] == ["ü", "ß", "☃", "\x1b", "\0"]
    assert desk.text() == 'Gre   "don\'t"\n'


@pytest.mark.parametrize(("layout", "text"), [("de", unicodedata.normalize("NFD", "Äé")), ("th", "น้ำที่")])
def test_a_character_of_several_code_points(desk, layout, text):
    assert desk.start("--keymap", layout).call(text=text)["untypable"] == []
    assert desk.text(layout) == unicodedata.normalize("NFC", text)


def test_erasing_then_text_then_keys(desk):
    desk.start("--keymap", "fr").call(text="teh")
    desk.call(keys="KEY_ENTER", text="he", erase=2)
    desk.call(keys="key_leftctrl + CHAR:Z")
    assert desk.call(keys="KEY_LEFTCTRL+char:☃")["untypable"] == ["☃"]
    assert (desk.text("fr"), desk.events.held) == ("the\n<Ctrl+z>", set())


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("us", "<Ctrl+z><Ctrl+z><Ctrl+plus>"),
        ("de", "<Ctrl+z><Ctrl+y><Ctrl+plus>"),
        ("fr", "<Ctrl+z><Ctrl+w><Ctrl+plus>"),
        ("ru", "<Ctrl+Cyrillic_ya><Ctrl+Cyrillic_ya><Ctrl+plus>"),
    ],
)
def test_an_action_by_character_follows_the_layout_and_one_by_position_does_not(desk, layout, expected):
    actions = {"A": "KEY_LEFTCTRL+char:z", "B": "KEY_LEFTCTRL+KEY_Z", "C": "KEY_LEFTCTRL+char:plus"}
    controls = [{"id": letter, "label": letter, "action": action} for letter, action in actions.items()]
    profile = {"version": 1, "name": "undo", "controls": controls}
    assert desk.user.run("call", "profile.import", json.dumps({"profile": profile})).returncode == 0
    desk.start("--profile", "undo", "--allow", "127.0.0.1", env={"XKB_DEFAULT_LAYOUT": layout})
    remote = Remote(desk.host.port).sync()
    desk.host.wait_for_log("The keyboard layout is .* from XKB_DEFAULT_LAYOUT")
    for letter in actions:
        remote.sync(button(letter, 1), button(letter, 0))
    assert (desk.text(layout), desk.events.held) == (expected, set())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"text": "x" * 1001}, "1000 at most"),
        ({"text": "x", "erase": 1001}, "0 to 1000"),
        ({"erase": -1}, "0 to 1000"),
        ({"text": "x", "keys": "BTN_LEFT"}, "keys of the keyboard"),
        ({"text": "x", "keys": "command:pair"}, "keys of the keyboard"),
        ({"keys": "char:zz"}, "names no character"),
    ],
)
def test_a_refused_call_types_nothing(desk, arguments, words):
    error = desk.start().call(**arguments)["error"]
    assert (error["code"], words in error["message"], desk.events.all) == ("bad_arguments", True, [])


def test_texts_at_once_are_not_mixed(desk):
    script, texts = desk.start("--keymap", "us").script(), ["a" * 20, "B" * 20, "c" * 20]
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda text: script.call("input.type", {"text": text}), texts)
        done = [text for text, answer in zip(texts, answers, strict=True) if answer.status == 200]
    written = desk.text()
    assert done and sorted(written[start : start + 20] for start in range(0, len(written), 20)) == sorted(
        done
    )


@pytest.mark.parametrize("ending", ["revoke", "stop"])
def test_typing_that_is_cut_short_leaves_no_key_down(desk, ending):
    script = desk.start().script()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(script.call, "input.type", {"text": LONG})
        desk.wait_until_typing()
        if ending == "revoke":
            desk.user.run("token", "revoke", "typist")
            assert "lost the control right" in call.result().json["error"]["message"]
        else:
            assert desk.host.stop() == 0
    assert LONG.startswith(desk.text()) and desk.text() != LONG
    assert desk.events.held == set()


def test_buttons_go_on_working_during_a_long_text(desk):
    desk.start("--allow", "127.0.0.1", "--profile", "classic")
    desk.user.start("call", "input.type", json.dumps({"text": LONG}))
    desk.wait_until_typing()
    Remote(desk.host.port).sync().sync(button("C", 1), button("C", 0))
    wait_for(lambda: "<Left>" in desk.text()[:-2])
    assert LONG.startswith(desk.text().replace("<Left>", ""))


def test_the_text_reaches_neither_the_log_nor_the_disk(desk):
    script, arguments = desk.start().script(), {"text": "hunter2☃"}
    answers = [script.call("input.type", arguments, key="once").json for _ in range(2)]
    assert [answer["untypable"] for answer in answers] == [["☃"]] * 2
    assert desk.text() == "hunter2"
    assert script.call("input.type", {"text": "other"}, key="once").error == (412, "conflict")
    faults = [{"text": "hunter2" * 200}, {"text": ["hunter2"]}, b'{"text": "hunter2', b'{"text": hunter2}']
    told = b"".join(script.call("input.type", fault, key="fault").body for fault in faults)
    assert told.count(b"bad_arguments") == len(faults)

    told += b"".join(file.read_bytes() for file in desk.user.data.iterdir() if file.is_file())
    told += desk.host.log.encode()
    guesses = [json.dumps(arguments, ensure_ascii=False, separators=(",", gap)) for gap in (":", ": ")]
    hashes = [hashlib.sha256(f"input.type {guess}".encode()).digest() for guess in guesses]
    assert [trace for trace in [b"hunter2", "☃".encode(), *hashes] if trace in told] == []


def test_the_host_itself_loads_no_library_for_it(desk):
    assert desk.start().call(text="a")["untypable"] == []
    assert "xkb" not in Path(f"/proc/{desk.host.pid}/maps").read_text()


@pytest.mark.parametrize(
    "fields", [{"action": "KEY_A+keyboard"}, {"action": "KEY_A", "longPress": "keyboard"}, {"shake": True}]
)
def test_the_keyboard_needs_a_button_of_its_own(user, fields):
    profile = {
        "version": 2,
        "name": "mine",
        "controls": [{"id": "A", "label": "", "action": "keyboard"} | fields],
    }
    result = user.run("call", "profile.import", json.dumps({"profile": profile}))
    assert (result.returncode, "a button of its own" in result.stderr) == (2, True)
