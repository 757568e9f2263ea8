"""The library's example, built as a package of its own that fetches this one by git URL."""

import re
import shutil
import subprocess

from events import tap
from lossy import LossyProxy
from programs import PATIENCE, ROOT

PLACEHOLDER = "https://example.org/tiltwire.git"


def publish(folder):
    """Commits the working tree to a new repository, so that uncommitted changes count too."""
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    git = ["git", f"--git-dir={folder}", f"--work-tree={ROOT}", "-c", "user.name=Test", "-c", "user.email="]
    subprocess.run(
        [*git, "add", "Package.swift", "Sources", "CSources", "Benchmarks", "Tests"], check=True, cwd=ROOT
    )
    subprocess.run([*git, "commit", "--quiet", "--no-gpg-sign", "--message=Publish"], check=True)
    return folder.as_uri()


def test_the_example_builds_by_git_url_and_plays_through_loss(rig, tmp_path):
    package = shutil.copytree(ROOT / "docs/example", tmp_path / "wave")
    manifest = package / "Package.swift"
    manifest.write_text(manifest.read_text().replace(PLACEHOLDER, publish(tmp_path / "tiltwire.git")))
    # Only Remote and what it imports are compiled, and the system's modules come from this build's cache.
    cache = next(ROOT.glob(".build/logic/*-linux-*/debug/ModuleCache"), tmp_path / "modules")
    build = subprocess.run(
        ["swift", "build", "--product", "wave", "--disable-index-store", "--disable-dependency-cache"],
        cwd=package,
        env=rig.client.env | {"SWIFTPM_MODULECACHE_OVERRIDE": str(cache)},
        capture_output=True,
        text=True,
        timeout=15 * PATIENCE,
    )
    assert build.returncode == 0, build.stdout + build.stderr

    with LossyProxy(rig.host.port, loss=0.3, duplicates=0.1, jitter=0.02) as proxy:
        link = re.sub(r":\d+/", f":{proxy.port}/", rig.link("admin"))

        def wave():
            return subprocess.run([package / ".build/debug/wave", link], env=rig.client.env, timeout=PATIENCE)

        assert [wave().returncode for _ in range(2)] == [0, 0]
        rig.events.expect("edges", tap("A") * 2)
        assert rig.events.travel == (400, 0)
        [device] = rig.devices()
        assert device["name"] == "Wave"
        assert rig.user.run("devices", "revoke", device["id"]).returncode == 0
        assert wave().returncode == 5
