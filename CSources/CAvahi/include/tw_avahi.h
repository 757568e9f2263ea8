// Avahi's client library, loaded on first use. Linking it would add ten shared libraries to the start of every
// command, a relay pulse included.
#pragma once

#include <avahi-client/lookup.h>
#include <avahi-client/publish.h>
#include <avahi-common/alternative.h>
#include <avahi-common/error.h>
#include <avahi-common/malloc.h>
#include <avahi-common/simple-watch.h>

#define TW_AVAHI_FUNCTIONS(each)         \
    each(address_parse)                  \
    each(alternative_service_name)       \
    each(client_errno)                   \
    each(client_free)                    \
    each(client_get_host_name_fqdn)      \
    each(client_get_state)               \
    each(client_new)                     \
    each(entry_group_add_address)        \
    each(entry_group_add_service_strlst) \
    each(entry_group_commit)             \
    each(entry_group_free)               \
    each(entry_group_new)                \
    each(free)                           \
    each(service_browser_new)            \
    each(service_resolver_free)          \
    each(service_resolver_new)           \
    each(simple_poll_free)               \
    each(simple_poll_get)                \
    each(simple_poll_iterate)            \
    each(simple_poll_new)                \
    each(simple_poll_set_func)           \
    each(strerror)                       \
    each(string_list_add)                \
    each(string_list_free)               \
    each(string_list_get_size)           \
    each(string_list_get_text)

// Each member is the function of that name with the prefix avahi_.
typedef struct {
#define TW_AVAHI_MEMBER(name) typeof(avahi_##name) *(name);
    TW_AVAHI_FUNCTIONS(TW_AVAHI_MEMBER)
#undef TW_AVAHI_MEMBER
} tw_avahi;

// False if the library is not installed. It stays loaded for good.
_Bool tw_avahi_load(tw_avahi *functions);
