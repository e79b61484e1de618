"""How long a class of 12 rooms waits when its server fails, with two servers on PostgreSQL behind nginx.

The wait runs from the failure until the last pupil has had a new line acknowledged. All the parts share two cores.
"""

import asyncio
import signal
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from classroom import Visit
from postgres import postgres
from several_servers import several_servers, start_class

ROOMS, ROLES = 12, ("Dave", "Lisa", "Mayid", "Elise", "Mrs Parton")
EARLIER_LINES = 5  # from each pupil
RUNS = 3
TARGET_SECONDS = 15

_said = count()  # No line comes twice, or a server could remember how it read it.


@contextmanager
def nothing(*_):
    yield


@contextmanager
def killed(service, _):
    service.servers[0].process.kill()
    service.servers[0].process.wait()
    yield


@contextmanager
def paused(service, _):
    service.servers[0].process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        service.servers[0].process.send_signal(signal.SIGCONT)


def cut_off(service, _):
    return service.cut_off(0)


@contextmanager
def restarted(_, database):
    database.stop()
    database.start()
    yield


FAILURES = {
    "nothing fails": nothing,
    "the server is killed": killed,
    "the server is paused": paused,
    "the server alone loses the database": cut_off,
    "PostgreSQL crashes and starts again": restarted,
}


async def wait_after(failure, service, database):
    async with Visit(service.servers[0]) as holder, Visit(service.front) as front:
        lesson = await start_class(service, holder, front, ROLES, ROOMS)

        async def everyone_says(words):
            await asyncio.gather(*(pupil.say(f"{words} ({next(_said)})") for pupil in lesson.pupils))

        for number in range(EARLIER_LINES):
            await everyone_says(f"Why are you always so horrible to her? That makes {number}")
        began = time.monotonic()
        with failure(service, database):
            await everyone_says("Is anyone still there?")
            waited = time.monotonic() - began
        assert sorted(service.stored_lines(lesson.id)) == lesson.acknowledged, "a line was lost or doubled"
        return waited


def main():
    print(f"{'':38}{'median':>8}{'longest':>9}   (seconds, of {RUNS} runs; the target is {TARGET_SECONDS})")
    longest = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        postgres() as database,
        several_servers(database, Path(folder)) as service,
    ):
        for name, failure in FAILURES.items():
            waits = []
            for _ in range(RUNS):
                service.start_missing()
                waits.append(asyncio.run(wait_after(failure, service, database)))
            longest[failure] = max(waits)
            print(f"{name:38}{median(waits):8.1f}{max(waits):9.1f}", flush=True)
    return int(longest[killed] > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
