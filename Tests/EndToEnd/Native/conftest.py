import pytest

from lossy import LossyProxy
from native import NativeRig


@pytest.fixture
def rig(user, tmp_path):
    rig = NativeRig(user, tmp_path)
    yield rig
    rig.client.leave()


@pytest.fixture
def proxy(rig):
    with LossyProxy(rig.host.port) as proxy:
        yield proxy
