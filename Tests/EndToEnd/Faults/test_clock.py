"""The host's wall clock jumps, through libfaketime. Its time since boot goes on, as after `date --set`."""

import ssl
import time

import pytest

from events import tap
from usage import rests
from web import Player

DAY = 24 * 3600
JUMPS = [2 * DAY, 3650 * DAY, -2 * DAY, -3650 * DAY]


def trust_anything(*browsers):
    """A host whose clock is wrong renews its certificate for a time that is not ours."""
    for browser in browsers:
        browser.tls.check_hostname, browser.tls.verify_mode = False, ssl.CERT_NONE


@pytest.mark.parametrize("jump", JUMPS)
def test_sessions_links_and_cooldowns_go_by_the_time_that_passes(clock, house, jump):
    house.save_relay(ms=1, cooldown=600_000)
    phone, script, link = house.phone(), house.script("admin"), house.user.json("pair")["url"]
    trust_anything(phone, script)
    assert script.call("relay.pulse").status == 200
    player = Player(phone.stream.exchange)
    player.send(("I", 1))
    clock.set(jump)
    player.send(("I", 0), ("J", 1))

    made = script.call("token.create", {"name": "witness", "rights": ["relay"]}).json
    assert made["createdAt"] == pytest.approx(time.time() + jump, abs=600)
    assert script.call("relay.pulse").error == (409, "cooling_down")
    assert 0 < script.call("relay.status").json["cooldownRemainingMs"] <= 600_001
    assert phone.redeem(link).status == 200
    house.events.expect("edges", tap("I") + tap("J"))
    rests(house.host.pid)

    clock.set(0)
    assert house.script().call("relay.list").status == 200, "The certificate is valid again"
    assert len(house.relay.pulses) == 1


@pytest.mark.parametrize(("before", "after"), [(0, 2 * DAY), (-3650 * DAY, 0), (0, -2 * DAY)])
def test_an_idempotency_key_outlasts_a_jump(clock, house, before, after):
    script = house.script()
    trust_anything(script)
    clock.set(before)
    first = script.call("relay.pulse", key="k")
    house.forget_pulses()
    for offset in (after, before, after):
        clock.set(offset)
        assert (script.call("relay.pulse", key="k").body, len(house.relay.pulses)) == (first.body, 1)
    house.restart()
    assert (script.call("relay.pulse", key="k").body, len(house.relay.pulses)) == (first.body, 1)
