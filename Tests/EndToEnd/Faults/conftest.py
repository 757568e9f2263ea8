import pytest

from events import Events
from house import open_house


@pytest.fixture
def house(user, tmp_path):
    """Its host writes events to a file, and admits classic remotes."""
    events = Events(tmp_path / "events")
    with open_house(user, "--output", events.path, "--allow", "127.0.0.1") as opened:
        opened.events = events
        yield opened
    events.close()
