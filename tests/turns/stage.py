"""Runs inside a new network namespace: starts the model, and then a host's command.

It reads the script and the command on standard input, and prints what the model was sent.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
from threading import Thread

from model import Model

_SET_INTERFACE_FLAGS, _UP = 0x8914, 1
_PATIENCE_SECONDS = 90

with socket.socket() as any_socket:
    fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
play = json.load(sys.stdin)
model = Model(play["script"])
Thread(target=model.serve_forever, daemon=True).start()
host = subprocess.run(play["command"], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False)
# A host that is a server goes on after its command has ended.
model.is_over.wait(0 if host.returncode else _PATIENCE_SECONDS)
json.dump(model.requests, sys.stdout)
sys.exit(host.returncode)
