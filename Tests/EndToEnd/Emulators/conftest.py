import pytest

from dsu import start_serving
from phones import Party


@pytest.fixture
def host(user):
    return start_serving(user, "--profile", "gamepad")


@pytest.fixture
def party(user, host):
    with Party(user, host) as players:
        yield players
