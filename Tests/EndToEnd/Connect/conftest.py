import pytest

from programs import User
from rig import Rig
from terminal import Terminal


@pytest.fixture
def rig(user):
    return Rig(user)


@pytest.fixture
def player(tmp_path):
    """The one at the keyboard, whose data folder is not the host's."""
    someone = User(tmp_path / "player")
    yield someone
    someone.leave()


@pytest.fixture
def terminal():
    opened = Terminal()
    yield opened
    opened.close()


@pytest.fixture
def connect(player, terminal):
    def start(*words, machine=None):
        assert words or machine, "A search belongs in a namespace"
        prefix = [*(machine.prefix if machine else ()), "setsid", "--ctty"]
        return player.start("connect", *words, prefix=prefix, **terminal.streams)

    return start


@pytest.fixture(params=["classic", "native"])
def client(request, rig, connect, terminal):
    """Connected to the rig, once by each protocol."""
    words = [rig.user.json("pair")["url"]] if request.param == "native" else []
    program = connect(*words, "--to", f"127.0.0.1:{rig.host.port}")
    terminal.expect(f"Connected to 127.0.0.1:{rig.host.port}(?s:.*)Protocol +{request.param}")
    return program
