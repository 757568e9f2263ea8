"""Native clients on another machine, made of namespaces."""

import pytest

from namespaces import Lan
from native import NativeRig


@pytest.mark.parametrize(("options", "status"), [([], 3), (["--public"], 0)])
def test_a_client_outside_the_local_networks_needs_public(user, tmp_path, options, status):
    with Lan() as lan:
        lan.laptop.run("ip", "address", "add", "203.0.113.7/32", "dev", "lan")
        lan.laptop.run("ip", "route", "add", "10.77.0.1", "dev", "lan", "src", "203.0.113.7")
        lan.desk.run("ip", "route", "add", "203.0.113.7", "via", "10.77.0.2")
        rig = NativeRig(user, tmp_path, "--bind", "::", *options, prefix=lan.desk.prefix)

        def play(address):
            words = ["replay", "--link", rig.link(), "--to", f"{address}:{rig.host.port}", "--speed", "50"]
            return rig.client.start(*words, prefix=lan.laptop.prefix).wait()

        assert [play("[fd77::1]"), play("10.77.0.1")] == [0, status]
        assert ("Refused a native client at 203.0.113.7" in rig.host.log) == (status != 0)
