"""Give Lisa a line, and print how the others respond until she has said it.

Start `greenroom stage`, then: python examples/follow_responses.py [PORT]
"""

import json
import socket
import sys

LINE = {"type": "say", "character": "lisa", "text": "Nobody came to my party.", "emotion": "sad", "seconds": 3}

port = int(sys.argv[1]) if len(sys.argv) > 1 else 7340
with socket.create_connection(("127.0.0.1", port)) as stage:
    for message in ({"type": "subscribe", "rate": 1}, LINE):
        stage.sendall(json.dumps(message).encode() + b"\n")
    for reply in map(json.loads, stage.makefile("rb")):
        if reply["type"] == "error":
            sys.exit(reply["message"])
        elif reply["type"] == "emotion_changed":
            print(f"{reply['time']:.1f} s: {reply['character']} shows {reply['emotion']}")
        elif reply["type"] == "line_ended" and reply["text"] == LINE["text"]:
            break
