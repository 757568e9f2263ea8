"""The examples of bindings are real controls."""

import json
import re

from profiles import profile
from programs import ROOT


def test_the_examples_make_one_profile(user):
    page = (ROOT / "docs/reference/bindings.md").read_text()
    controls = [json.loads(line) for line in re.findall(r'^\{"id".*', page, re.MULTILINE)]
    user.run("profile", "import", "-", input=json.dumps(profile(controls=controls)), check=True)
    exported = json.loads(user.run("profile", "export", "mine").stdout)
    assert exported["version"] == 2 and len(exported["controls"]) == len(controls) > 10
