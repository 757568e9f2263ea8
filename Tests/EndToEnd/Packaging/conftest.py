import fcntl

import pytest

from packages import make


@pytest.fixture(scope="session")
def deb(tmp_path_factory):
    """Made once, by the first of the test processes that needs it."""
    folder = tmp_path_factory.getbasetemp()
    folder = (folder.parent if folder.name.startswith("popen-") else folder) / "deb"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not any(folder.glob("*.deb")):
            make("deb", f"OUT={folder}")
    (package,) = folder.glob("*.deb")
    return package
