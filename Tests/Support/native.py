"""A host, and a user on another machine who reaches it by the native protocol."""

import hashlib
import itertools
import select
import subprocess

from events import Events
from programs import PATIENCE, User

CHANGE_CIPHER, ALERT, HANDSHAKE, DATA = range(20, 24)
# Counts per radian at the default sensitivity.
GAIN = 2000


class NativeRig:
    def __init__(self, user, folder, *options, **how):
        self.user, self.folder = user, folder
        self.client = User(folder / "client")
        self.events = Events(folder / "events")
        self.host = user.start_host("--no-web", "--output", self.events.path, *options, **how)
        self._files = itertools.count()

    def restart_host(self):
        """The host must have stopped. Its events start from nothing."""
        self.events = Events(self.folder / "later-events")
        self.host = self.user.start_host("--no-web", "--output", self.events.path, "--port", self.host.port)

    def link(self, rights="control"):
        return self.user.json("pair", "--can", rights)["url"]

    def devices(self):
        return self.user.json("devices", "list")

    def status(self):
        return self.user.json("status")

    def recording(self, *rows):
        """Each row is a time, a yaw and the buttons that are held."""
        path = self.folder / f"motion-{next(self._files)}.csv"
        lines = [f"{time},0,0,{yaw},{buttons}\n" for time, yaw, buttons in rows]
        path.write_text("time,roll,pitch,yaw,buttons\n" + "".join(lines))
        return path

    def replay(self, link, *rows, via=None, speed=1):
        """Starts playing the rows, or one tap of A."""
        path = self.recording(*rows or [(0, 0, "A")])
        to = ["--to", via.address] if via else []
        return self.client.start("replay", path, "--link", link, "--speed", speed, *to)


class OpenSSLClient:
    """Follows docs/reference/native-protocol.md, and shares no code with the host."""

    def __init__(self, port, kind, secret, *options):
        identity = f"{kind}:{hashlib.sha256(secret).hexdigest()[:32]}"
        self.process = subprocess.Popen(
            ["openssl", "s_client", "-dtls1_2", "-quiet", "-connect", f"127.0.0.1:{port}"]
            + ["-psk_identity", identity, "-psk", secret.hex(), *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def ask(self, message):
        self.process.stdin.write(message)
        assert select.select([self.process.stdout], [], [], PATIENCE)[0]
        return self.process.stdout.read(2048)

    def complaint(self):
        return self.process.communicate(timeout=PATIENCE)[1].decode()


def is_client_hello(datagram):
    return datagram[0] == HANDSHAKE and datagram[3:5] == bytes(2) and datagram[13] == 1


def cookie_of(hello):
    """After the two headers, the version, the random and an empty session id."""
    return hello[61 : 61 + hello[60]]
