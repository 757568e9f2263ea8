import os
import resource
import signal

import pytest

from clock import fake_clock
from phones import Party
from programs import User

# This machine's own system service may have a real door behind the name "garage".
os.environ["TILTWIRE_SCOPE"] = "user"

# A host does without real-time priority under so short a limit. Many hosts then cannot starve the tests, and
# none asks this machine's rtkit. The tests of that priority raise the limit again.
resource.setrlimit(resource.RLIMIT_RTTIME, (50_000, resource.getrlimit(resource.RLIMIT_RTTIME)[1]))

# A run in the background or under nohup ignores these, and so would the programs under test. A handler,
# unlike ignoring, is not inherited.
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture
def user(tmp_path):
    someone = User(tmp_path)
    yield someone
    someone.leave()


@pytest.fixture
def clock(user, tmp_path):
    with fake_clock(user, tmp_path) as made:
        yield made


@pytest.fixture
def party(user, host):
    with Party(user, host) as players:
        yield players
