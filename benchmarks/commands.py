"""How soon commands start, and a burst of socket events with the window open, each beside a baseline."""

import json
import os
import socket
import statistics
import subprocess
import sys
import time
from itertools import pairwise

from window import private_display

STARTS, EVENTS = 9, 20_000
GREENROOM = [sys.executable, "-m", "greenroom"]


def stage():
    """In the child process: the real command, printing the time of each frame that its window draws."""
    from greenroom.cli import main
    from greenroom.view.painter import Painter

    paint = Painter.paint

    def timed(*arguments, **options):
        paint(*arguments, **options)
        print(time.monotonic(), flush=True)

    Painter.paint = timed
    sys.argv = ["greenroom", "stage", "school_gate", "--port", "0"]
    main()


def seconds_for(command):
    timings = []
    for _ in range(STARTS):
        began = time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        timings.append(time.monotonic() - began)
    return statistics.median(timings)


def burst(port, emotion):
    """From the first byte sent until the stage feels the last event."""
    event = {"type": "emotion", "character": "lisa", "emotion": "sad", "intensity": 0.5}
    events = [event] * (EVENTS - 1) + [event | {"emotion": emotion, "intensity": 1}]
    data = "".join(json.dumps(each) + "\n" for each in events).encode()
    with socket.create_connection(("127.0.0.1", port)) as wire, wire.makefile("rb") as replies:
        began = time.monotonic()
        wire.sendall(data + b'{"type": "subscribe", "rate": 60}\n')
        while json.loads(replies.readline()).get("characters", {}).get("lisa", {}).get("felt", {}).get(emotion) != 1:
            pass
        return began, time.monotonic()


def longest_gap(frames, began, ended):
    return max(later - earlier for earlier, later in pairwise(frames) if later > began and earlier < ended)


def main():
    print(f"Python doing nothing (baseline): {seconds_for([sys.executable, '-c', '']):.2f} s")
    print(f"greenroom --help: {seconds_for([*GREENROOM, '--help']):.2f} s (target under 0.4)")
    command, spans = [sys.executable, __file__, "stage"], []
    with private_display() as display:
        environment = os.environ | {"DISPLAY": display}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            try:
                port = int(next(line for line in child.stdout if line.startswith(b"listening")).rpartition(b":")[2])
                time.sleep(6)
                quiet = time.monotonic() - 2, time.monotonic()
                for emotion in ("pride", "disgust", "hope", "love", "shame", "surprise", "relief"):
                    spans.append(burst(port, emotion))
                    time.sleep(1)
                sending = seconds_for([*GREENROOM, "send", "lisa", "sad", "--port", str(port)])
            finally:
                child.terminate()
            frames = [float(line) for line in child.stdout if line[:1].isdigit()]
    print(f"greenroom send, with the window open: {sending:.2f} s (target under 0.4)")
    print(f"Longest wait between frames, with no events (baseline): {longest_gap(frames, *quiet):.2f} s")
    for began, ended in spans:
        gap = longest_gap(frames, began, ended)
        print(f"{EVENTS:,} events applied in {ended - began:.2f} s (target under 2); longest wait {gap:.2f} s")


if __name__ == "__main__":
    stage() if sys.argv[1:] else main()
