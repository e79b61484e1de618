"""Seeded conversations, and the pictures that the film camera takes of them."""

import json
import random

from film_rules import STEP, Picture
from greenroom.stage.output.video_plan import VideoPlan
from greenroom.stage.sources import open_source
from places import FIXTURES

WIDE, SQUARE, UPRIGHT = (1280, 720), (720, 720), (720, 1280)
SENTENCE = "We could take the early train and walk."


def say(character, to, at, seconds, emotion="neutral", intensity=0.5):
    sentences = [SENTENCE] * max(round(seconds / 2.8), 1)
    line = {"type": "say", "character": character, "text": " ".join(sentences), "at": round(at, 1), "seconds": seconds}
    return line | {"emotion": emotion, "intensity": intensity} | ({"to": to} if to else {})


def conversation(names, seed, start, end):
    """Pairs talk for a few lines each, of all lengths, and now and then with feeling."""
    chance, lines, at = random.Random(seed), [], start
    pair = chance.sample(names, 2)
    while at < end:
        seconds = chance.choice([1.2, 2.2, 2.6, 3.2, 4.0, 8.0])
        feeling = chance.choice([("neutral", 0.5)] * 5 + [("joy", 0.5), ("anger", 0.85), ("sadness", 0.8)])
        lines.append(say(*pair, at, seconds, *feeling))
        at += seconds + chance.choice([0.2, 0.4, 0.8])
        others = [name for name in names if name != pair[1]]
        pair = [pair[1], pair[0] if chance.random() < 0.7 else chance.choice(others)]
    return lines


def source_of(folder, scene, events=()):
    events = sorted(events, key=lambda event: event["at"])
    (folder / "script.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    (folder / "scene.toml").write_text('camera = "film"\nscript = "script.jsonl"\n' + scene)
    return open_source(str(folder / "scene.toml"))


def filmed(source, size, start=0.0, seconds=None):
    plan = VideoPlan(source, start, seconds, 1 / STEP, None, size, "film")
    run, pictures = source.start(), []
    for number in range(plan.frame_count):
        run.step(STEP if number else start)
        pictures.append(Picture(run.frame_without_springs(), plan.film.camera(run.time), size))
    return pictures


def cast(*names, **more):
    return "".join(f"[cast.{name}]\n{more.get(name, '')}\n" for name in names)


def talk(names, seed, settings="", seconds=20, **more):
    return f'staging = "natural"\nseed = {seed}\n{settings}\n' + cast(*names, **more), conversation(
        names, seed, 1, seconds
    )


def comings_and_goings(seed):
    scene, first = talk(["ann", "bob", "cy"], seed, 'set = "drawing_room"', 12)
    events = [
        {"at": 9, "type": "join", "character": "di"},
        {"at": 22, "type": "leave", "character": "cy"},
        {"at": 31, "type": "set", "set": "cafe"},
    ]
    start = max(first[-1]["at"] + first[-1]["seconds"] + 0.5, 17)
    return scene, first + events + conversation(["ann", "bob", "di"], seed, start, 38)


def monologue(seed):
    return f'seed = {seed}\nset = "classroom"\n' + cast("ann"), [say("ann", None, 1, 20)]


def with_the_unseen(seed):
    return talk(["ann", "you"], seed, 'set = "office"', 14, you="unseen = true")


FACING = {"ann": "position = [-0.7, 0]\nfacing = 70", "bob": "position = [0.7, 0]\nfacing = -70"}
# Each gives a scene and its script from a seed.
PERFORMANCES = {
    "two": lambda seed: talk(["ann", "bob"], seed, 'set = "park"', **FACING),
    "family": lambda seed: talk(
        ["ann", "bob", "cy", "di"], seed, 'set = "kitchen"', ann='look.age = "child"', bob="look.height = 1.95"
    ),
    "table": lambda seed: talk([f"guest{n}" for n in range(12)], seed, 'set = "restaurant"\ntable = true', 16),
    "comings_and_goings": comings_and_goings,
    "avatar": lambda seed: talk(
        ["ann", "bob", "cy"], seed, "", 16, ann=f"avatar = '{FIXTURES / 'avatar' / 'boxes.glb'}'"
    ),
    "monologue": monologue,
    "unseen": with_the_unseen,
}
