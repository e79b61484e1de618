"""How far a page's sound is from the mouth, in Chromium, and how soon a cancel silences it.

A line of beeps opens the mouth for each beep. The page notes the height of the mouth that it draws in every frame, and
a tap keeps what goes to the loudspeaker, which the browser's output timestamps put on the same clock.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from browsers import chromium
from listening import TAP, heard
from running import COMMAND, Wire
from tones import RATE, breaks, in_chunks, sounded, tone

BEEPS, PERIOD, BEEP, SILENCE = 12, 0.8, 0.2, 0.3  # Each period has a silence, and then the beep.
CHUNK = 0.04
CANCELS = 8
WATCH = """
window.mouths = [];
window.stamps = [];
const note = () => {
  const mouth = document.querySelector(".greenroom-viewer").shadowRoot.querySelector('path[fill="#5d1f2b"]');
  mouths.push([performance.now() / 1000, mouth.getBBox().height]);
  const { contextTime, performanceTime } = tap.contexts[0].getOutputTimestamp();
  stamps.push([performanceTime / 1000 - contextTime, tap.contexts[0].outputLatency]);
  requestAnimationFrame(note); // After the viewer's own request, so it sees the same frame.
};
requestAnimationFrame(note);
"""
SLOW_LOUDSPEAKER = """
window.AudioContext = class extends AudioContext {
  constructor(options) { super({ ...options, latencyHint: 0.1 }); }
};
"""


def beeps() -> np.ndarray:
    period = np.zeros(round(PERIOD * RATE))
    period[round(SILENCE * RATE) :][: round(BEEP * RATE)] = tone(BEEP)
    return np.tile(period, BEEPS)


def send(wire: Wire, samples: np.ndarray, chunked: bool) -> None:
    """Chunks go at the pace at which they are spoken. The stage finds the mouth's shapes from the sound."""
    began = time.monotonic()
    for number, event in enumerate(in_chunks(samples, round(CHUNK * RATE)) if chunked else [sounded(samples)]):
        time.sleep(max(began + number * CHUNK - time.monotonic(), 0))
        wire.send(event)
    time.sleep(max(began + len(samples) / RATE + 1 - time.monotonic(), 0))


def loud_times(page, seconds: float) -> np.ndarray:
    """On the page's clock, when each loud sample left the loudspeaker."""
    samples, first = heard(page, round(seconds * RATE))
    return (first + np.flatnonzero(np.abs(samples) > 0.1)) / RATE + np.median(page.evaluate("stamps.slice(-200)"), 0)[0]


def offsets(page) -> np.ndarray:
    """From the middle of each opening of the mouth to the middle of its beep."""
    loud = loud_times(page, BEEPS * PERIOD + 1)
    times, heights = np.array(json.loads(page.evaluate("JSON.stringify(mouths)"))).T
    found = []
    for beep in np.split(loud, np.flatnonzero(np.diff(loud) > SILENCE) + 1):
        around = beep.mean() + np.linspace(-PERIOD / 2, PERIOD / 2, 801)
        height = np.interp(around, times, heights)
        found.append(beep.mean() - around[height > (height.min() + height.max()) / 2].mean())
    return np.array(found)


def cancel_delay(page, wire: Wire) -> float:
    wire.send(sounded(tone(5)))
    time.sleep(1 + np.random.default_rng().uniform(0, 0.1))
    sent = time.time() - page.evaluate("performance.timeOrigin") / 1000
    wire.send({"type": "cancel", "character": "lisa"})
    time.sleep(0.7)
    return loud_times(page, 1.5)[-1] - sent


def measure(browser, url: str, wire: Wire, before: str) -> None:
    page = browser.new_page(viewport={"width": 640, "height": 360}, bypass_csp=True)
    page.add_init_script(TAP + before)
    page.goto(f"{url}?quality=flat&muted")
    wire.send(sounded(tone(30)))
    page.get_by_role("button", name="Turn on sound").click()
    wire.send({"type": "cancel", "character": "lisa"})
    time.sleep(1)
    page.evaluate(WATCH)
    for chunked in (False, True):
        send(wire, beeps(), chunked)
        late = 1000 * offsets(page)
        send(wire, tone(6), chunked)
        samples, _ = heard(page, 7 * RATE)
        loud = np.flatnonzero(np.abs(samples) > 0.1)
        faults = np.count_nonzero(np.diff(breaks(samples[loud[0] + 100 : loud[-1] - 100]), prepend=-100) > 10)
        print(
            f"Output latency {1000 * page.evaluate('stamps.at(-1)[1]'):.0f} ms, {'chunks' if chunked else 'whole'}: "
            f"sound after mouth by {np.median(late):+.0f} ms, from {late.min():+.0f} to {late.max():+.0f} "
            f"over {len(late)} beeps (target within 80); {faults} breaks in a tone of 6 s"
        )
    delays = 1000 * np.array([cancel_delay(page, wire) for _ in range(CANCELS)])
    print(f"From sending a cancel to silence: {np.median(delays):.0f} ms, at most {delays.max():.0f}")
    page.close()


def main() -> None:
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the run")
    with TemporaryDirectory() as folder:
        (Path(folder) / "scene.toml").write_text("[cast.lisa]\n")
        command = [*COMMAND, "stage", folder, "--headless", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as stage:
            try:
                port, url = int(stage.stdout.readline().rpartition(":")[2]), stage.stdout.readline().split()[-1]
                with chromium() as browser, Wire(port) as wire:
                    for before in ("", SLOW_LOUDSPEAKER):
                        measure(browser, url, wire, before)
            finally:
                stage.terminate()


if __name__ == "__main__":
    main()
