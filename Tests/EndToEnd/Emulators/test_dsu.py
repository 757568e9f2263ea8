"""The host's DSU port, from outside. What depends on exact times is in DSUTests."""

import csv
import math
import signal
import socket
import statistics
import struct
import subprocess

import pytest

import recordings
from classic import Remote, button, rotation
from dsu import ANALOGUE, DATA, INFO, VERSION, Emulator, Pad, request, start_serving, subscription
from frames import BATTERY, TOUCHES, attitude, touches
from programs import PATIENCE, host_arguments, wait_for

# The controls of the profile `gamepad`.
BUTTONS = {
    **{
        "A": "Cross",
        "B": "Circle",
        "G": "Square",
        "H": "Triangle",
        "I": "L1",
        "J": "R1",
        "K": "L2",
        "L": "R2",
    },
    **{"C": "Pad W", "D": "Pad E", "E": "Pad S", "F": "Pad N"},
    **{"M": "Share", "N": "Options", "O": "L3", "P": "R3", "guide": "PS"},
}


def mac(slot):
    return bytes([0x02, 0x54, 0x57, 0, 0, slot + 1])


def test_the_port_is_opened_only_on_request_and_only_on_loopback(user):
    def udp_addresses(*options):
        host = user.start(
            "host",
            *host_arguments("--bind", "::", "--port", "1234", *options),
            prefix=[
                "unshare",
                "--user",
                "--map-root-user",
                "--net",
                "sh",
                "-c",
                'ip link set lo up; exec "$@"',
                "-",
            ],
        )
        host.wait_for_log("Ready")
        inside = ["nsenter", f"--target={host.pid}", "--user", "--net", "--preserve-credentials"]
        listing = subprocess.check_output([*inside, "ss", "-Huln"], text=True)
        assert host.stop() == 0
        return {line.split()[3] for line in listing.splitlines()} - {"*:1234"}

    assert udp_addresses() == set()
    assert udp_addresses("--dsu") == {"127.0.0.1:26760"}
    assert udp_addresses("--dsu", "--dsu-port", "4321") == {"127.0.0.1:4321"}


def test_a_port_that_is_wrong_or_taken_is_explained(user):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        taken = user.run("host", *host_arguments("--dsu-port", other.getsockname()[1]))
    assert taken.returncode == 1 and "choose another with --dsu-port" in taken.stderr
    wrong = user.run("host", *host_arguments("--dsu-port", "65536"))
    assert wrong.returncode == 2 and "--dsu-port" in wrong.stderr


def test_every_button_stick_and_trigger(host, party):
    phone, emulator = party.join(), Emulator(host.dsu_port).subscribe(slot=0)
    for control, name in BUTTONS.items():
        phone.press(control)
        pad = emulator.pad(lambda pad: pad.pressed)
        assert (pad.pressed, pad.analogue) == ({name}, {name: 255} if name in ANALOGUE else {})
        phone.release(control)
        emulator.pad(lambda pad: pad.is_neutral)
    phone.push(left=(32767, 32767), right=(-16384, -32768), K=(0, 8192), L=(0, 32767))
    pad = emulator.pad(lambda pad: pad.analogue)
    assert (pad.sticks, pad.analogue, pad.pressed) == ((255, 0, 64, 255), {"L2": 64, "R2": 255}, {"L2", "R2"})


def test_taps_within_one_frame_are_played_out_by_the_timer(host, party):
    phone, emulator = party.join(), Emulator(host.dsu_port).subscribe()
    emulator.pad()
    phone.send(*[("A", True), ("A", False)] * 3)
    phone.leave()
    for _ in range(3):
        emulator.pad(lambda pad: pad.pressed == {"Cross"})
        emulator.pad(lambda pad: pad.is_neutral)


def test_measured_motion_has_dolphins_axes_and_the_sensors_time(host, party):
    phone, emulator = party.join(), Emulator(host.dsu_port).subscribe(mac=mac(0))
    assert emulator.pad().is_neutral
    # Pushed right, forward and up, while the nose rises, the phone rolls right and it turns left.
    phone.sense(5_000_000, attitude(), [math.radians(rate) for rate in (10, 20, 30)], (0.25, 0.5, 2))
    pad = emulator.pad(lambda pad: not pad.is_neutral)
    assert (pad.timestamp, pad.acceleration) == (5_000_000, (-0.25, -2, 0.5))
    assert pad.rates == pytest.approx((10, -30, 20))


@pytest.mark.parametrize("name", recordings.NAMES)
def test_motion_derived_from_a_real_attitude_agrees_with_that_phones_sensors(host, party, name):
    with recordings.recording(name).open() as file:
        rows = list(csv.DictReader(file))[:200]
    phone, emulator = party.join(), Emulator(host.dsu_port).subscribe()
    emulator.pad()
    errors, sizes = [], []
    for step, row in enumerate(rows, 100):
        angles = (math.degrees(float(row[f"attitude.{angle}"])) for angle in ("roll", "pitch", "yaw"))
        phone.sense(10_000 * step, attitude(*angles))
        pad = emulator.pad(lambda pad, step=step: pad.timestamp == 10_000 * step)
        # Core Motion's gravity points down.
        x, y, z = (float(row[f"gravity.{axis}"]) for axis in "xyz")
        assert pad.acceleration == pytest.approx((x, z, -y), abs=0.01)
        x, y, z = (math.degrees(float(row[f"rotationRate.{axis}"])) for axis in "xyz")
        errors.append(math.dist(pad.rates, (x, -z, y)))
        sizes.append(math.hypot(x, y, z))
    # Medians, because the recorded attitude has jumps that its rates do not.
    assert statistics.median(errors) < 0.25 * statistics.median(sizes)


def test_four_slots_that_do_not_mix_and_outlive_their_players(host, party):
    assert Emulator(host.dsu_port).slots() == [bytes([slot]) + bytes(11) for slot in range(4)]
    phones = [party.join() for _ in range(5)]
    connected = [bytes([slot, 2, 2, 2]) + mac(slot) + bytes(2) for slot in range(4)]
    assert Emulator(host.dsu_port).slots() == connected

    # Like Dolphin: a socket for each slot, all with one id.
    emulators = [Emulator(host.dsu_port).subscribe(slot=slot) for slot in range(4)]
    for phone, control in reversed(list(zip(phones, "ABGHI", strict=True))):
        phone.press(control)
    for slot, (emulator, control) in enumerate(zip(emulators, "ABGH", strict=True)):
        pad = emulator.pad(lambda pad: pad.pressed)
        assert (pad.slot, pad.mac, pad.pressed) == (slot, mac(slot), {BUTTONS[control]})

    phones[2].push(left=(9000, 9000))
    phones[2].sense(9_000_000, attitude(roll=30), (1, 1, 1))
    phones[2].leave()
    last = emulators[2].pad(lambda pad: pad.is_neutral)
    # It goes on sending, which keeps Cemu subscribed.
    assert [emulators[2].pad().counter - last.counter for _ in range(3)] == [1, 2, 3]
    assert Emulator(host.dsu_port).slots() == connected

    phones[2].join().sense(1000, attitude(pitch=90))
    pad = emulators[2].pad(lambda pad: not pad.is_neutral)
    assert pad.timestamp > last.timestamp > 9_000_000
    assert pad.acceleration == pytest.approx((0, 0, 1), abs=1e-3)


def test_a_classic_remote_has_motion_on_a_profile_without_a_gamepad(user):
    host = start_serving(user)
    emulator = Emulator(host.dsu_port).subscribe()
    Remote(host.port).sync().sync(rotation(roll=math.radians(30)), button("A", 1))
    pad = emulator.pad(lambda pad: not pad.is_neutral)
    assert (pad.acceleration, pad.pressed) == (pytest.approx((0.5, -math.sqrt(0.75), 0)), set())


def test_bad_requests_get_nothing_and_change_nothing(host, party):
    phone, emulator = party.join(), Emulator(host.dsu_port)
    good = subscription()
    bad = [
        *(good[:size] for size in range(len(good))),
        *(good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in range(len(good))),
        *(request(DATA, bytes(8), **wrong) for wrong in ({"magic": b"DSUS"}, {"version": 1002})),
        *(request(DATA, bytes(8), length=length) for length in (0, 3, 13, 65535)),
        *(request(kind, bytes(8)) for kind in (0, VERSION + 3, 0x110001, 0x110002)),
        *(request(DATA, payload) for payload in (bytes(7), b"\4" + bytes(7), b"\1\4" + bytes(6))),
        subscription(mac=mac(4)),
        subscription(slot=200, mac=mac(0)),
        *(request(INFO, struct.pack("<i", count) + bytes(5)) for count in (-1, 5, 2**31 - 1)),
        *(request(INFO, payload) for payload in (bytes(3), b"\2\0\0\0\0", b"\2\0\0\0\0\4")),
        bytes(4000),
    ]
    assert emulator.ask(*bad) == []
    phone.press("A")
    assert emulator.ask() == []
    # The specification has a longer datagram cut to its stated length.
    assert Pad(emulator.ask(good + b"more")[0][1]).pressed == {"Cross"}


def test_two_touches_the_click_and_the_battery(host, party):
    phone, emulator = party.join().choose("dualsense"), Emulator(host.dsu_port).subscribe()
    phone.attach({TOUCHES: touches((5, 0.25, 1), (6, 1, 0)), BATTERY: bytes([40, 0])})
    phone.press("touchpad")
    pad = emulator.pad(lambda pad: pad.pressed)
    assert (pad.touches, pad.pressed, pad.battery) == ([(5, 480, 941), (6, 1919, 0)], {"Touch Button"}, 3)
    phone.attach({TOUCHES: touches(None, (6, 0.5, 0.5))})
    assert emulator.pad(lambda pad: not pad.touches[0]).touches[1] == (6, 960, 471)
    phone.leave()
    emulator.pad(lambda pad: pad.is_neutral)


@pytest.mark.parametrize("outage", ["no player", "pause", "restart"])
def test_packets_flow_again_to_a_client_that_renews_only_when_it_gets_one(user, host, outage):
    emulator = Emulator(host.dsu_port).subscribe(slot=0)
    remote = Remote(host.port)
    if outage != "no player":
        remote.sync()
        emulator.pad()
    if outage == "restart":
        wait_for(
            lambda: (kept := user.data / "emulators").exists() and kept.read_text(), "its socket to be saved"
        )
        host.stop(signal.SIGKILL)
    elif outage == "pause":
        host.process.send_signal(signal.SIGSTOP)
    # It answers what is still on its way, and then hears nothing for longer than a subscription lasts.
    emulator.socket.settimeout(0.1 if outage == "restart" else 6)
    with pytest.raises((TimeoutError, ConnectionRefusedError)):
        emulator.pad(lambda pad: False)
    emulator.socket.settimeout(PATIENCE)
    if outage == "restart":
        host = user.start_host("--dsu-port", host.dsu_port, "--allow", "127.0.0.1", "--profile", "gamepad")
        remote = Remote(host.port)
    host.process.send_signal(signal.SIGCONT)
    remote.sync().sync(button("A", 1))
    assert emulator.pad(lambda pad: pad.pressed).pressed == {"Cross"}
