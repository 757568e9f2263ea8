"""A page's end of a data channel, without a browser. It shares no code with the host."""

import functools
import hashlib
import hmac
import os
import socket
import ssl
import struct
import subprocess
import tempfile
from ctypes import c_char_p, c_int, c_void_p
from pathlib import Path

from dtls import Connection, libssl
from programs import PATIENCE, wait_for

COOKIE = 0x2112A442
USERNAME, INTEGRITY, USE_CANDIDATE = 0x06, 0x08, 0x25
DATA, INIT, INIT_ACK, SACK, ABORT, COOKIE_ECHO, COOKIE_ACK = 0, 1, 2, 3, 6, 10, 11
PEM = 1

for name, result, *arguments in [
    ("DTLS_server_method", c_void_p),
    ("SSL_CTX_use_certificate_file", c_int, c_void_p, c_char_p, c_int),
    ("SSL_CTX_use_PrivateKey_file", c_int, c_void_p, c_char_p, c_int),
    ("SSL_set_accept_state", None, c_void_p),
]:
    getattr(libssl, name).restype, getattr(libssl, name).argtypes = result, arguments


@functools.cache
def identity():
    """An OpenSSL context with a new certificate, and that certificate's fingerprint."""
    context = libssl.SSL_CTX_new(libssl.DTLS_server_method())
    with tempfile.TemporaryDirectory() as folder:
        key, certificate = Path(folder, "key"), Path(folder, "certificate")
        command = ["openssl", "req", "-x509", "-noenc", "-subj", "/CN=page"]
        command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
        subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
        assert libssl.SSL_CTX_use_certificate_file(context, bytes(certificate), PEM) == 1
        assert libssl.SSL_CTX_use_PrivateKey_file(context, bytes(key), PEM) == 1
        return context, hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.read_text())).digest().hex(":")


def padded(data):
    return data + bytes(-len(data) % 4)


def binding_request(ufrag, password):
    name = f"{ufrag}:page".encode()
    body = struct.pack(">HH", USERNAME, len(name)) + padded(name) + struct.pack(">HH", USE_CANDIDATE, 0)
    signed = struct.pack(">HHI", 1, len(body) + 24, COOKIE) + os.urandom(12) + body
    return signed + struct.pack(">HH", INTEGRITY, 20) + hmac.digest(password.encode(), signed, "sha1")


def crc32c(data):
    rest = 0xFFFFFFFF
    for byte in data:
        rest ^= byte
        for _ in range(8):
            rest = rest >> 1 ^ 0x82F63B78 * (rest & 1)
    return rest ^ 0xFFFFFFFF


class Channel(Connection):
    """Asks for a channel as a paired `web.Browser`, and sends no datagram until it is told to."""

    def __init__(self, browser, fingerprint=None):
        context, own = identity()
        response = browser.request("POST", "/channel", {"fingerprint": fingerprint or own})
        assert response.status == 200, response.body
        self.answer = response.json
        self._attach(context, self.answer["port"], "127.0.0.1")
        libssl.SSL_set_accept_state(self._ssl)
        self.responses = []
        self.tag = self.number = 0

    def _fetch(self):
        """Sets STUN aside."""
        while self.has_mail() and self.peek()[0] == 1:
            self.responses.append(self.socket.recv(2048))
        return super()._fetch()

    def check(self, **wrong):
        credentials = {name: self.answer[name] for name in ("ufrag", "password")} | wrong
        self.socket.send(binding_request(**credentials))

    def open(self):
        self.check()
        assert self.shake_hands(PATIENCE)
        (self.tag,) = struct.unpack_from(">I", self.chunk(INIT))
        self.send_chunk(INIT_ACK, struct.pack(">IIHHIHH4s", 7, 1 << 20, 1, 1, 1, 7, 8, b"oats"))
        assert self.chunk(COOKIE_ECHO) == b"oats"
        self.send_chunk(COOKIE_ACK)
        return self

    def move_to(self, source):
        """Sends from another loopback address from now on."""
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as moved:
            moved.bind((source, 0))
            moved.connect(self.socket.getpeername())
            os.dup2(moved.fileno(), self.socket.fileno(), inheritable=False)

    def send_chunk(self, kind, value=b"", flags=0):
        head = struct.pack(">HHI", 5000, 5000, self.tag)
        chunk = padded(struct.pack(">BBH", kind, flags, 4 + len(value)) + value)
        self.send(head + struct.pack("<I", crc32c(head + bytes(4) + chunk)) + chunk)

    def send_frame(self, frame):
        self.number += 1
        self.send_chunk(DATA, struct.pack(">I4xI", self.number, 53) + frame, flags=7)

    def chunk(self, kind):
        """The value of the next chunk of that kind."""

        def find():
            rest = (self.receive(1) or b"")[12:]
            while rest:
                (length,) = struct.unpack_from(">H", rest, 2)
                if rest[0] == kind:
                    return rest[4:length]
                rest = rest[len(padded(rest[:length])) :]
            return None

        return wait_for(find, f"a chunk of type {kind}")

    def exchange(self, frame):
        self.send_frame(frame)
        return self.chunk(DATA)[12:]
