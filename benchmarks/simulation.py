"""How fast five characters simulate, beside a plain Python loop of the mind's equation in the same run."""

import time
from pathlib import Path

from greenroom import Stage
from greenroom.content.psychology.vocabulary import Vocabulary

SECONDS = 120
TABLEAU = Path(__file__).parents[1] / "tests/references/tableau/school_gate.toml"


def best_of(work, repeats=5):
    timings = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        timings.append(time.process_time() - started)
    return min(timings)


def plain_loop():
    """Only base + own + response, per character and label: no attention, clips, gaze or steps."""
    labels = Vocabulary().labels
    cast = [{"response": dict.fromkeys(labels, 0.0), "shown": ("joy", 0.5)} for _ in range(5)]
    weights = {(label, label): 0.5 for label in labels}
    for _ in range(SECONDS * 10):
        for character, focus in zip(cast, cast[1:] + cast[:1], strict=True):
            seen, intensity = focus["shown"]
            felt = {}
            for label, response in character["response"].items():
                response += 0.095 * (weights.get((seen, label), 0.0) * intensity - response)
                character["response"][label] = response
                felt[label] = min(max(0.1 + response, 0.0), 1.0)
            character["shown"] = max(felt.items(), key=lambda item: item[1])


if __name__ == "__main__":
    for title, scene, target in (("a tableau", TABLEAU, 1000), ("natural staging", "school_gate", 500)):
        speed = SECONDS / best_of(lambda scene=scene: Stage.load(scene).step(SECONDS))
        print(f"school_gate in {title}: {speed:.0f} x real time (target {target})")
    print(f"plain loop, mind only (baseline): {SECONDS / best_of(plain_loop):.0f} x real time")
