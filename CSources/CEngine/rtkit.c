// Asks rtkit over the system's D-Bus. libdbus is loaded only now, so the program runs without it.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "tw_priority.h"

enum { SYSTEM_BUS = 1, PATIENCE_MS = 10000 };
static const char *const SERVICE = "org.freedesktop.RealtimeKit1";
static const char *const OBJECT = "/org/freedesktop/RealtimeKit1";

// DBusError and DBusMessageIter, with room to spare. All zeros is no error.
typedef struct {
    const char *name;
    const char *message;
    void *rest[4];
} bus_error;
typedef struct {
    void *rest[16];
} bus_iterator;

#define FUNCTIONS(X)                                                                       \
    X(void *, bus_get_private, int, bus_error *)                                           \
    X(void, connection_set_exit_on_disconnect, void *, uint32_t)                           \
    X(void *, connection_send_with_reply_and_block, void *, void *, int, bus_error *)      \
    X(void, connection_close, void *)                                                      \
    X(void, connection_unref, void *)                                                      \
    X(void *, message_new_method_call, const char *, const char *, const char *, const char *) \
    X(uint32_t, message_append_args, void *, int, ...)                                     \
    X(uint32_t, message_iter_init, void *, bus_iterator *)                                 \
    X(int, message_iter_get_arg_type, bus_iterator *)                                      \
    X(void, message_iter_recurse, bus_iterator *, bus_iterator *)                          \
    X(void, message_iter_get_basic, bus_iterator *, void *)                                \
    X(void, message_unref, void *)                                                         \
    X(void, error_free, bus_error *)

typedef struct {
#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
    FUNCTIONS(DECLARE)
    void *connection;
    bus_error error;
} system_bus;

static bool load(system_bus *bus) {
    void *library = dlopen("libdbus-1.so.3", RTLD_NOW | RTLD_LOCAL);
    if (!library) return false;
    bool is_complete = true;
#define FIND(result, name, ...)                \
    bus->name = dlsym(library, "dbus_" #name); \
    is_complete = is_complete && bus->name;
    FUNCTIONS(FIND)
    return is_complete;
}

// Calls a method of two arguments, whose types are the two letters of `types`. Returns the reply, or NULL.
static void *call(system_bus *bus, const char *interface, const char *method, const char *types, const void *first,
                  const void *second) {
    void *message = bus->message_new_method_call(SERVICE, OBJECT, interface, method);
    if (!message) return NULL;
    void *reply = bus->message_append_args(message, types[0], first, types[1], second, 0)
                      ? bus->connection_send_with_reply_and_block(bus->connection, message, PATIENCE_MS, &bus->error)
                      : NULL;
    bus->message_unref(message);
    return reply;
}

static bool read_property(system_bus *bus, const char *name, int type, void *value) {
    void *reply = call(bus, "org.freedesktop.DBus.Properties", "Get", "ss", (const void *)&SERVICE, (const void *)&name);
    if (!reply) return false;
    bus_iterator outer;
    bus_iterator inner;
    bool fits = bus->message_iter_init(reply, &outer) && bus->message_iter_get_arg_type(&outer) == 'v';
    if (fits) bus->message_iter_recurse(&outer, &inner);
    fits = fits && bus->message_iter_get_arg_type(&inner) == type;
    if (fits) bus->message_iter_get_basic(&inner, value);
    bus->message_unref(reply);
    return fits;
}

// Returns NULL, or what went wrong.
static const char *ask(system_bus *bus, bool only_looks) {
    int32_t highest = 0;
    int64_t longest = 0;
    if (!read_property(bus, "MaxRealtimePriority", 'i', &highest) || !read_property(bus, "RTTimeUSecMax", 'x', &longest)) {
        return "rtkit does not answer";
    }
    if (highest < 1 || longest < TW_PRIORITY_LEAST_RTTIME) return "rtkit is set to grant too little";
    if (only_looks) return NULL;

    // rtkit serves only a process whose hard limit is within its own.
    struct rlimit limit = {0};
    (void)getrlimit(RLIMIT_RTTIME, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, (rlim_t)longest);
    (void)setrlimit(RLIMIT_RTTIME, &limit);
    uint32_t priority = (uint32_t)MIN(highest, TW_PRIORITY);
    for (int i = 0; tw_priority_thread(i) != 0; i++) {
        uint64_t thread = (uint64_t)tw_priority_thread(i);
        void *reply = call(bus, SERVICE, "MakeThreadRealtime", "tu", &thread, &priority);
        if (!reply) return "rtkit refused";
        bus->message_unref(reply);
    }
    return NULL;
}

bool tw_rtkit_ask(bool only_looks, char *cause, size_t capacity) {
    system_bus bus = {0};
    if (!load(&bus)) {
        (void)snprintf(cause, capacity, "libdbus, the way to rtkit, is not installed");
        return false;
    }
    const char *problem = "there is no system bus to reach rtkit on";
    bus.connection = bus.bus_get_private(SYSTEM_BUS, &bus.error);
    if (bus.connection) {
        bus.connection_set_exit_on_disconnect(bus.connection, false);
        problem = ask(&bus, only_looks);
        bus.connection_close(bus.connection);
        bus.connection_unref(bus.connection);
    }
    if (problem && bus.connection && bus.error.name) {
        (void)snprintf(cause, capacity, "%s (%s)", problem, bus.error.name);
    } else if (problem) {
        (void)snprintf(cause, capacity, "%s", problem);
    }
    bus.error_free(&bus.error);
    return !problem;
}
