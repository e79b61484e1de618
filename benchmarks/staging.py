"""Where people stand after one emotion, over many scenes, and how a crowded stage keeps up. A tableau is the baseline.

Run: python benchmarks/staging.py
"""

import math
import random
import statistics
import tempfile
import time
from itertools import combinations
from pathlib import Path

from greenroom import Stage

SCENES, SETTLED_FROM, SECONDS = 100, 8, 20
SETS = ("studio", "schoolyard", "classroom", "living_room", "green_room", "restaurant", "street", "forest")
SORROW = {"friend": {"a": "friend"}, "stranger": {"a": "stranger"}}
ANGER = {"victim": {"a": "victim"}, "a": {"victim": "bully"}, "protector": {"victim": "protector"}}


def load(text, folder):
    (folder / "scene.toml").write_text(text)
    return Stage.load(folder / "scene.toml")


def played(staging, relationships, emotion, seed, folder):
    """The states of a scene whose order, bystanders, set and intensity are drawn at random. One emotion is sent."""
    choices = random.Random(seed)
    names = list({"a": None, **relationships}) + [f"bystander{each}" for each in range(choices.randrange(3))]
    choices.shuffle(names)
    text = f'staging = "{staging}"\nset = "{choices.choice(SETS)}"\nseed = {seed}\n'
    text += "".join(f"[cast.{name}]\n" for name in names) + "[relationships]\n"
    text += "".join(f'{who}.{to}.kind = "{kind}"\n' for who, row in relationships.items() for to, kind in row.items())
    stage, states = load(text, folder), []
    stage.send(
        {"type": "emotion", "character": "a", "emotion": emotion, "intensity": choices.uniform(0.5, 1), "seconds": 60}
    )
    for _ in range(10 * SECONDS):
        stage.step(0.1)
        states.append(stage.state()["characters"])
    return states


def apart(state, one, other):
    return math.dist(state[one]["position"], state[other]["position"])


def is_between(state):
    a, victim, protector = (complex(*state[name]["position"]) for name in ("a", "victim", "protector"))
    share = (protector - victim) / (a - victim)
    return 0 < share.real < 1 and abs(share.imag * (a - victim)) < 0.4


def spread(values):
    return f"median {statistics.median(values):.2f}, from {min(values):.2f} to {max(values):.2f}"


def spacing(staging, folder):
    sad = [played(staging, SORROW, "sadness", seed, folder) for seed in range(SCENES)]
    angry = [played(staging, ANGER, "anger", seed, folder) for seed in range(SCENES)]
    late = slice(10 * SETTLED_FROM, None)
    print(f"{staging}, {SCENES} scenes of each emotion, from {SETTLED_FROM} s on:")
    print(
        "  friend to someone sad, farthest:", spread([max(apart(s, "a", "friend") for s in run[late]) for run in sad])
    )
    print("  stranger, nearest:", spread([min(apart(s, "a", "stranger") for s in run[late]) for run in sad]))
    print(
        "  victim to someone angry, nearest:",
        spread([min(apart(s, "a", "victim") for s in run[late]) for run in angry]),
    )
    print("  scenes with the protector between:", sum(all(map(is_between, run[late])) for run in angry))
    shown = [statistics.mean(s["friend"]["shown"]["emotion"] != "neutral" for s in run) for run in sad]
    print("  share of the whole time in which the friend responds:", spread(shown))
    nearest = [min(apart(s, *pair) for s in run for pair in combinations(s, 2)) for run in sad + angry]
    print("  nearest that any two come, at any time:", spread(nearest))
    moved = [any(run[-1][name]["position"] != run[-50][name]["position"] for name in run[-1]) for run in sad + angry]
    print("  scenes in which anyone moves in the last 5 s:", sum(moved))


def crowded(count, moves_a_tick, folder):
    names, choices = [f"p{number}" for number in range(count)], random.Random(1)
    head = 'staging = "natural"\nset = "living_room"\ndefault_relationship = "friend"\n'
    stage, ticks = load(head + "".join(f"[cast.{name}]\n" for name in names), folder), []
    stage.send({"type": "emotion", "character": "p0", "emotion": "sadness", "seconds": 60})
    for _ in range(200):
        began = time.process_time()
        for _ in range(moves_a_tick):
            to = [choices.uniform(-3, 3), choices.uniform(-2, 2)]
            stage.send({"type": "move", "character": choices.choice(names), "to": to})
        stage.step(0.1)
        ticks.append(1000 * (time.process_time() - began))
    print(f"A cast of {count} in a room, {10 * moves_a_tick} moves a second, ms of CPU a tick: {spread(ticks[10:])}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in ("natural", "tableau"):
            spacing(each, Path(scratch))
        for case in ((5, 0), (5, 100), (100, 0), (100, 100)):
            crowded(*case, Path(scratch))
