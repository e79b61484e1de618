"""Can someone who has not seen the labels name each emotion's family from one still picture?

`make DIR` writes shuffled, numbered pages to DIR/faces and DIR/bodies (faces hidden), and the key beside them. Each
label is there twice, on different characters: as `greenroom sheet` poses it, and at a random moment of free acting.
`score DIR CONDITION ANSWERS` scores a JSON file such as {"1": "anger", "2": "love"}.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

from PIL import Image, ImageDraw

from greenroom.base.paths import CHARACTERS, built_in_names
from greenroom.content.appearance.looks import load_character
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.stage.output.sheet_frames import SheetFrames
from greenroom.view.offscreen.renderer import Renderer
from greenroom.view.offscreen.sheets import portrait

WIDTH, HEIGHT, COLUMNS, ROWS = 330, 500, 4, 2


def make(folder, seed=1):
    choices = random.Random(int(seed))
    looks = [load_character(CHARACTERS / f"{name}.toml").look for name in built_in_names(CHARACTERS)]
    sheet_frames = {look: SheetFrames(look) for look in looks}
    with Renderer((WIDTH, HEIGHT), tags=False, bubbles=False) as renderer:
        for condition in ("faces", "bodies"):
            renderer._painter._figures.hide_faces = condition == "bodies"
            key = [(label, kind) for label in Vocabulary().labels for kind in ("sheet", "free")]
            choices.shuffle(key)
            pictures = []
            for label, kind in key:
                look = choices.choice(looks)
                acts = sheet_frames[look]
                frame = acts.emotion(label) if kind == "sheet" else acts.composed(label, choices.uniform(0, 12))
                pictures.append(renderer.draw(frame, portrait(look)))
            write_pages(pictures, Path(folder) / condition)
            (Path(folder) / f"{condition}-key.json").write_text(json.dumps(key))


def write_pages(pictures, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for page, first in enumerate(range(0, len(pictures), COLUMNS * ROWS), 1):
        sheet = Image.new("RGB", (WIDTH * COLUMNS, HEIGHT * ROWS), "white")
        for cell, picture in enumerate(pictures[first : first + COLUMNS * ROWS]):
            ImageDraw.Draw(picture).text((8, 6), str(first + cell + 1), "black", font_size=26)
            sheet.paste(picture, (cell % COLUMNS * WIDTH, cell // COLUMNS * HEIGHT))
        sheet.save(folder / f"page{page}.png")


def score(folder, condition, answers):
    key = json.loads((Path(folder) / f"{condition}-key.json").read_text())
    given, family = json.loads(Path(answers).read_text()), Vocabulary().family
    commonest = Counter(family(label) for label, _ in key).most_common(1)[0][1]
    print(f"baseline, always the largest family: {commonest} of {len(key)}")
    for kind in ("sheet", "free"):
        named = [(label, given[str(number)]) for number, (label, each) in enumerate(key, 1) if each == kind]
        wrong = [f"{label} as {answer}" for label, answer in named if answer != family(label)]
        print(f"{kind}: {len(named) - len(wrong)} of {len(named)}; {', '.join(sorted(wrong))}")


if __name__ == "__main__":
    {"make": make, "score": score}[sys.argv[1]](*sys.argv[2:])
