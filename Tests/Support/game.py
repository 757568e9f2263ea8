"""A game on the system's SDL 2, with no mapping of ours, in a process of its own so that it can die."""

import ctypes
import json
import os
import select
import subprocess
import sys
import time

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

    def start_polling(self, number):
        """Has it look at that pad 60 times a second, as a game's loop does."""
        self._ask("start_polling", number)

    def stop_polling(self):
        """The inputs that were `seen` pressed, and the `longest_gap` between two polls, in seconds."""
        return self._ask("stop_polling")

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
        self.polled = None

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

    def start_polling(self, number):
        self.polled, self.seen, self.longest_gap = self.opened[number], set(), 0
        self.last_poll = time.monotonic()

    def stop_polling(self):
        self.poll()
        self.polled = None
        return {"seen": sorted(self.seen), "longest_gap": self.longest_gap}

    def poll(self):
        began = time.monotonic()
        self.sdl.SDL_GameControllerUpdate()
        self.longest_gap, self.last_poll = max(self.longest_gap, time.monotonic() - self.last_poll), began
        self.seen |= {name for name, value in self.read(self.polled) if value}

    def poll_until_asked(self):
        while self.polled and not select.select([sys.stdin], [], [], -time.monotonic() % (1 / 60))[0]:
            self.poll()


if __name__ == "__main__":
    controllers = Controllers()
    for line in sys.stdin:
        command, *arguments = json.loads(line)
        print(json.dumps(getattr(controllers, command)(*arguments)), flush=True)
        controllers.poll_until_asked()
