import pytest

from dsu import start_serving


@pytest.fixture
def host(user):
    return start_serving(user, "--profile", "gamepad")
