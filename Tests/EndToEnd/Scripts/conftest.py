from concurrent.futures import ThreadPoolExecutor

import pytest

from house import open_house


@pytest.fixture
def house(user):
    with open_house(user) as opened:
        yield opened


@pytest.fixture
def later():
    """Starts a function in the background, and gives its future."""
    pool = ThreadPoolExecutor(32)
    yield pool.submit
    pool.shutdown(wait=False)
