"""Prints every session's words with no Signwire code: `python subscriber.py [BUS]`."""

import sys

import msgpack
import zmq

socket = zmq.Context().socket(zmq.SUB)
socket.connect(sys.argv[1] if len(sys.argv) > 1 else "tcp://127.0.0.1:7470")
socket.subscribe("word/")
while True:
    _topic, body = socket.recv_multipart()
    word = msgpack.unpackb(body)
    print(word["session"], word["text"], flush=True)
