"""What `make deb`, `make tarball` and `make install` deliver."""

import os
import re
import tarfile

import pytest

from packages import make, output
from programs import ROOT, TILTWIRE

VERSION = re.search(r'version = "(.+)"', (ROOT / "Sources/Platform/Basics/Product.swift").read_text())[1]
FILES = {
    "bin/tiltwire",
    "bin/tiltwire-bench",
    "lib/modules-load.d/tiltwire-dualsense.conf",
    "lib/modules-load.d/tiltwire.conf",
    "lib/systemd/system/tiltwire.service",
    "lib/systemd/user/tiltwire.service",
    "lib/sysusers.d/tiltwire.conf",
    "lib/tmpfiles.d/tiltwire.conf",
    "lib/udev/rules.d/70-tiltwire-dualsense.rules",
    "lib/udev/rules.d/70-tiltwire.rules",
    "share/applications/tiltwire.desktop",
    "share/bash-completion/completions/tiltwire",
    "share/doc/tiltwire/copyright",
    "share/doc/tiltwire/docs/guide/install.md",
    "share/fish/vendor_completions.d/tiltwire.fish",
    "share/icons/hicolor/scalable/apps/tiltwire.svg",
}


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def test_the_package_holds_everything_and_enables_nothing(deb, tmp_path):
    assert deb.name == f"tiltwire_{VERSION}_{output('dpkg', '--print-architecture').strip()}.deb"
    output("git", "-C", ROOT, "check-ignore", deb.name)
    output("dpkg-deb", "--extract", deb, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["usr"]
    files = files_in(tmp_path / "usr")
    assert files >= FILES | {"share/man/man1/tiltwire.1.gz", "share/zsh/vendor-completions/_tiltwire"}
    assert not any(".wants" in name for name in files)
    assert "libwslay1" in output("dpkg-deb", "--field", deb, "Depends")
    assert "libavahi-client3" in output("dpkg-deb", "--field", deb, "Recommends")
    for program in (tmp_path / "usr/bin").iterdir():
        assert "swift" not in output("readelf", "--dynamic", program).split("\n", 2)[2].lower()
    assert (
        "\nExecStart=/usr/bin/tiltwire " in (tmp_path / "usr/lib/systemd/user/tiltwire.service").read_text()
    )


def test_lintian_has_no_error_or_warning(deb):
    output("lintian", "--allow-root", "--fail-on", "error,warning", deb)


def test_the_tarball_is_laid_out_for_usr_local(tmp_path):
    make("tarball", f"OUT={tmp_path}")
    name = f"tiltwire-{VERSION}-linux-{os.uname().machine}"
    with tarfile.open(tmp_path / f"{name}.tar.gz") as archive:
        assert {member.uid for member in archive} == {0}
    output("tar", "-xf", f"{name}.tar.gz", cwd=tmp_path)
    assert files_in(tmp_path / name) >= FILES
    assert output(tmp_path / name / "bin/tiltwire", "--version") == f"tiltwire {VERSION}\n"
    assert (
        "Exec=/usr/local/bin/tiltwire "
        in (tmp_path / name / "share/applications/tiltwire.desktop").read_text()
    )


def test_destdir_is_in_no_file_and_uninstall_takes_only_what_was_installed(tmp_path):
    stage = tmp_path / "a stage"
    kept = {"usr/local/bin/other", "usr/local/share/tiltwire/tiltwire.db"}
    for name in kept:
        (stage / name).parent.mkdir(parents=True)
        (stage / name).touch()
    make("install", f"DESTDIR={stage}", umask=0o077)
    installed = [stage / name for name in files_in(stage) - kept]
    assert files_in(stage / "usr/local") >= FILES | {"share/zsh/site-functions/_tiltwire"}
    assert {path.stat().st_mode & 0o777 for path in installed} == {0o644, 0o755}
    assert [path for path in installed if re.search(b"a stage|@PREFIX@", path.read_bytes())] == []
    make("uninstall", f"DESTDIR={stage}")
    assert files_in(stage) == kept


@pytest.mark.parametrize("prefix", ["relative", "~/.local", "/two words", "/100%"])
def test_a_prefix_that_units_cannot_hold_is_refused(tmp_path, prefix):
    assert "absolute path" in make("install", f"DESTDIR={tmp_path}/", f"PREFIX={prefix}", status=2)
    assert files_in(tmp_path) == set()


def test_units_desktop_entry_and_manual_pass_their_own_checkers(tmp_path):
    make("install", f"PREFIX={tmp_path}")
    env = os.environ | {"MANPATH": f"{tmp_path}/share/man", "XDG_RUNTIME_DIR": str(tmp_path)}
    system, user = (
        tmp_path / f"{part}/tiltwire.service" for part in ("lib/systemd/system", "share/systemd/user")
    )
    assert output("systemd-analyze", "verify", system, env=env) == ""
    assert output("systemd-analyze", "--user", "verify", user, env=env) == ""
    output("systemd-analyze", "security", "--offline=yes", "--threshold=20", system)
    assert output("desktop-file-validate", tmp_path / "share/applications/tiltwire.desktop") == ""

    manual = output("man", "--warnings", "tiltwire", env=env | {"MANWIDTH": "200", "LC_ALL": "C.UTF-8"})
    assert "warning" not in manual.split("NAME")[0]
    assert """tiltwire call relay.pulse '{"name": "garage"}'""" in manual
    for command in re.findall(r"^  (\w+)", output(TILTWIRE, "--help").split("Commands:")[1], re.MULTILINE)[
        :-1
    ]:
        assert f"\n   tiltwire {command}" in manual
    assert "--cooldown-ms N" in manual
