#include <libevdev/libevdev-uinput.h>
#include <libevdev/libevdev.h>

#include "players.h"
