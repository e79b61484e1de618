"""Make Lisa sad. Start `greenroom stage`, then: python examples/send_emotion.py [PORT]"""

import json
import socket
import sys

port = int(sys.argv[1]) if len(sys.argv) > 1 else 7340
with socket.create_connection(("127.0.0.1", port)) as stage:
    event = {"type": "emotion", "character": "lisa", "emotion": "sad", "intensity": 0.9}
    stage.sendall(json.dumps(event).encode() + b"\n")
