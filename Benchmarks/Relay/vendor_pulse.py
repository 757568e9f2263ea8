"""The yardstick: a confirmed pulse with the vendor's bindings. Takes a port on 127.0.0.1 and a UID."""

import sys

from tinkerforge.bricklet_industrial_quad_relay_v2 import BrickletIndustrialQuadRelayV2
from tinkerforge.ip_connection import IPConnection

connection = IPConnection()
relay = BrickletIndustrialQuadRelayV2(sys.argv[2], connection)
relay.set_response_expected_all(True)
connection.connect("127.0.0.1", int(sys.argv[1]))
relay.set_monoflop(0, True, 1500)
# No disconnect(): it sleeps for 100 ms, which would flatter us.
