"""Ways to run the `greenroom` command, and a plain client for its socket."""

import io
import json
import logging
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from greenroom.cli import main
from waiting import PATIENCE, wait_for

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
    kept = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "GREENROOM_TOKEN")}
    # Some tests limit the size of a command's files, and Python would then cache bytecode that is cut short.
    return kept | {"PYTHONDONTWRITEBYTECODE": "1"} | more


def greenroom(*arguments, stdin="", cwd=None, **environment):
    """Runs the command in another process, which takes a second or more to start."""
    command, environment = [*COMMAND, *map(str, arguments)], _environment(**environment)
    done = subprocess.run(
        command, input=stdin, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=5 * PATIENCE
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


@contextmanager
def web_server(command, log):
    """Runs `serve` or `study`, and gives the two addresses that it prints, and its process."""
    with (
        log.open("w") as errors,
        subprocess.Popen(command, env=_environment(), stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            addresses = re.findall(r"https?://\S+", process.stdout.readline() + process.stdout.readline())
            assert len(addresses) == 2, log.read_text()
            yield addresses, process
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text(), log.read_text()


def invoke(*arguments, stdin="", cwd="."):
    """Runs the command in this process, for tests of what it prints and writes. The result is like `greenroom`'s."""
    argv, status = ["greenroom", *map(str, arguments)], 0
    given, output, errors = (io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (stdin.encode(), b"", b""))
    log = logging.getLogger("greenroom")
    with ExitStack() as stack:
        stack.enter_context(chdir(cwd))
        stack.enter_context(patch.dict(os.environ, _environment(), clear=True))
        stack.enter_context(patch.multiple(sys, argv=argv, stdin=given, stdout=output, stderr=errors))
        # A command sets up logging and signals for the whole process.
        stack.enter_context(patch.multiple(log, handlers=[], propagate=True))
        stack.callback(log.setLevel, log.level)
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.getsignal(number))
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
    done = subprocess.CompletedProcess(argv, status, _written(output), _written(errors))
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _written(stream):
    stream.flush()
    return stream.buffer.getvalue().decode().replace(os.linesep, "\n")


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
