"""Says recorded bytes to a host, and returns what it does. Recording a release and testing one share this."""

import json
import struct

import dsu
from classic import Remote
from native import OpenSSLClient
from web import Browser


def classic(host, events, packets):
    """The keys and the travel that the packets cause, and the answer to the first, which is a ping."""
    remote = Remote(host.port)
    remote.send(bytes.fromhex(packets[0]))
    pong = remote.socket.recv(64)
    remote.sync(*map(bytes.fromhex, packets[1:]))
    return {"pong": pong.hex(), "keys": [list(edge) for edge in events.edges], "travel": list(events.travel)}


def frames(user, host, events, recorded):
    """Each frame's acknowledgement, and the keys of all. Each gets a session, opened by a copy of itself."""
    answers = []
    for text in recorded:
        line, frame = Browser(user, host).pair().socket(), bytearray.fromhex(text)
        sequence, revision = struct.unpack_from("<II", frame, 12)
        request = frame[:2] + bytes(1) + frame[3:8] + struct.pack("<II", 0, sequence - 1) + frame[16:]
        grant = line.exchange(request)
        frame[8:12], frame[16:20] = grant[8:12], grant[16:20] if revision else bytes(4)
        answer = line.exchange(frame)
        # The session and the revision differ from run to run, and later hosts may say more.
        answers.append((answer[:8] + bytes(4) + answer[12:16] + bytes(4) + answer[20:26]).hex())
        frame[2] = 8
        line.exchange(frame[:12] + struct.pack("<I", sequence + 1) + frame[16:])
        line.close()
    return {"answers": answers, "keys": [list(edge) for edge in events.edges]}


def emulator(host, request):
    """The first answer's kind and payload. In a pad's data, the counter and the time are zeroed."""
    client = dsu.Emulator(host.dsu_port)
    client.socket.send(bytes.fromhex(request))
    kind, payload = client.receive()
    if kind == dsu.DATA:
        # Adding zero drops the sign of a zero.
        motion = struct.pack("<6f", *(value + 0 for value in struct.unpack_from("<6f", payload, 56)))
        payload = payload[:12] + bytes(4) + payload[16:48] + bytes(8) + motion
    return (struct.pack("<I", kind) + payload).hex()


def control(user, line):
    with user.control_socket() as connection:
        connection.sendall(line.encode() + b"\n")
        return json.loads(connection.makefile().readline())


def pairing(user, host, rights, request):
    """The answer to a native client that came with a new link for these rights."""
    secret = bytes.fromhex(user.json("pair", "--can", rights)["url"].split("#")[1])
    with OpenSSLClient(host.port, "link", secret) as client:
        return client.ask(bytes.fromhex(request)).hex()
