"""From opening the page of a paired phone again until its first press comes out of the host."""

import base64
import contextlib
import hashlib
import ssl
import statistics
import subprocess

from network import HOST_ADDRESS, Conditions
from playwright.sync_api import BrowserContext, Error
from stage import PATIENCE, Host, Rig, wait_for

ROUND_TRIP = 0.02
# Someone who taps Start as soon as it shows, and a control as soon as the page is connected.
PLAY_AT_ONCE = """const watch = new MutationObserver(() => {
  const {screen, state} = (document.body || {}).dataset || {};
  const control = document.querySelector("#controller [data-control='A']");
  if (screen === "welcome") document.getElementById("start").click();
  if (screen !== "play" || state !== "connected" || !control) return;
  watch.disconnect();
  control.dispatchEvent(new PointerEvent("pointerdown", {bubbles: true}));
});
watch.observe(document, {subtree: true, childList: true, attributeFilter: ["data-screen", "data-state"]});"""


def key_hash(host: Host) -> str:
    """Of the certificate's key, in the form that Chromium trusts it by."""
    certificate = ssl.get_server_certificate((HOST_ADDRESS, host.port))
    key = subprocess.check_output(["openssl", "x509", "-pubkey", "-noout"], input=certificate, text=True)
    digest = hashlib.sha256(base64.b64decode("".join(key.splitlines()[1:-1]))).digest()
    return base64.b64encode(digest).decode()


def click_through(context: BrowserContext, host: Host) -> None:
    with contextlib.closing(context.new_page()) as page:
        with contextlib.suppress(Error):
            page.goto(f"{host.origin}/icon.svg")
        page.click("#details-button")
        page.click("#proceed-link")
        page.wait_for_selector("svg")


def open_and_press(context: BrowserContext, host: Host, url: str) -> float:
    """Returns the seconds from the start of the navigation."""
    host.edges.clear()
    with contextlib.closing(context.new_page()) as page:
        page.add_init_script(PLAY_AT_ONCE)
        page.goto(url, wait_until="commit")
        wait_for(lambda: host.edges, "the page's first press")
        return host.edges[0].time - float(page.evaluate("performance.timeOrigin")) / 1000


def measure(rig: Rig) -> None:
    rig.network.set(Conditions(delay=ROUND_TRIP / 2))
    host = Host(rig, 26780)
    for key, certificate in ("trusted", "trusted"), ("clicked", "clicked-through"):
        with host:
            trust = [f"--ignore-certificate-errors-spki-list={key_hash(host)}"] if key == "trusted" else []
            browser = rig.launch(*trust)
            context = browser.new_context(
                viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True
            )
            context.set_default_timeout(1000 * PATIENCE)
            if not trust:
                click_through(context, host)
            open_and_press(context, host, host.ask("pair")["url"])
        times = []
        for _ in range(1 if rig.is_quick else 7):
            # A new host leaves the browser its cache and its cookie, but no connection or TLS session.
            with host:
                times.append(open_and_press(context, host, host.origin))
        browser.close()
        name = f"Opening the page again to first input, {1000 * ROUND_TRIP:.0f} ms round trip"
        median = 1000 * statistics.median(times)
        rig.add(f"reopen.{key}", f"{name}, {certificate} certificate", median, "ms", (500, 250))
