#pragma once

#include <openssl/pem.h>

// Each returns NULL if the text holds no such thing. An encrypted key counts as none.
EVP_PKEY *pem_read_key(const char *text);
X509 *pem_read_certificate(const char *text);
