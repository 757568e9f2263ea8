"""Another make of mDNS, PyPI's zeroconf, to run on a test's machine.

peer.py ADDRESS watch                 prints all services as a line of JSON at each change
peer.py ADDRESS publish NAME PORT TXT announces one service, with the TXT record given in hex
"""

import json
import signal
import sys

from zeroconf import ServiceBrowser, ServiceInfo, ServiceStateChange, Zeroconf

TYPE = "_gamecontrol._udp.local."
services = {}


def note(zeroconf, service_type, name, state_change):
    label = name.removesuffix(f".{TYPE}")
    if state_change is ServiceStateChange.Removed:
        services.pop(label, None)
    elif info := zeroconf.get_service_info(service_type, name):
        addresses = sorted(info.parsed_addresses())
        services[label] = {"port": info.port, "addresses": addresses, "text": info.decoded_properties}
    print(json.dumps(services), flush=True)


def publish(zeroconf, address, name, port, text):
    info = ServiceInfo(
        TYPE, f"x.{TYPE}", int(port), properties=bytes.fromhex(text), server=f"peer{port}.local."
    )
    info.addresses = [address]
    # The constructor refuses names that other programs may well send.
    info.name = f"{name}.{TYPE}"
    zeroconf.registry.async_add(info)
    print("published", flush=True)


if __name__ == "__main__":
    own_address, job, *rest = sys.argv[1:]
    responder = Zeroconf(interfaces=[own_address])
    if job == "watch":
        browser = ServiceBrowser(responder, TYPE, handlers=[note])
    else:
        publish(responder, own_address, *rest)
    signal.pause()
