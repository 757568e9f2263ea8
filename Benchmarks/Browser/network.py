"""Two network namespaces, with every IP packet between them passing through this process."""

import collections
import contextlib
import fcntl
import os
import random
import select
import socket
import struct
import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

HOST_ADDRESS, PHONE_ADDRESS = "10.77.0.1", "10.77.0.2"
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000
OUTAGE_PERIOD = 4.0


@dataclass(frozen=True)
class Conditions:
    """The same each way. Times are seconds, and an outage begins every OUTAGE_PERIOD."""

    delay: float = 0
    loss: float = 0
    outage: float = 0


def start_urgent_thread(work: Callable[[], None]) -> None:
    """For what stands in for hardware, and so should not queue behind the browser."""

    def run() -> None:
        with contextlib.suppress(PermissionError):
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
        work()

    threading.Thread(target=run, daemon=True).start()


class Network:
    """This process is on the phone's side. A command behind `prefix` runs on the host's."""

    def __init__(self) -> None:
        if [name for _, name in socket.if_nameindex() if name != "lo" and is_up(name)]:
            raise SystemExit(
                "This is not an empty network namespace. Start it through Benchmarks/Browser/run."
            )
        # It lasts until its input closes, with this process.
        holder = ["unshare", "--net", "sh", "-c", "echo; exec cat"]
        self._holder = subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if not (self._holder.stdout and self._holder.stdout.readline()):
            raise SystemExit("No second network namespace can be made. Run as root.")
        self.prefix = ["nsenter", f"--target={self._holder.pid}", "--net"]
        phone, host = open_tunnel("phone"), open_tunnel("host")
        self._other_end = {phone: host, host: phone}
        subprocess.run(["ip", "link", "set", "host", "netns", str(self._holder.pid)], check=True)
        for prefix, name, address in ([], "phone", PHONE_ADDRESS), (self.prefix, "host", HOST_ADDRESS):
            steps = ["link set lo up", f"address add {address}/24 dev {name}", f"link set {name} up"]
            steps.append(f"route add default dev {name}")
            subprocess.run([*prefix, "ip", "-batch", "-"], input="\n".join(steps), text=True, check=True)
        self.set(Conditions())
        start_urgent_thread(self._carry)

    def set(self, conditions: Conditions) -> None:
        self._conditions, self._since = conditions, time.monotonic()

    def _drops(self, now: float) -> bool:
        is_out = (now - self._since) % OUTAGE_PERIOD < self._conditions.outage
        return is_out or random.random() < self._conditions.loss

    def _carry(self) -> None:
        under_way: collections.deque[tuple[float, int, bytes]] = collections.deque()
        while True:
            wait = max(under_way[0][0] - time.monotonic(), 0) if under_way else None
            for end in select.select(list(self._other_end), [], [], wait)[0]:
                packet, now = os.read(end, 2048), time.monotonic()
                if not self._drops(now):
                    under_way.append((now + self._conditions.delay, self._other_end[end], packet))
            while under_way and under_way[0][0] <= time.monotonic():
                os.write(*under_way.popleft()[1:])


def is_up(interface: str) -> bool:
    """Some kernels put idle tunnel devices into every namespace."""
    return bool(subprocess.check_output(["ip", "link", "show", "dev", interface, "up"]))


def open_tunnel(name: str) -> int:
    descriptor = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(descriptor, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TUN | IFF_NO_PI))
    return descriptor
