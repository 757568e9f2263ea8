"""The examples of docs/reference/automation.md, as they are written."""

import json
import re
import shlex
import subprocess
import time

from programs import BIN, PATIENCE, ROOT

MANUAL = (ROOT / "docs/reference/automation.md").read_text()


def example(house, language, containing):
    [block] = [text for text in re.findall(f"```{language}\n(.*?)```", MANUAL, re.S) if containing in text]
    return re.sub(r"https://[\w.]+:26780", f"https://127.0.0.1:{house.host.web_port}", block)


def run(house, command, folder):
    env = house.user.env | {"PATH": f"{BIN}:{house.user.env['PATH']}", "no_proxy": "*"}
    result = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_curl(house, tmp_path):
    output = run(house, ["sh", "-ec", example(house, "sh", "--url-query")], tmp_path)
    pulse, status = map(json.loads, output.replace("}{", "}\n{").splitlines())
    assert (pulse["on"], status["name"], len(house.relay.pulses)) == (True, "garage", 1)


def test_the_command_that_home_assistant_runs(house, tmp_path):
    run(house, ["sh", "-ec", example(house, "sh", "tiltwire.header")], tmp_path)
    command = example(house, "yaml", "shell_command:").split(">-")[1].split("\n\n")[0]

    # Home Assistant fills the template in, and then splits it as shlex does.
    def filled_in(now):
        return shlex.split(
            re.sub("{{(.*?)}}", lambda sum: str(eval(sum[1].replace("now().timestamp()", str(now)))), command)
        )

    late = subprocess.run(filled_in(time.time() - 25), cwd=tmp_path, capture_output=True, timeout=PATIENCE)
    assert (b'"expired"' in late.stdout, house.relay.pulses) == (True, [])
    words = filled_in(time.time() + PATIENCE)
    first = run(house, words, tmp_path)
    house.forget_pulses()
    assert (run(house, words, tmp_path), len(house.relay.pulses)) == (first, 1)
