"""A control that is bound to a command tells whoever pressed it what came of that."""

from web import Player


def tap(player, times=1):
    player.send(*[("A", 1), ("A", 0)] * times)


def join(house, rights):
    phone = house.phone(rights)
    post = phone.poster()
    return phone.stream, Player(lambda frame: post(frame).body)


def test_the_outcome_goes_to_the_device_that_pressed(house):
    house.call("profile.use", {"name": "garage"})
    (guest_stream, guest), (owner_stream, owner) = join(house, "control"), join(house, "control,relay")
    tap(guest)
    refusal = guest_stream.event("outcome")
    assert (refusal["control"], refusal["label"], refusal["error"]["code"]) == ("A", "Door", "forbidden")
    tap(owner)
    assert owner_stream.event("outcome")["result"]["on"]
    tap(owner)
    assert owner_stream.event("outcome")["error"]["code"] == "cooling_down"
    assert len(house.relay.pulses) == 1


def test_hammering_fills_neither_the_log_nor_the_workers(house):
    control = {"id": "A", "label": "When", "action": "command:phone.pick", "arguments": {"timeout": 120}}
    house.call("profile.import", {"profile": {"version": 1, "name": "asks", "controls": [control]}})
    house.call("profile.use", {"name": "asks"})
    stream, player = join(house, "admin")
    tap(player, times=40)
    assert {stream.event("outcome")["error"]["code"] for _ in range(36)} == {"busy"}
    house.call("phone.log", {"message": "The end"})
    house.host.wait_for_log("The end")
    assert 1 <= house.host.log.count("Control 'A'") < 10
