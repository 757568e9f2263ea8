// A macro cannot hold #embed. So files.h is read twice, and its macro closes one file's bytes and opens
// the next one's. That leaves a first entry without a name.
#include "tw_assets.h"

#include <string.h>

static const struct {
    const char *name;
    const unsigned char *bytes;
} FILES[] = {{NULL, (const unsigned char[]){0
#define FILE_NAMED(name) }}, {name, (const unsigned char[]){
#include "files.h"
#undef FILE_NAMED
}}};

static const size_t LENGTHS[] = {sizeof(const unsigned char[]){0
#define FILE_NAMED(name) }, sizeof(const unsigned char[]){
#include "files.h"
#undef FILE_NAMED
}};

const unsigned char *tw_asset_named(const char *name, size_t *length) {
    for (size_t i = 1; i < sizeof FILES / sizeof *FILES; i++) {
        // A file also goes by its bare name, which is what pages of version 0.1.0 ask for.
        if (strcmp(FILES[i].name, name) != 0 && strcmp(strchr(FILES[i].name, '/') + 1, name) != 0) continue;
        *length = LENGTHS[i];
        return FILES[i].bytes;
    }
    return NULL;
}

// FNV-1a. It tells releases apart, and guards against nobody.
uint64_t tw_assets_checksum(void) {
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t i = 1; i < sizeof FILES / sizeof *FILES; i++) {
        for (size_t at = 0; at < LENGTHS[i]; at++) sum = (sum ^ FILES[i].bytes[at]) * 0x100000001b3;
    }
    return sum;
}
