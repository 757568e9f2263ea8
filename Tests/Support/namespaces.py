"""Two machines on a cable, made of namespaces. Nothing that they send reaches a real network or bus."""

import shutil
import signal
import subprocess
from pathlib import Path

from programs import PATIENCE, ROOT, Program, wait_for

# Packaging/install-packages unpacks the daemon where the system has none, since installing would start it.
AVAHI = shutil.which("avahi-daemon", path=f"/usr/sbin:{ROOT}/.build/avahi/usr/sbin")
SEARCH_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"

# The daemon insists on a folder that belongs to the user avahi, and a user namespace has only root.
SETUP = """
mount -t tmpfs tmpfs /run
echo 'root:x:0:0::/:/bin/sh\navahi:x:0:0::/:/bin/sh' >/run/passwd
echo 'root:x:0:\navahi:x:0:' >/run/group
mount --bind /run/passwd /etc/passwd
mount --bind /run/group /etc/group
hostname "$1"
ip link set lo up
echo ready
exec cat
"""

BUS = """<busconfig>
  <type>system</type>
  <listen>unix:path=/run/dbus/system_bus_socket</listen>
  <policy context="default">
    <allow user="*"/> <allow own="*"/> <allow send_destination="*"/> <allow receive_sender="*"/>
  </policy>
</busconfig>"""


class Machine:
    """A network, a /run and a host name of its own. Commands run on it behind `prefix`."""

    def __init__(self, name, beside=None):
        outer = beside.prefix if beside else ["unshare", "--user", "--map-root-user"]
        self._holder = subprocess.Popen(
            [*outer, "unshare", "--net", "--mount", "--uts", "sh", "-ec", SETUP, "setup", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"PATH": SEARCH_PATH},
        )
        assert self._holder.stdout.readline() == b"ready\n", "These tests need user namespaces"
        self.pid = self._holder.pid
        self.prefix = [
            *("nsenter", f"--target={self.pid}", "--user", "--net", "--mount", "--uts"),
            *("--preserve-credentials", "env", "--unset=DBUS_SYSTEM_BUS_ADDRESS"),
        ]
        self.run_folder = Path(f"/proc/{self.pid}/root/run")
        self.bus = self.avahi = None
        self._started = []

    def run(self, *words):
        subprocess.run([*self.prefix, *words], env={"PATH": SEARCH_PATH}, check=True, timeout=PATIENCE)

    def start(self, *words, **options):
        self._started.append(Program([*self.prefix, *words], {"PATH": SEARCH_PATH}, **options))
        return self._started[-1]

    def start_bus(self):
        (self.run_folder / "dbus").mkdir(exist_ok=True)
        (self.run_folder / "bus.conf").write_text(BUS)
        self.bus = self.start("dbus-daemon", "--config-file=/run/bus.conf", "--nofork", "--print-address")
        wait_for(lambda: self.bus.output, lambda: f"the bus:\n{self.bus.log}")

    def start_avahi(self, settings=""):
        assert AVAHI, "Run 'Packaging/install-packages test' for the Avahi daemon"
        if not self.bus:
            self.start_bus()
        (self.run_folder / "avahi.conf").write_text(f"[server]\nuse-ipv6=yes\n{settings}\n")
        options = ("--no-drop-root", "--no-chroot", "--no-rlimits")
        self.avahi = self.start(AVAHI, "--file=/run/avahi.conf", *options)
        self.avahi.wait_for_log("Network interface enumeration completed")

    def close(self):
        for program in self._started:
            program.stop(signal.SIGKILL)
        self._holder.communicate()


def join(one, other, name, subnet):
    """Lays a cable. `one` gets 10.SUBNET.0.1 and fdSUBNET::1, `other` the addresses that end in 2."""
    one.run("ip", "link", "add", name, "type", "veth", "peer", "name", name, "netns", str(other.pid))
    for number, machine in enumerate((one, other), 1):
        machine.run("ip", "address", "add", f"10.{subnet}.0.{number}/24", "dev", name)
        machine.run("ip", "address", "add", f"fd{subnet}::{number}/64", "dev", name, "nodad")
        machine.run("ip", "link", "set", name, "up")


class Lan:
    """`desk` is 10.77.0.1 and `laptop` 10.77.0.2. Neither runs a bus or a daemon until it is told to."""

    def __init__(self):
        self.desk = Machine("desk")
        self.laptop = Machine("laptop", beside=self.desk)
        join(self.desk, self.laptop, "lan", 77)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.laptop.close()
        self.desk.close()


def start_announced_host(user, machine, *words):
    """A host with discovery on, which only a machine of the test's own may run."""
    defaults = [] if "--output" in words else ["--output", "preview"]
    host = user.start("host", "--port", "0", *defaults, *words, prefix=machine.prefix)
    host.port = int(host.wait_for_log(r"Listening on UDP \S+:(\d+)")[1])
    host.wait_for_log("Ready")
    return host
