// The files of Sources/Pages, built into the program.
#pragma once

#include <stddef.h>

// NULL if there is no such file.
const unsigned char *tw_asset_named(const char *name, size_t *length);
