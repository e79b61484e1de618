"""One program with a body. It walks on, and speaks each time that the one before it has finished.

python examples/chatting_program.py NAME AFTER [--opens] [--port N]
"""

import argparse
import json
import socket

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("name")
parser.add_argument("after", help="whom it answers")
parser.add_argument("--opens", action="store_true", help="say the first line")
parser.add_argument("--port", type=int, default=7340)
options = parser.parse_args()


def answer(line):
    """Your program goes here. `line` has `character`, `text` and the `emotion` that was read from it."""
    if line["emotion"] in ("sadness", "fear"):
        return f"Don't worry, {line['character']}, we all love you!"
    return "I feel so sad and lonely today."


with socket.create_connection(("127.0.0.1", options.port)) as stage:

    def send(**message):
        stage.sendall(json.dumps(message).encode() + b"\n")

    send(type="subscribe", rate=0.01)
    send(type="join", character=options.name)
    if options.opens:
        send(type="say", character=options.name, text="Hello, everyone!")
    for reply in map(json.loads, stage.makefile("rb")):
        if reply["type"] == "error":
            print(reply["message"], flush=True)  # Such as that it is on stage already, after a restart.
        elif reply["type"] == "line_ended" and reply["character"].casefold() == options.after.casefold():
            text = answer(reply)
            send(type="say", character=options.name, text=text)
            print(f"{options.name}: {text}", flush=True)
