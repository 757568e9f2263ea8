"""The limits in docs/reference/profiles.md."""

import json

import pytest

from profiles import control, profile


def of(*controls, **fields):
    return profile(controls=list(controls), **fields)


def nested(levels):
    """A command's arguments are the fourth level of a file."""
    arguments = {"a": 0}
    for _ in range(levels - 4):
        arguments = {"a": arguments}
    return of(control(0, action="command:status", arguments=arguments))


def chord(length):
    return of(control(0, action="+".join(f"KEY_{letter}" for letter in "ABCDEFGHI"[:length])))


@pytest.mark.parametrize(
    ("make", "limit", "named"),
    [
        (lambda n: json.dumps(profile()).ljust(n), 256 << 10, "256 KiB"),
        (nested, 16, "16 levels"),
        (lambda n: profile(count=n), 256, "limit is 256"),
        (lambda n: of(*(control(number, action="touchpad") for number in range(n))), 32, "is 32"),
        (lambda n: profile(columns=n), 64, "1 to 64"),
        (lambda n: profile(rows=n), 256, "1 to 256"),
        (lambda n: of(control(0, height=n - 1), control(1), columns=1), 256, "256 rows"),
        (lambda n: profile(name="é" * n), 100, "100"),
        (lambda n: profile(label="é" * n), 100, "100"),
        (lambda n: of(control(0, id="é" * n)), 40, "40"),
        (chord, 8, "8"),
    ],
    ids=[
        "file",
        "nesting",
        "controls",
        "analogues",
        "columns",
        "rows",
        "room",
        "name",
        "label",
        "id",
        "chord",
    ],
)
def test_a_file(house, make, limit, named):
    def store(size):
        made = make(size)
        return house.user.run(
            "profile", "import", "-", input=made if isinstance(made, str) else json.dumps(made)
        )

    accepted = store(limit)
    assert accepted.returncode == 0, accepted.stderr
    [name] = [row["name"] for row in house.user.json("profile", "list") if not row["builtIn"]]
    exported = house.user.run("profile", "export", name)
    assert exported.returncode == 0, exported.stderr
    refusal = store(limit + 1)
    assert (refusal.returncode, named in refusal.stderr) == (2, True), refusal.stderr
    assert house.user.run("profile", "export", name).stdout == exported.stdout


def test_the_exported_size(user):
    def store(padding):
        made = of(control(0, action="command:status", arguments={"a": "x" * padding}))
        return user.run("profile", "import", "-", input=json.dumps(made))

    store(0)
    room = (60 << 10) - len(user.run("profile", "export", "mine").stdout.removesuffix("\n"))
    assert store(room).returncode == 0
    assert "60 KiB" in store(room + 1).stderr


def test_saved_profiles(house):
    script = house.script("admin")
    answers = script.call_many(
        "profile.import", [{"profile": profile(f"p{number}")} for number in range(501)]
    )
    assert [answer.status for answer in answers] == [200] * 500 + [400]
    assert "500 saved profiles" in answers[-1].json["error"]["message"]
    assert script.call("profile.import", {"profile": profile("P7", 2)}).json["change"] == "replaced"
