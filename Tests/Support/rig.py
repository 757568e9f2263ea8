"""A host that admits classic remotes on loopback and writes its events where a test can read them."""

from classic import Remote
from events import Events


class Rig:
    def __init__(self, user, *options, output=None, **how):
        self.user = user
        self.output = output or user.data.parents[1] / "events"
        self.events = Events(self.output)
        allow = [] if "--allow" in options else ["--allow", "127.0.0.0/8", "--allow", "::1"]
        self.host = user.start_host("--output", self.output, *allow, *options, **how)

    def join(self, address="127.0.0.1", **how):
        return Remote(self.host.port, address, **how).sync()

    def status(self):
        return self.user.json("status")

    def replay(self, *words, **how):
        return self.user.run("replay", *words, "--to", f"127.0.0.1:{self.host.port}", **how)
