"""Which host and which data a command uses, on a machine that has a system service."""

import json
import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

import brickd
from programs import PATIENCE, TILTWIRE, Program, host_arguments, wait_for

pytestmark = pytest.mark.skipif(os.getuid() != 0, reason="Only root can act as several users")

SERVICE, MEMBER, OUTSIDER = 61000, 61001, 61002
SETUP = f"""
mount -t tmpfs -o mode=755 tmpfs /run
install -d -m 1777 /run/lock /run/home
install -d -o {SERVICE} -g {SERVICE} /run/tiltwire
echo ready
exec cat
"""


class Box:
    """A /run of its own, which also holds the program and everyone's data."""

    def __init__(self):
        self._holder = subprocess.Popen(
            ["unshare", "--mount", "sh", "-ec", SETUP], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._holder.stdout.readline() == b"ready\n"
        self.run_folder = Path(f"/proc/{self._holder.pid}/root/run")
        Path(shutil.copy(TILTWIRE, self.run_folder / "program")).chmod(0o755)
        self._started = []

    def command(self, who, *words, **env):
        groups = f"--groups={SERVICE}" if who == MEMBER else "--clear-groups"
        return [
            *("nsenter", f"--target={self._holder.pid}", "--mount"),
            *("setpriv", f"--reuid={who}", f"--regid={who}", groups, "env", "--ignore-environment"),
            *(f"{name}={value}" for name, value in ({"XDG_DATA_HOME": f"/run/home/{who}"} | env).items()),
            *("/run/program", *map(str, words)),
        ]

    def run(self, who, *words, status=0, **env):
        command = self.command(who, *words, **env)
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        assert result.returncode == status, result.stderr
        return result

    def remark(self, who, *words):
        """What a command says to someone at a terminal."""
        screen, terminal = os.openpty()
        with open(screen, "rb", 0) as screen, open(terminal, "wb", 0) as terminal:
            subprocess.run(self.command(who, *words), stderr=terminal, check=True, timeout=PATIENCE)
            return screen.read(4096).decode()

    def start_host(self, who, *words, **env):
        self._started.append(Program(self.command(who, "host", *host_arguments(*words), **env), None))
        self._started[-1].wait_for_log("Ready")
        return self._started[-1]

    def save(self, who, door, **env):
        self.run(who, "relay", "add", "garage", *door.address, **env)

    def close(self):
        for program in self._started:
            program.stop(signal.SIGKILL)
        self._holder.communicate()


@pytest.fixture
def box():
    box = Box()
    yield box
    box.close()


@pytest.fixture
def service(box):
    return box.start_host(SERVICE, "--system", "--output", "/dev/null")


@pytest.fixture
def doors():
    devices = [brickd.Device(brickd.QUAD_RELAY_V2) for _ in range(2)]
    with brickd.Daemon(devices) as daemon:
        for device in devices:
            device.address = ["--host", daemon.host, "--port", daemon.port, "--uid", device.uid]
        yield devices


def test_a_member_without_a_host_commands_the_service(box, service, doors):
    socket_file = (box.run_folder / "tiltwire/control.sock").stat()
    assert (socket_file.st_mode & 0o777, socket_file.st_gid) == (0o660, SERVICE)
    assert "/dev/null" in box.run(MEMBER, "status").stdout
    link = json.loads(box.run(MEMBER, "pair", "--json").stdout)["url"]
    box.run(MEMBER, "dashboard", "--no-open")
    box.run(MEMBER, "profile", "use", "gamepad")
    box.run(MEMBER, "token", "create", "script", "--can", "relay")
    box.run(MEMBER, "devices", "list")
    assert json.loads(box.run(MEMBER, "call", "status").stdout)["profile"] == "gamepad"
    assert "script" in box.run(SERVICE, "token", "list").stdout
    box.save(MEMBER, doors[0])
    assert box.run(MEMBER, "relay", "pulse", "garage").stderr == ""
    assert len(doors[0].pulses) == 1
    assert "Using the system service" in box.remark(MEMBER, "relay", "list")
    assert not (box.run_folder / f"home/{MEMBER}").exists()
    assert link.split("#")[1] not in service.log and "/#" not in service.log


def test_the_doctor_examines_the_service(box, service, doors):
    def findings(who, **env):
        # A host on loopback is one problem already: no phone reaches it.
        report = json.loads(box.run(who, "doctor", "--json", status=1, **env).stdout)
        return {finding["check"]: finding for finding in report["findings"]}

    box.save(MEMBER, doors[0])
    wait_for(lambda: "ready" in box.run(MEMBER, "relay", "list").stdout, "the relay")
    found = findings(MEMBER)
    assert f"running on /run/home/{SERVICE}/tiltwire" in found["host"]["message"]
    assert "'garage' answers" in found["relays"]["message"] and doors[0].pulses == []
    assert "usermod -aG tiltwire" in findings(OUTSIDER)["host"]["fix"]


def test_a_host_of_ones_own_comes_first(box, service):
    box.start_host(MEMBER, "--no-web")
    assert "preview" in box.run(MEMBER, "status").stdout
    assert "/dev/null" in box.run(MEMBER, "status", TILTWIRE_SCOPE="system").stdout
    box.run(0, "status")
    box.run(0, "status", status=3, TILTWIRE_SCOPE="user")
    assert "user or system" in box.run(0, "status", status=2, TILTWIRE_SCOPE="own").stderr


@pytest.mark.parametrize("who", [MEMBER, OUTSIDER])
@pytest.mark.parametrize("pulse", [["relay", "pulse", "garage"], ["relay", "pulse"], ["call", "relay.pulse"]])
def test_ones_own_relay_is_never_taken_for_the_services(box, service, doors, who, pulse):
    box.save(SERVICE, doors[0])
    box.save(who, doors[1], TILTWIRE_SCOPE="user")
    assert box.run(who, *pulse).stderr == ""
    assert [len(door.pulses) for door in doors] == [0, 1]


def test_a_database_that_cannot_be_read_does_not_lead_to_the_services_door(box, service, doors):
    box.save(SERVICE, doors[0])
    box.save(MEMBER, doors[1], TILTWIRE_SCOPE="user")
    (box.run_folder / f"home/{MEMBER}/tiltwire/tiltwire.db").write_bytes(b"damaged" * 1000)
    box.run(MEMBER, "relay", "pulse", "garage", status=1)
    assert [len(door.pulses) for door in doors] == [0, 0]


def test_an_outsider_is_told_the_group_and_shares_only_the_cooldown(box, service, doors):
    box.run(SERVICE, "relay", "add", "garage", *doors[0].address, "--ms", 1, "--cooldown-ms", 600_000)
    for words in (["status"], ["pair"], ["dashboard"]):
        assert "usermod -aG tiltwire" in box.run(OUTSIDER, *words, status=3).stderr
    assert "usermod -aG tiltwire" in box.remark(OUTSIDER, "relay", "list")
    box.run(OUTSIDER, "relay", "pulse", "garage", status=4)
    box.run(OUTSIDER, "relay", "pulse", "garage", status=3, TILTWIRE_SCOPE="system")
    box.run(OUTSIDER, "relay", "pulse", *doors[1].address)

    box.run(MEMBER, "relay", "pulse", "garage")
    wait_for(lambda: not doors[0].closed[0])
    box.run(OUTSIDER, "relay", "pulse", *doors[0].address, status=7)
    assert [len(door.pulses) for door in doors] == [1, 1]


def test_a_pulse_that_the_service_leaves_unanswered_is_not_tried_again(box):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(box.run_folder / "tiltwire/control.sock"))
        listener.listen()
        listener.settimeout(PATIENCE)
        client = Program(box.command(0, "relay", "pulse", "garage"), None)
        with listener.accept()[0] as connection:
            assert b"relay.pulse" in connection.recv(4096)
        assert client.wait() == 6
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not (box.run_folder / "home/0").exists()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_service_is_named_and_can_start_again(box, service, ending):
    service.stop(ending)
    assert "systemctl start tiltwire" in box.run(MEMBER, "status", status=3).stderr
    for who in (MEMBER, 0):
        for words in (
            ["token", "revoke", "script"],
            ["relay", "add", "a", "--host", "127.0.0.1", "--uid", "b"],
        ):
            assert "TILTWIRE_SCOPE=user" in box.run(who, *words, status=3).stderr
        assert not (box.run_folder / f"home/{who}").exists()
    box.run(MEMBER, "token", "list", TILTWIRE_SCOPE="user")
    box.run(SERVICE, "token", "list")
    assert "Using your own data" in box.remark(OUTSIDER, "token", "list")
    box.start_host(SERVICE, "--system", "--no-web")
    box.run(MEMBER, "status")


def test_root_backs_the_service_up_and_restores_it(box, service):
    box.run(MEMBER, "token", "create", "kept", "--can", "relay")
    assert "sudo" in box.run(MEMBER, "backup", "/run/home/backup", status=2).stderr
    box.run(0, "backup", "/run/home/backup")
    box.run(MEMBER, "token", "revoke", "kept")
    box.run(0, "restore", "/run/home/backup")
    assert "kept" in box.run(MEMBER, "token", "list").stdout
    assert {file.stat().st_uid for file in (box.run_folder / f"home/{SERVICE}/tiltwire").iterdir()} == {
        SERVICE
    }


def test_a_second_service_does_not_take_the_socket(box, service):
    assert "already running" in box.run(0, "host", *host_arguments("--system"), status=1).stderr
    assert "/dev/null" in box.run(MEMBER, "status").stdout


@pytest.mark.parametrize("abstract", [False, True])
def test_systemd_is_told_once_commands_are_taken(user, tmp_path, abstract):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        path = f"{tmp_path}/n"
        manager.bind("\0" * abstract + path)
        manager.settimeout(PATIENCE)
        user.start("host", *host_arguments(), env={"NOTIFY_SOCKET": "@" * abstract + path})
        assert manager.recv(100) == b"READY=1"
    assert user.run("status").returncode == 0
