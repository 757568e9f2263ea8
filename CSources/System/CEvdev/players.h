// How many can play at once. The engine and the sessions both take it from here.
#pragma once

#define TW_PLAYERS 16
_Static_assert(TW_PLAYERS <= 16, "OutputState.changedSeats needs a bit for each player");
