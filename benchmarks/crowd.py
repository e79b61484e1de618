"""How fast crowds simulate: one iteration beside Mesa, the whole stage as the crowd grows, and a dense knot.

The stage uses every core, so it is timed by the clock as well as by CPU time. Each size runs in a process of its own,
so that its peak memory is its own.
"""

import math
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from simulation import best_of

from greenroom import Stage
from greenroom.simulation.crowd import feeling
from greenroom.stage.performance import Performance

DENSITY = 0.25  # people a square metre, as in the reference experiment
CYCLE = 3  # seconds, in which neighbours are listed, and emotion spreads, a whole number of times
SCENE = """
[crowd]
count = {count}
area = [{side}, {side}]
emotions = {{ joy = [0, 1], anger = [0, 1], confusion = [0, 1], sadness = [0, 1] }}
mask = {{ intensity = [0.1, 0.5] }}
"""


def side_for(count):
    return math.sqrt(count / DENSITY)


def load(opener, count, side):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "crowd.toml"
        path.write_text(SCENE.format(count=count, side=side))
        return opener.load(path)


def iteration(count):
    """Neighbours, channels, bins, levels and masks, once walking has undone the even spacing of the start."""
    performance = load(Performance, count, side_for(count))
    performance.step(8)
    model, state, nobody = performance.simulation.model, performance.simulation.crowd, feeling.CastInCrowd.none()

    def once():
        feeling.iterate(state, model.crowd, nobody, feeling.sense(state, model.crowd, nobody), 1)
        feeling.display(state, model.crowd, model.temperament.mask_weights)

    return best_of(once, 15)


def second_on_stage(count, side, settle=3, repeats=3):
    """Seconds by the clock and of CPU for one of stage time, with walking and footsteps, and the peak megabytes."""
    stage, timings = load(Stage, count, side), []
    stage.step(settle)
    for _ in range(repeats):
        clock, cpu = time.perf_counter(), time.process_time()
        stage.step(CYCLE)
        timings.append(((time.perf_counter() - clock) / CYCLE, (time.process_time() - cpu) / CYCLE))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return *min(timings), peak


def apart(*arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(second_on_stage, *arguments).result()


def report(title, clock, cpu, megabytes):
    times = f"{1000 * clock:6.1f} ms ({1000 * cpu:6.1f} of CPU), {1 / clock:6.2f} x real time"
    print(f"  {title:>30}: {times}, {megabytes:.0f} MB")
    return cpu


def main():
    print("The whole stage, for each second of its time (target: a million at 1 x real time, in under 2,000 MB)")
    cpu = {count: report(f"{count:,}", *apart(count, side_for(count))) for count in (1000, 10_000, 100_000, 1_000_000)}
    report("100,000 at one a square metre", *apart(100_000, math.sqrt(100_000), 2, 2))
    print(f"  100,000 cost {cpu[100_000] / cpu[10_000]:.1f} times the CPU of 10,000 (target: at most 13)")

    print("A knot, with everyone inside 2 by 2 m")
    small, large = (report(f"{count:,}", *apart(count, 2, 1, 2)) for count in (2000, 20_000))
    print(f"  20,000 cost {large / small:.1f} times the CPU of 2,000 (quadratic: 100)")

    from crowd_mesa import Commute

    print("One iteration at 10,000 (target: 8 times faster than Mesa)")
    ours = iteration(10_000)
    print(f"  Greenroom:                   {1000 * ours:6.1f} ms")
    for name, grid in (("Mesa, its continuous space:", False), ("Mesa, with a grid of cells:", True)):
        theirs = best_of(Commute(10_000, side_for(10_000), grid).step, 5 if grid else 1)
        print(f"  {name:28} {1000 * theirs:6.1f} ms, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main()
