"""An unprivileged user gets uinput by the steps that the host prints."""

import re

from packages import output
from programs import ROOT, TILTWIRE

# The steps change only a private /etc, /dev and /run, whose udev ends with the namespace.
MACHINE = """
mount -t tmpfs -o mode=755 tmpfs /run
cp "$0" /run/tiltwire
mkdir /run/upper /run/work
mount -t overlay -o lowerdir=/etc,upperdir=/run/upper,workdir=/run/work overlay /etc
mount -t tmpfs -o mode=755 tmpfs /dev
mknod -m 666 /dev/null c 1 3
mknod -m 600 /dev/uinput c 10 223
install -d -m 1777 /run/data
export USER=newcomer XDG_DATA_HOME=/run/data
useradd --no-log-init $USER
sudo() { "$@"; }
host() {
    setpriv --reuid=$USER --regid=$USER --init-groups /run/tiltwire \
        host --bind 127.0.0.1 --port 0 --no-web --no-discovery --output uinput 2>&1
}

host | tee /run/refusal
/lib/systemd/systemd-udevd --daemon 2>/dev/null
eval "$(sed -n "s/^  //p; s/.*also run '\\(.*\\)' and log in.*/\\1/p" /run/refusal)"
udevadm settle
mkfifo /run/log
host >/run/log &
sed /^Ready/q /run/log
"""


def test_the_printed_steps_give_access_and_match_the_packaged_rule():
    said = output("unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-ec", MACHINE, TILTWIRE)
    refusal, success = said.split("Listening on UDP")
    assert "Permission denied" in refusal and "Events go to uinput" in success
    rule = re.search(r"echo '(.+)'", refusal)[1]
    assert rule in (ROOT / "Packaging/System/70-tiltwire.rules").read_text().splitlines()
