// The files of Sources/Pages, built into the program.
#pragma once

#include <stddef.h>
#include <stdint.h>

// NULL if there is no such file.
const unsigned char *tw_asset_named(const char *name, size_t *length);
// Changes with the content of any file.
uint64_t tw_assets_checksum(void);
