"""A game that reads DualSenses through SDL 2 or 3, with no hint of ours, in a process of its own."""

import ctypes
import ctypes.util
import json
import math
import os
import select
import struct
import subprocess
import sys
import time
from ctypes import byref, c_bool, c_char_p, c_float, c_int, c_int16, c_uint8, c_void_p
from pathlib import Path

INIT_GAMEPAD, SENSOR_UPDATE = 0x2000, 0x659
ACCELEROMETER, GYROSCOPE = 1, 2
BUTTONS, AXES = 21, 6
OWN_SDL3 = Path(__file__).resolve().parents[2] / ".build/sdl3/lib/libSDL3.so.0"


def library(version):
    """None if that SDL is not installed."""
    if version == 2:
        return "libSDL2-2.0.so.0"
    return str(OWN_SDL3) if OWN_SDL3.exists() else ctypes.util.find_library("SDL3")


class MotionGame:
    """Each method of `Gamepads` can be called on it."""

    def __init__(self, version):
        env = {name: value for name, value in os.environ.items() if not name.startswith("SDL_")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [sys.executable, "-S", __file__, library(version)]
        self._process = subprocess.Popen(command, env=env, text=True, **pipes)

    def __getattr__(self, method):
        def call(*arguments):
            print(json.dumps([method, *arguments]), file=self._process.stdin, flush=True)
            return json.loads(self._process.stdout.readline())

        return call

    def kill(self):
        if self._process.poll() is None:
            self._process.kill()
            self._process.communicate()


class Gamepads:
    """They go by the last byte of their addresses, which is the player's number."""

    def __init__(self, path):
        self.sdl, self.is_new = ctypes.CDLL(path), "SDL3" in path
        assert bool(self.sdl.SDL_Init(INIT_GAMEPAD) & 0xFF) == self.is_new
        self.opened, self.sensors = {}, {}
        self.start_turn()

    def call(self, old, new, *arguments, returns=c_int):
        function = getattr(self.sdl, f"SDL_{new}" if self.is_new else f"SDL_GameController{old}")
        function.restype = returns
        return function(*arguments)

    def succeeds(self, old, new, *arguments):
        return self.call(old, new, *arguments, returns=c_bool if self.is_new else c_int) == self.is_new

    def connected(self):
        if not self.is_new:
            return range(self.sdl.SDL_NumJoysticks())
        count = c_int()
        return self.call("", "GetGamepads", byref(count), returns=ctypes.POINTER(c_int))[: count.value]

    def numbers(self):
        """Opens each DualSense that SDL has a touchpad for, which it has only through hidraw."""
        self.opened = {}
        for each in self.connected():
            pad = c_void_p(self.call("Open", "OpenGamepad", each, returns=c_void_p))
            serial = self.call("GetSerial", "GetGamepadSerial", pad, returns=c_char_p) or b""
            if serial.startswith(b"02-54-57") and self.call("GetNumTouchpads", "GetNumGamepadTouchpads", pad):
                self.opened[int(serial[-2:], 16)] = pad
        return sorted(self.opened)

    def input(self, number):
        """What is not at rest, by SDL's names, to a tenth."""
        pad, found = self.opened[number], {}
        for kind, count, returns, full in [("Button", BUTTONS, c_uint8, 1), ("Axis", AXES, c_int16, 32767)]:
            for index in range(count):
                if value := round(
                    self.call(f"Get{kind}", f"GetGamepad{kind}", pad, index, returns=returns) / full, 1
                ):
                    name = self.call(
                        f"GetStringFor{kind}", f"GetGamepadStringFor{kind}", index, returns=c_char_p
                    )
                    found[name.decode()] = value
        return found

    def touches(self, number):
        found = []
        for finger in range(2):
            is_down, x, y = c_uint8(), c_float(), c_float()
            results = byref(is_down), byref(x), byref(y), None
            assert self.succeeds(
                "GetTouchpadFinger", "GetGamepadTouchpadFinger", self.opened[number], 0, finger, *results
            )
            found.append([round(x.value, 1), round(y.value, 1)] if is_down.value else None)
        return found

    def battery(self, number):
        """SDL 3 tells a state and a percentage, and SDL 2 a level from 0 to 3."""
        pad, percent = self.opened[number], c_int()
        if self.is_new:
            return [self.sdl.SDL_GetGamepadPowerInfo(pad, byref(percent)), percent.value]
        return self.sdl.SDL_JoystickCurrentPowerLevel(
            c_void_p(self.call("GetJoystick", "", pad, returns=c_void_p))
        )

    def enable_sensors(self, number):
        enable = "SetSensorEnabled", "SetGamepadSensorEnabled", self.opened[number]
        return [self.succeeds(*enable, sensor, 1) for sensor in (ACCELEROMETER, GYROSCOPE)]

    def acceleration(self):
        return self.sensors.get(ACCELEROMETER)

    def start_turn(self):
        self.angles, self.stamp, self.longest_gap, self.polled_at = [0, 0, 0], None, 0, time.monotonic()

    def turn(self):
        """The `degrees` since `start_turn`, the `rates` now, and the `longest_gap` between two polls."""
        degrees = [math.degrees(angle) for angle in self.angles]
        return {"degrees": degrees, "rates": self.sensors.get(GYROSCOPE), "longest_gap": self.longest_gap}

    def rumble(self, number, strong, weak):
        return self.succeeds("Rumble", "RumbleGamepad", self.opened[number], strong, weak, 65535)

    def light(self, number, *colour):
        return self.succeeds("SetLED", "SetGamepadLED", self.opened[number], *colour)

    def seat(self, number, index):
        self.call("SetPlayerIndex", "SetGamepadPlayerIndex", self.opened[number], index)

    def poll(self):
        event = ctypes.create_string_buffer(128)
        layout, per_second = ("<I16xi3f4xQ", 1e9) if self.is_new else ("<I8xi3f4xQ", 1e6)
        began = time.monotonic()
        while self.sdl.SDL_PollEvent(event) & 0xFF:
            kind, sensor, *values, stamp = struct.unpack_from(layout, event)
            if kind != SENSOR_UPDATE:
                continue
            self.sensors[sensor] = values
            if sensor == GYROSCOPE:
                seconds, self.stamp = (stamp - (self.stamp or stamp)) / per_second, stamp
                self.angles = [
                    angle + rate * seconds for angle, rate in zip(self.angles, values, strict=True)
                ]
        self.longest_gap, self.polled_at = max(self.longest_gap, time.monotonic() - self.polled_at), began


if __name__ == "__main__":
    gamepads = Gamepads(sys.argv[1])
    while True:
        is_asked = select.select([sys.stdin], [], [], 1 / 60)[0]
        gamepads.poll()
        if is_asked:
            method, *arguments = json.loads(sys.stdin.readline() or sys.exit())
            print(json.dumps(getattr(gamepads, method)(*arguments)), flush=True)
