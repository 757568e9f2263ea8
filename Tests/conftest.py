import pytest

from programs import User


@pytest.fixture
def user(tmp_path):
    someone = User(tmp_path)
    yield someone
    someone.leave()
