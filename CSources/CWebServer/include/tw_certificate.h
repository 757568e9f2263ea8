// Makes keys and certificates. Each function returns PEM text for the caller to free, or NULL.
#pragma once

#include <time.h>

char *tw_certificate_make_key(void);

// A self-signed authority that never expires. `constraints` is in OpenSSL's configuration syntax, as in
// "permitted;DNS:local,permitted;IP:10.0.0.0/255.0.0.0".
char *tw_certificate_make_authority(const char *key, const char *title, const char *constraints);

// A server's certificate for `names`, as in "DNS:desk.local,IP:10.0.0.2".
char *tw_certificate_issue(const char *key, const char *names, time_t from, time_t until, const char *authority,
                        const char *authority_key);

// Reads the first certificate of a chain. Returns its names, not as PEM but as in "DNS:desk.local, IP Address:10.0.0.2".
char *tw_certificate_read(const char *chain, time_t *from, time_t *until);
