"""Can someone who has not seen the scene tell what B is to A, with no words?

`make DIR SEED` writes shuffled, numbered pages to DIR/frames (friend, rival or stranger, from one frame at a random
moment) and DIR/strips (one of six kinds, from six frames), and the keys beside them. The looks, set, sides and seed of
each scene are drawn at random. `score DIR CONDITION ANSWERS` scores a JSON file such as {"1": "friend"}.
"""

import json
import random
import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

from PIL import Image, ImageDraw

from greenroom.base.paths import CHARACTERS, built_in_names
from greenroom.stage.performance import Performance
from greenroom.view.offscreen.renderer import Renderer

SIZE = (520, 340)
KINDS = {
    "frames": ("friend", "rival", "stranger"),
    "strips": ("friend", "parent", "rival", "bully", "victim", "stranger"),
}
IN_RETURN = {"parent": "child", "bully": "victim", "victim": "bully"}
EMOTIONS = {"frames": ("sadness", "joy", "fear", "anger"), "strips": ("sadness", "joy", "anger")}
SETS = ("studio", "schoolyard", "classroom", "living_room", "green_room", "street")
REPEATS, SECONDS = 4, 14


def staged(kind, choices, folder):
    looks = choices.sample(built_in_names(CHARACTERS), 2)
    cast = [f'[cast.{name}]\ncharacter = "{look}"\n' for name, look in zip("AB", looks, strict=True)]
    choices.shuffle(cast)
    head = f'staging = "natural"\nset = "{choices.choice(SETS)}"\nseed = {choices.randrange(10**6)}\n'
    pair = f'[relationships]\nB.A.kind = "{kind}"\nA.B.kind = "{IN_RETURN.get(kind, kind)}"\n'
    (folder / "scene.toml").write_text(head + "".join(cast) + pair)
    return Performance.load(folder / "scene.toml")


def pictures_of(run, emotion, moments, renderer, choices):
    """A is given the emotion, and nothing else happens."""
    began, intensity = run.time, choices.uniform(0.6, 0.9)
    run.send({"type": "emotion", "character": "A", "emotion": emotion, "intensity": intensity, "seconds": SECONDS})
    run.expect_frames()
    for moment in moments:
        run.step(began + moment - run.time)
        yield renderer.draw(run.frame())
    run.step(began + SECONDS - run.time)


def page(pictures, numbers, columns):
    sheet = Image.new("RGB", (SIZE[0] * columns, SIZE[1] * -(-len(pictures) // columns)))
    for at, (picture, number) in enumerate(zip(pictures, numbers, strict=True)):
        ImageDraw.Draw(picture).text((8, 4), str(number), "black", font_size=26, stroke_width=2, stroke_fill="white")
        sheet.paste(picture, (at % columns * SIZE[0], at // columns * SIZE[1]))
    return sheet


def make(folder, seed=1):
    choices, folder = random.Random(int(seed)), Path(folder)
    keys = {
        "frames": list(product(KINDS["frames"], EMOTIONS["frames"])) * REPEATS,
        "strips": list(product(KINDS["strips"], ["all"])) * REPEATS,
    }
    for condition, key in keys.items():
        choices.shuffle(key)
        (folder / condition).mkdir(parents=True, exist_ok=True)
        (folder / f"{condition}.json").write_text(json.dumps(dict(enumerate(key, 1))))
    with Renderer(SIZE, bubbles=False) as renderer, tempfile.TemporaryDirectory() as scratch:
        frames = []
        for kind, emotion in keys["frames"]:
            run = staged(kind, choices, Path(scratch))
            frames += pictures_of(run, emotion, [choices.uniform(3, SECONDS)], renderer, choices)
        for first in range(0, len(frames), 6):
            page(frames[first : first + 6], range(first + 1, first + 7), 3).save(folder / f"frames/{first + 1:02}.png")
        for number, (kind, _) in enumerate(keys["strips"], 1):
            run = staged(kind, choices, Path(scratch))
            strip = [each for felt in EMOTIONS["strips"] for each in pictures_of(run, felt, (6, 12), renderer, choices)]
            page(strip, [f"{number}{letter}" for letter in "abcdef"], 3).save(folder / f"strips/{number:02}.png")


def score(folder, condition, answers):
    key, given = (json.loads(Path(each).read_text()) for each in (Path(folder, f"{condition}.json"), answers))
    wrong = Counter(f"{kind} ({felt}) as {given.get(at)}" for at, (kind, felt) in key.items() if given.get(at) != kind)
    print(f"{len(key) - wrong.total()} of {len(key)} right", *(f"{n} x {each}" for each, n in wrong.items()), sep="\n")


if __name__ == "__main__":
    {"make": make, "score": score}[sys.argv[1]](*sys.argv[2:])
