"""Each limit that the manual states and that no other folder tries at its edge."""

import pytest

from house import open_house


@pytest.fixture
def threads():
    return 40


@pytest.fixture
def user(user, threads):
    """Its programs get 10 s of processor, and 64 MiB besides their threads' stacks, which count in full."""
    user.prefix = ["prlimit", f"--stack={8 << 20}", f"--data={(64 + 8 * threads) << 20}", "--cpu=10"]
    return user


@pytest.fixture
def house(user):
    with open_house(user) as opened:
        yield opened
        assert opened.host.stop() == 0, opened.host.log
