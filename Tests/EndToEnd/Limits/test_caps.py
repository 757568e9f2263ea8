import resource


def test_programs_run_under_the_caps(house):
    caps = [resource.prlimit(house.host.pid, kind)[0] for kind in (resource.RLIMIT_DATA, resource.RLIMIT_CPU)]
    assert caps == [384 << 20, 10]
