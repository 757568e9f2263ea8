"""A game on the system's SDL 2, with no mapping of ours, in a process of its own so that it can die."""

import ctypes
import json
import os
import subprocess
import sys

INIT_GAMECONTROLLER = 0x2000
BUTTONS, AXES = 15, 6
PREFIX = "Tiltwire Gamepad "


class Game:
    def __init__(self):
        env = {name: value for name, value in os.environ.items() if not name.startswith("SDL_")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([sys.executable, "-S", __file__], env=env, text=True, **pipes)

    def pads(self):
        """By number: SDL's `type`, an `instance` that replugging changes, and the `input` not at rest."""
        return {int(number): pad for number, pad in self._ask("pads").items()}

    def rumble(self, number, strong, weak, milliseconds):
        """Returns SDL's status, 0 for success."""
        return self._ask("rumble", number, strong, weak, milliseconds)

    def kill(self):
        self._process.kill()
        self._process.communicate()

    def _ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


class Controllers:
    def __init__(self):
        self.sdl = sdl = ctypes.CDLL("libSDL2-2.0.so.0")
        sdl.SDL_JoystickPathForIndex.restype = ctypes.c_char_p
        sdl.SDL_GameControllerGetStringForButton.restype = ctypes.c_char_p
        sdl.SDL_GameControllerGetStringForAxis.restype = ctypes.c_char_p
        sdl.SDL_GameControllerOpen.restype = ctypes.c_void_p
        sdl.SDL_GameControllerGetButton.restype = ctypes.c_uint8
        sdl.SDL_GameControllerGetAxis.restype = ctypes.c_int16
        assert sdl.SDL_Init(INIT_GAMECONTROLLER) == 0
        self.buttons = [sdl.SDL_GameControllerGetStringForButton(index).decode() for index in range(BUTTONS)]
        self.axes = [sdl.SDL_GameControllerGetStringForAxis(index).decode() for index in range(AXES)]
        self.opened = {}

    def pads(self):
        sdl, found = self.sdl, {}
        sdl.SDL_GameControllerUpdate()
        for index in range(sdl.SDL_NumJoysticks()):
            # SDL calls them all "Xbox 360 Controller", so the number comes from the kernel.
            node = os.path.basename(sdl.SDL_JoystickPathForIndex(index).decode())
            with open(f"/sys/class/input/{node}/device/name") as file:
                name = file.read().strip()
            if name.startswith(PREFIX) and sdl.SDL_IsGameController(index):
                number = int(name.removeprefix(PREFIX))
                pad = self.opened[number] = ctypes.c_void_p(sdl.SDL_GameControllerOpen(index))
                found[number] = {
                    "type": sdl.SDL_GameControllerGetType(pad),
                    "instance": sdl.SDL_JoystickGetDeviceInstanceID(index),
                    "input": {name: value for name, value in self.read(pad) if value},
                }
        return found

    def read(self, pad):
        for index, name in enumerate(self.buttons):
            yield name, self.sdl.SDL_GameControllerGetButton(pad, index)
        for index, name in enumerate(self.axes):
            yield name, round(self.sdl.SDL_GameControllerGetAxis(pad, index) / 32767, 2)

    def rumble(self, number, *effect):
        return self.sdl.SDL_GameControllerRumble(self.opened[number], *effect)


if __name__ == "__main__":
    controllers = Controllers()
    for line in sys.stdin:
        command, *arguments = json.loads(line)
        print(json.dumps(getattr(controllers, command)(*arguments)), flush=True)
