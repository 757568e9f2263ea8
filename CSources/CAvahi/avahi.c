#include "tw_avahi.h"

#include <dlfcn.h>

bool tw_avahi_load(tw_avahi *functions) {
    // dlsym also searches what this library depends on, which is where libavahi-common's functions are.
    void *library = dlopen("libavahi-client.so.3", RTLD_NOW | RTLD_LOCAL);
    if (!library) return false;

    bool is_complete = true;
#define FIND(name)                                    \
    functions->name = dlsym(library, "avahi_" #name); \
    is_complete = is_complete && functions->name;
    TW_AVAHI_FUNCTIONS(FIND)
    return is_complete;
}
