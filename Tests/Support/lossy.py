"""A UDP proxy on loopback that loses, repeats and reorders datagrams, from a seed."""

import contextlib
import heapq
import itertools
import random
import select
import socket
import threading
import time

UP, DOWN = "to the host", "to the client"


def loopback_socket(address="127.0.0.1"):
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind((address, 0))
    return opened


class LossyProxy:
    """Each client gets a socket of its own toward the host, as behind a NAT.

    `loss` applies each way. `duplicates` is the share that arrives twice, and each copy is delayed by up to
    `jitter` seconds, which reorders them. `drops(direction, datagram)` can lose chosen ones.
    """

    def __init__(self, host_port, loss=0.0, duplicates=0.0, jitter=0.0, seed=0):
        self.host = ("127.0.0.1", host_port)
        self.loss, self.duplicates, self.jitter = loss, duplicates, jitter
        self.drops = lambda direction, datagram: False
        # Every (direction, datagram) that came in, lost or not.
        self.seen = []
        self.lost = 0
        self._random = random.Random(seed)
        self._front = loopback_socket()
        self.port = self._front.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self._backs = {}
        self._cut_off = set()
        self._source = "127.0.0.1"
        self._queue = []
        self._order = itertools.count()
        self._running = True
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._running = False
        self._thread.join()
        for each in [self._front, *self._backs.values()]:
            each.close()

    def move_to(self, source):
        """Cuts off the clients' present sockets. Their next ones come from another loopback address."""
        self._source = source
        self._cut_off = set(self._backs)

    def inject(self, direction, datagram):
        """Delivers a datagram as if the newest client, or the host, had sent it."""
        client = list(self._backs)[-1]
        through, to = (self._backs[client], self.host) if direction == UP else (self._front, client)
        through.sendto(datagram, to)

    def sent(self, direction):
        return [datagram for way, datagram in list(self.seen) if way == direction]

    def _run(self):
        while self._running:
            pause = min(max(self._queue[0][0] - time.monotonic(), 0), 0.05) if self._queue else 0.05
            clients = {back: client for client, back in self._backs.items()}
            for ready in select.select([self._front, *clients], [], [], pause)[0]:
                datagram, sender = ready.recvfrom(65536)
                if ready is not self._front:
                    self._carry(DOWN, datagram, clients[ready], self._front, clients[ready])
                    continue
                if sender not in self._backs:
                    self._backs[sender] = loopback_socket(self._source)
                self._carry(UP, datagram, sender, self._backs[sender], self.host)
            while self._queue and self._queue[0][0] <= time.monotonic():
                _, _, datagram, through, to = heapq.heappop(self._queue)
                with contextlib.suppress(OSError):
                    through.sendto(datagram, to)

    def _carry(self, direction, datagram, client, through, to):
        self.seen.append((direction, datagram))
        if client in self._cut_off or self.drops(direction, datagram) or self._random.random() < self.loss:
            self.lost += 1
            return
        for _ in range(1 + (self._random.random() < self.duplicates)):
            due = time.monotonic() + self._random.uniform(0, self.jitter)
            heapq.heappush(self._queue, (due, next(self._order), datagram, through, to))
