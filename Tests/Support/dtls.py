"""A native client's connection on the system's OpenSSL, for tests that need dozens of them in one process."""

import ctypes
import hashlib
import select
import socket
import struct
import time
from ctypes import c_char_p, c_int, c_long, c_uint, c_uint64, c_void_p

from lossy import loopback_socket
from programs import wait_for

OP_NO_QUERY_MTU, CTRL_SET_MTU, RECEIVED_SHUTDOWN = 1 << 12, 17, 2
PskCallback = ctypes.CFUNCTYPE(c_uint, c_void_p, c_char_p, c_void_p, c_uint, c_void_p, c_uint)

libssl = ctypes.CDLL("libssl.so.3")
for name, result, *arguments in [
    ("DTLS_client_method", c_void_p),
    ("SSL_CTX_new", c_void_p, c_void_p),
    ("SSL_new", c_void_p, c_void_p),
    ("SSL_set_options", c_uint64, c_void_p, c_uint64),
    ("SSL_ctrl", c_long, c_void_p, c_int, c_long, c_void_p),
    ("BIO_s_mem", c_void_p),
    ("BIO_new", c_void_p, c_void_p),
    ("BIO_new_socket", c_void_p, c_int, c_int),
    ("BIO_write", c_int, c_void_p, c_char_p, c_int),
    ("SSL_set_bio", None, c_void_p, c_void_p, c_void_p),
    ("SSL_set_cipher_list", c_int, c_void_p, c_char_p),
    ("SSL_set_psk_client_callback", None, c_void_p, PskCallback),
    ("SSL_set_connect_state", None, c_void_p),
    ("SSL_do_handshake", c_int, c_void_p),
    ("SSL_read", c_int, c_void_p, c_char_p, c_int),
    ("SSL_write", c_int, c_void_p, c_char_p, c_int),
    ("SSL_get_shutdown", c_int, c_void_p),
    ("SSL_free", None, c_void_p),
]:
    getattr(libssl, name).restype, getattr(libssl, name).argtypes = result, arguments
CONTEXT = libssl.SSL_CTX_new(libssl.DTLS_client_method())


class Connection:
    """Sends nothing until it is told to. `kind` is "link" or "key"."""

    def __init__(self, port, secret, kind="key", source="127.0.0.1"):
        identity = f"{kind}:{hashlib.sha256(secret).hexdigest()[:32]}\0".encode()

        def give_key(_ssl, _hint, identity_out, _identity_room, key_out, _key_room):
            ctypes.memmove(identity_out, identity, len(identity))
            ctypes.memmove(key_out, secret, len(secret))
            return len(secret)

        self._attach(CONTEXT, port, source)
        self._give_key = PskCallback(give_key)
        libssl.SSL_set_cipher_list(self._ssl, b"ECDHE-PSK-CHACHA20-POLY1305")
        libssl.SSL_set_psk_client_callback(self._ssl, self._give_key)
        libssl.SSL_set_connect_state(self._ssl)

    def _attach(self, context, port, source):
        self.socket = loopback_socket(source)
        self.socket.connect(("127.0.0.1", port))
        self.socket.setblocking(False)
        self._ssl = libssl.SSL_new(context)
        libssl.SSL_set_options(self._ssl, OP_NO_QUERY_MTU)
        libssl.SSL_ctrl(self._ssl, CTRL_SET_MTU, 1200, None)
        # Reading the socket itself, OpenSSL would take two steps whenever the host answers quickly.
        self._inbox = libssl.BIO_new(libssl.BIO_s_mem())
        libssl.SSL_set_bio(self._ssl, self._inbox, libssl.BIO_new_socket(self.socket.fileno(), 0))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def step(self):
        """Reads what has come, and sends the next flight. True once the handshake is over."""
        while self._fetch():
            pass
        return libssl.SSL_do_handshake(self._ssl) == 1

    def _fetch(self):
        try:
            datagram = self.socket.recv(2048)
        except OSError:
            return False
        libssl.BIO_write(self._inbox, datagram, len(datagram))
        return True

    def has_mail(self, within=0):
        waiting = select.poll()
        waiting.register(self.socket, select.POLLIN)
        return bool(waiting.poll(max(within, 0) * 1000))

    def peek(self):
        return self.socket.recv(2048, socket.MSG_PEEK)

    def shake_hands(self, within):
        deadline = time.monotonic() + within
        while not self.step():
            if time.monotonic() > deadline:
                return False
            self.has_mail(0.05)
        return True

    def send(self, message):
        libssl.SSL_write(self._ssl, message, len(message))

    def receive(self, within=0):
        """The next message, or None."""
        message, deadline = ctypes.create_string_buffer(2048), time.monotonic() + within
        while (size := libssl.SSL_read(self._ssl, message, len(message))) <= 0:
            if not self.has_mail(deadline - time.monotonic()):
                return None
            self._fetch()
        return message.raw[:size]

    def exchange(self, message):
        """Repeats the message until something answers."""
        return wait_for(lambda: self.send(message) or self.receive(0.5), "an answer")

    def was_closed(self):
        """Whether the host's close_notify has come."""
        while self.receive():
            pass
        return bool(libssl.SSL_get_shutdown(self._ssl) & RECEIVED_SHUTDOWN)

    def close(self):
        libssl.SSL_free(self._ssl)
        self._ssl = None
        self.socket.close()


def connect(port, secret, kind="key", source="127.0.0.1"):
    """Starts afresh whenever a handshake takes too long, as clients do."""

    def attempt():
        connection = Connection(port, secret, kind, source)
        return connection if connection.shake_hands(within=0.4) else connection.close()

    return wait_for(attempt, "a handshake")


def secret_of(link):
    return bytes.fromhex(link.split("#")[1])


def enrol(connection, key, name="native"):
    """Pairs over a connection that has proved a link."""
    answer = connection.exchange(bytes([1, 3]) + key + struct.pack("<H", len(name)) + name.encode())
    assert answer[:3] == bytes([1, 4, 0]), answer
    return connection


def pair(port, link, key, name="native"):
    with connect(port, secret_of(link), "link") as connection:
        enrol(connection, key, name)
    return key
