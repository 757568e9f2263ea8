"""A stand-in for rtkit, with the real one's demands. Run it with a private DBUS_SYSTEM_BUS_ADDRESS.

Its argument is `grant`, `refuse` or `hang`. It prints a line for each request.
"""

import ctypes
import os
import resource
import sys
from ctypes import byref, c_char_p, c_int32, c_int64, c_uint32, c_uint64, c_void_p

HIGHEST, LONGEST = 7, 150_000
PROPERTIES = {b"MaxRealtimePriority": (b"i", c_int32(HIGHEST)), b"RTTimeUSecMax": (b"x", c_int64(LONGEST))}
NAME = b"org.freedesktop.RealtimeKit1"


class Pointer(c_void_p):
    """Unlike its base, ctypes does not turn it into a number."""


def serve(manner):
    dbus = ctypes.CDLL("libdbus-1.so.3")
    for maker in ("bus_get", "connection_pop_message", "message_new_method_return", "message_new_error"):
        getattr(dbus, f"dbus_{maker}").restype = Pointer

    def arguments(call, types, first, second):
        assert dbus.dbus_message_get_args(call, None, types[0], byref(first), types[1], byref(second), 0)
        return first.value, second.value

    def tell_property(call):
        interface, name = arguments(call, b"ss", c_char_p(), c_char_p())
        assert interface == NAME
        kind, value = PROPERTIES[name]
        reply = dbus.dbus_message_new_method_return(call)
        outer, inner = (c_void_p * 16)(), (c_void_p * 16)()
        dbus.dbus_message_iter_init_append(reply, outer)
        dbus.dbus_message_iter_open_container(outer, ord("v"), kind, inner)
        dbus.dbus_message_iter_append_basic(inner, kind[0], byref(value))
        dbus.dbus_message_iter_close_container(outer, inner)
        return reply

    def make_realtime(call):
        thread, priority = arguments(call, b"tu", c_uint64(), c_uint32())
        print("asked", thread, flush=True)
        if manner == "hang":
            return None
        limit = resource.prlimit(thread, resource.RLIMIT_RTTIME)[1]
        if manner == "refuse" or priority > HIGHEST or not 0 <= limit <= LONGEST:
            return dbus.dbus_message_new_error(call, b"org.freedesktop.DBus.Error.AccessDenied", b"No")
        os.sched_setscheduler(thread, os.SCHED_RR | os.SCHED_RESET_ON_FORK, os.sched_param(priority))
        return dbus.dbus_message_new_method_return(call)

    bus = dbus.dbus_bus_get(1, None)
    assert dbus.dbus_bus_request_name(bus, NAME, 0, None) == 1
    print("ready", flush=True)
    methods = {(b"org.freedesktop.DBus.Properties", b"Get"): tell_property}
    methods[NAME, b"MakeThreadRealtime"] = make_realtime
    while True:
        while call := dbus.dbus_connection_pop_message(bus):
            for name, method in methods.items():
                if dbus.dbus_message_is_method_call(call, *name) and (reply := method(call)):
                    dbus.dbus_connection_send(bus, reply, None)
        if not dbus.dbus_connection_read_write(bus, -1):
            return


if __name__ == "__main__":
    serve(sys.argv[1])
