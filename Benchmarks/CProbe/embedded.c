#include "probe.h"

const char *embedded_python_host(void) {
    static const char text[] = {
#embed "../Embedded/evdev_host.py"
        , 0};
    return text;
}

const char *embedded_counter(void) {
    static const char text[] = {
#embed "../Embedded/counter.c"
        , 0};
    return text;
}
