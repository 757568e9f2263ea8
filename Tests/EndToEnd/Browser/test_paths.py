"""The page moves to the data channel and back, on a network that the tests can spoil."""

import contextlib
import shlex

import pytest

from browser import CHROMIUM, launch
from events import KEYS, tap
from namespaces import Lan
from programs import wait_for

HOST = "10.77.0.1"
CUT_UDP, CUT_TCP = "meta l4proto udp drop", "tcp flags & rst == 0 reject with tcp reset"
# The page paces these itself, so that they keep coming whatever the network does.
TAP = """async ([letter, count]) => {
  const cell = document.querySelector(`#controller [data-control='${letter}']`);
  const {x, y, width, height} = cell.getBoundingClientRect();
  const touch = {bubbles: true, pointerId: 77, clientX: x + width / 2, clientY: y + height / 2};
  for (let edge = 0; edge < 2 * count; edge++) {
    cell.dispatchEvent(new PointerEvent(edge % 2 ? "pointerup" : "pointerdown", touch));
    await new Promise(done => setTimeout(done, 40));
  }
}"""
WATCH_PEERS = """window.peers = [];
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(...given) { super(...given); peers.push(this); }
};"""
HANG_SOCKETS = """window.sockets = 0;
window.WebSocket = class { constructor() { sockets++; } close() {} };"""


class Air:
    """Drops packets as they arrive, at both ends, so that no sender learns of it."""

    def __init__(self, lan):
        self.lan = lan

    def spoil(self, *rules):
        chain = "chain in { type filter hook input priority 0; " + "".join(f"iif lan {r}; " for r in rules)
        for machine in (self.lan.desk, self.lan.laptop):
            machine.run("nft", f"flush ruleset; table inet air {{ {chain} }}; }}")

    def mend(self):
        self.spoil()


@pytest.fixture(scope="module")
def far(browser, tmp_path_factory):
    """A cable, and a Chromium at its far end."""
    with Lan() as lan:
        lan.laptop.run("ip", "route", "add", "default", "via", HOST)
        script = tmp_path_factory.mktemp("far") / "chromium"
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*lan.laptop.prefix, CHROMIUM])} "$@"\n')
        script.chmod(0o700)
        with contextlib.closing(launch(browser.browser_type, script, HOST)) as distant:
            yield lan, distant


@pytest.fixture
def air(far):
    yield Air(far[0])
    Air(far[0]).mend()


@pytest.fixture
def room(idle_desk, far):
    lan, idle_desk.browser = far
    idle_desk.host = idle_desk.user.start_host(
        "--bind", HOST, "--profile", "classic", "--output", idle_desk.events.path, prefix=lan.desk.prefix
    )
    return idle_desk


def hold(desk, **options):
    phone = desk.player(**options)
    phone.press("F")
    desk.events.expect("held", {KEYS["F"]})
    return phone


def expect_path(desk, phone, transport):
    phone.expect_path(transport)
    wait_for(
        lambda: [each["transport"] for each in desk.sessions] == [transport], f"status to name {transport}"
    )


def expect_one_session(desk, phone, *letters):
    """A session that had ended would have let go of F, and pressed it again."""
    phone.lift("F")
    desk.events.expect(
        "edges", [(KEYS["F"], 1), *(edge for each in letters for edge in tap(each)), (KEYS["F"], 0)]
    )
    assert [each["id"] for each in desk.sessions] == [1]


def test_the_page_moves_over_by_itself_and_everyone_says_so(desk, sockets):
    phone = desk.player(sockets=sockets)
    expect_path(desk, phone, "webrtc")
    phone.open_settings().expect_text("WebRTC")
    desk.dashboard().expect_text("WebRTC")
    assert "Dropped" not in desk.host.log


def test_without_udp_it_stays_on_the_socket_and_moves_in_mid_press_once_it_can(room, air):
    air.spoil(CUT_UDP)
    phone = room.phone().open(room.link()).start()
    phone.press("F")
    phone.tap("A")
    room.events.expect("edges", [(KEYS["F"], 1), *tap("A")])
    expect_path(room, phone, "websocket")
    air.mend()
    expect_path(room, phone, "webrtc")
    expect_one_session(room, phone, "A")


def test_udp_cut_in_mid_press_loses_and_doubles_nothing_and_a_new_channel_follows(room, air, sockets):
    phone = room.phone(sockets=sockets)
    phone.context.add_init_script(WATCH_PEERS)
    phone.open(room.link()).start().expect_path("webrtc")
    phone.press("F")
    air.spoil(CUT_UDP)
    phone.tap("A")
    expect_path(room, phone, "websocket" if sockets else "post")
    phone.tap("B")
    wait_for(lambda: phone.page.evaluate("peers.length > 1 && peers[0].signalingState === 'closed'"))
    air.mend()
    expect_path(room, phone, "webrtc")
    expect_one_session(room, phone, "A", "B")


def test_the_socket_cut_in_mid_press_changes_nothing(room, air):
    phone = hold(room)
    air.spoil(CUT_TCP)
    wait_for(lambda: not room.devices[0]["connected"])
    phone.tap("A")
    phone.expect_state("Connected")
    air.mend()
    wait_for(lambda: room.devices[0]["connected"])
    phone.tap("B")
    expect_one_session(room, phone, "A", "B")


def test_a_page_that_hides_without_its_socket_releases(room, air):
    phone = hold(room)
    air.spoil(CUT_TCP)
    wait_for(lambda: not room.devices[0]["connected"])
    phone.set_hidden(True)
    room.host.wait_for_log("left: it said goodbye")
    room.events.expect("edges", tap("F"))


@pytest.mark.parametrize("how", [("revoke",), ("grant", "relay")], ids=["revoked", "no control"])
def test_losing_the_right_reaches_a_page_that_has_only_its_channel(room, air, how):
    phone = room.phone()
    phone.context.add_init_script(WATCH_PEERS)
    phone.open(room.link()).start().expect_path("webrtc")
    phone.press("F")
    room.events.expect("held", {KEYS["F"]})
    air.spoil(CUT_TCP)
    wait_for(lambda: not room.devices[0]["connected"])
    assert room.user.run("devices", how[0], room.devices[0]["id"], *how[1:]).returncode == 0
    assert room.events.edges == tap("F")
    wait_for(lambda: phone.page.evaluate("peers.every(peer => peer.signalingState === 'closed')"))
    phone.expect_state("Disconnected", "Timed out")


def test_a_crashed_page_is_released(desk):
    phone = hold(desk)
    with pytest.raises(Exception, match="crash|ERR_ABORTED"):
        phone.page.goto("chrome://crash")
    desk.events.expect("edges", tap("F"))


def test_no_tap_is_lost_or_doubled_at_30_percent_loss(room, air):
    phone = hold(room)
    air.spoil("numgen random mod 100 < 30 drop")
    phone.page.evaluate(TAP, ["A", 50])
    expect_one_session(room, phone, *"A" * 50)


def test_no_tap_is_lost_in_an_outage(room, air):
    phone = hold(room)
    # The kernel ends it on time, however slow the machine is.
    timed = "table inet air { set out { type ipv4_addr; flags timeout; elements = { %s timeout 800ms }; };"
    timed += "chain in { type filter hook input priority 0; ip saddr @out drop; }; }"
    phone.page.evaluate(f"given => {{ window.tapped = ({TAP})(given); }}", ["A", 20])
    air.lan.desk.run("nft", timed % "10.77.0.2")
    phone.page.evaluate("tapped")
    expect_one_session(room, phone, *"A" * 20)


def test_a_session_outlives_a_change_of_address(room, air):
    phone, laptop = hold(room), air.lan.laptop

    def move(old, new):
        promote = "echo 1 >/proc/sys/net/ipv4/conf/lan/promote_secondaries"
        laptop.run(
            "sh", "-ec", f"{promote}; ip address add {new}/24 dev lan; ip address del {old}/24 dev lan"
        )

    move("10.77.0.2", "10.77.0.3")
    try:
        phone.tap("A")
        wait_for(lambda: any(each["address"].startswith("10.77.0.3:") for each in room.sessions))
        expect_one_session(room, phone, "A")
    finally:
        move("10.77.0.3", "10.77.0.2")


def test_a_socket_that_hung_is_not_waited_for_again(desk):
    phone = desk.phone(channel=False)
    phone.context.add_init_script(HANG_SOCKETS)
    phone.open(desk.link()).start().expect_path("post")
    phone.set_hidden(True)
    phone.set_hidden(False)
    phone.expect_state("Connected")
    assert phone.page.evaluate("sockets") == 1
    phone.page.reload()
    phone.start()
    assert phone.page.evaluate("sockets") == 0


def test_a_pair_of_sensor_events_makes_one_sample(desk):
    page = desk.phone(sensors="missing").open(desk.link()).page
    assert page.evaluate("""async () => {
      const {Sensors} = await import("/phone/sensors.js");
      const log = [], still = {alpha: 0, beta: 0, gamma: 0};
      let now = 0, onSample = () => log.push("sample");
      performance.now = () => now;
      const motion = {orient: () => log.push("turn"), move: () => log.push("move")};
      const sensors = new Sensors(motion, () => onSample(), () => null);
      const turn = () => sensors.oriented(still), move = () => sensors.moved({rotationRate: still});
      for (const pair of [[turn, move], [turn, move], [move, turn]]) {
        now += 17;
        pair.forEach(fire => fire());
      }
      // An event whose partner stays away is sent after all, and the next one does not wait.
      await new Promise(done => (onSample = () => done(log.push("sample")), setTimeout(done, 5000)));
      now += 100;
      move();
      return log.join(" ");
    }""") == ("turn sample move turn sample move move sample turn sample move sample")


def test_an_unanswered_edge_is_repeated_and_then_takes_the_other_path_too(desk):
    page = desk.phone(sensors="missing").open(desk.link()).page
    sent = page.evaluate("""async () => {
      const {Player} = await import("/phone/player.js");
      const sent = {channel: [], socket: []}, timers = new Map();
      let now = 0;
      performance.now = () => now;
      const transport = {hasRoom: () => true, send: () => sent.socket.push(now)};
      const player = new Player({state: "connected", transport, on() {}}, null, () => null);
      const pipe = {readyState: "open", bufferedAmount: 0, send: () => sent.channel.push(now)};
      Object.assign(player.channel, {current: {pipe}, answeredAt: 0});
      player.ticker = player.session.id = 1;
      window.setTimeout = (fire, delay) => void timers.set(now + delay, fire);
      player.set(0, true);
      while (++now < 140) {
        timers.get(now)?.();
        if (now % 16 === 0) player.tick();
      }
      return sent;
    }""")
    assert sent == {"channel": [0, 4, 8, 12, *range(16, 140, 16)], "socket": [112, 128]}
