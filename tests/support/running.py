"""The real command in another process, and a plain client for its socket."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

from displays import PATIENCE, wait_for

COMMAND = [sys.executable, "-m", "greenroom"]
PAIR = """
[cast.lisa]
[cast.dave]
[relationships.dave.lisa]
responses = [{ sees = "sadness", feels = "sadness", weight = 0.5 }]
"""


def feel(character="lisa", emotion="sad", **more):
    return {"type": "emotion", "character": character, "emotion": emotion, "seconds": 1000, **more}


def lines(*messages):
    return b"".join(json.dumps(message).encode() + b"\n" for message in messages)


def _environment(**more):
    return {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "GREENROOM_TOKEN")} | more


def greenroom(*arguments, stdin="", cwd=None, **environment):
    command, environment = [*COMMAND, *map(str, arguments)], _environment(**environment)
    done = subprocess.run(
        command, input=stdin, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=5 * PATIENCE
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Wire:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._replies = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._replies.close()
        self.socket.close()

    def send(self, *messages):
        self.socket.sendall(lines(*messages))

    def read(self, kind=None):
        """The next message, or the next of one type. None at the end of the stream."""
        for reply in map(json.loads, self._replies):
            if kind in (None, reply["type"]):
                return reply
        return None

    def state(self):
        self.send({"type": "state"})
        return self.read("state")


@dataclass
class Running:
    port: int
    process: subprocess.Popen | None = None

    def connect(self):
        return Wire(self.port)

    def state(self):
        with self.connect() as wire:
            return wire.state()

    def felt(self, character, emotion):
        return self.state()["characters"][character]["felt"].get(emotion, 0)

    def wait_until_felt(self, character, emotion, least=0.5):
        wait_for(lambda: self.felt(character, emotion) >= least, f"{character} to feel {emotion}")


@contextmanager
def stage_process(log, *arguments, **environment):
    command = [*COMMAND, "stage", "--port", "0", *map(str, arguments)]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, env=_environment(**environment), stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        try:
            ready = re.fullmatch(rb"listening on tcp://127\.0\.0\.1:(\d+)\r?\n", process.stdout.readline())
            assert ready, log.read_text()
            yield Running(int(ready[1]), process)
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text(), log.read_text()
