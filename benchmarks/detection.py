"""How well and how fast lines are read, beside the rules alone in the same run."""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from greenroom.language import networks
from greenroom.language.analysis import analyse, plain_line
from greenroom.language.emotions import KIND_OF
from greenroom.language.labelled import corpora
from greenroom.language.labelled.conversations import conversations_in
from greenroom.language.labelled.scoring import Tally
from greenroom.language.reader import NOT_READ, detect, read_line, remembered, warm_up
from greenroom.language.readings import Reading
from greenroom.language.rules import manner
from greenroom.language.rules.rule_book import deciding_cue, find_cues
from greenroom.language.words.cast import Cast

FRESH = Path(__file__).with_name("conversations")
BANDS = [(0, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 1.01)]
LOADING = """
import time, numpy
started = time.process_time()
from greenroom.language.reader import warm_up
warm_up()
print(time.process_time() - started)
"""


def by_rules(text, speaker, cast, history):
    """The baseline: the surest rule, and whoever is named, or else the speaker's last partner."""
    line = plain_line(text, cast)
    cues = [cue for cue in find_cues(line) if not cue.discount]
    cue, act = deciding_cue(cues), manner.act_of(line, cues)
    named = (name for mention in line.mentions for name in mention.names if name != speaker)
    partners = (each.to if each.speaker == speaker else each.speaker for each in reversed(history))
    to = next(named, None) or next(partners, None)
    attack = {"purpose": "attack", "about": to} if act in ("insult", "threat") else {}
    return Reading(speaker, text, replace(NOT_READ, emotion=cue.emotion if cue else "neutral", act=act), to, **attack)


def read_through(conversations, read):
    """Each labelled line with its conversation, its reading and the seconds that it took."""
    for conversation in conversations:
        history = []
        for line in conversation.lines:
            analyse.cache_clear()
            started = time.process_time()
            history = remembered(history, read(line.text, line.speaker, conversation.cast, history))
            yield conversation, line, history[-1], time.process_time() - started


def tally_of(results):
    tally = Tally()
    for conversation, line, reading, _ in results:
        tally.add(conversation, line, reading)
    return tally


def print_bands(name, verdicts):
    bands = ([right for confidence, right in verdicts if low <= confidence < high] for low, high in BANDS)
    shown = (f"from {low}: {np.mean(each):.0%} of {len(each):,}" for (low, _), each in zip(BANDS, bands, strict=True))
    print(f"  {name} right, by confidence; {'; '.join(shown)}")


def print_times(seconds):
    median, slow, slowest = np.percentile(seconds, [50, 99, 100]) * 1000
    print(f"  ms a line: median {median:.1f}, 99th percentile {slow:.1f}, most {slowest:.1f} (target 10)")


def print_conversations(folder):
    conversations = list(conversations_in(folder))
    results = list(read_through(conversations, read_line))
    ours, rules = tally_of(results), tally_of(read_through(conversations, by_rules))
    print(f"{len(conversations)} conversations (targets: addressee 90%, feeling's class 80%)\n{'reader   rules':>61}")
    for measure, count in ours.asked.items():
        print(f"  {measure:45}{ours.share(measure):6.1%}  {rules.share(measure):6.1%}  of {count:,}")
    for kind in sorted({each.kind for each in conversations}):
        part = tally_of(each for each in results if each[0].kind == kind)
        addressee, feeling = part.share("addressee"), part.share("feeling's class")
        print(f"  {kind}: addressee {addressee:.1%}, feeling's class {feeling:.1%}, of {part.asked['act']:,}")
    pairs = [(line, reading) for conversation, line, reading, _ in results if len(conversation.cast.names) > 2]
    print_bands("addressees", [(reading.to_confidence, reading.to == line.to) for line, reading in pairs])
    kinds = [(each.affect.confidence, KIND_OF[each.affect.emotion] == KIND_OF[line.emotion]) for line, each in pairs]
    print_bands("classes", kinds)
    print_times([seconds for *_, seconds in results])


def print_scores(name, rows):
    affects = [detect(row.text) for row in rows]
    ruled = [by_rules(row.text, "", Cast(), ()).affect for row in rows]
    print(f"\n{name}, {len(rows):,} rows\n  {'':8}macro-F1  kappa")
    for method, found in (("reader", affects), ("rules", ruled)):
        kinds = [KIND_OF[affect.emotion] for affect in found]
        print(f"  {method:8}{corpora.macro_f1(rows, kinds):8.3f}{corpora.kappa(rows, kinds):7.3f}")
    pairs = zip(affects, rows, strict=True)
    print_bands("classes", [(affect.confidence, KIND_OF[affect.emotion] in row.kinds) for affect, row in pairs])


def print_growth():
    print("\nms for 250 / 500 / 1,000 / 2,000 characters")
    for piece in (
        "we went to the shop and it was shut. ",
        "you are so ",
        "i ",
        "ha",
        ":",
        "\U0001f602",
        "u r a pig ",
    ):
        times = []
        for size in (250, 500, 1000, 2000):
            started = time.process_time()
            for _ in range(5):
                analyse.__wrapped__((piece * 2000)[:size], Cast())
            times.append((time.process_time() - started) / 5)
        print(f"  {piece[:16]!r:20}", " / ".join(f"{each * 1000:.1f}" for each in times))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=os.environ.get("GREENROOM_TEST_DATA"))
    parser.add_argument("--conversations", type=Path, default=FRESH, help="a folder of labelled conversations")
    arguments = parser.parse_args()
    loading = min(float(subprocess.check_output([sys.executable, "-c", LOADING])) for _ in range(3))
    size = sum(path.stat().st_size for path in networks.MODELS.iterdir())
    print(f"Loading takes {loading:.2f} s after NumPy. The networks are {size / 1e6:.1f} MB.")
    warm_up()
    print_conversations(arguments.conversations)
    if arguments.data is None:
        print("For accuracy on people's labels, name the folder that holds goemotions/ and xed/.")
    else:
        comments = corpora.single_label(corpora.goemotions(arguments.data, "dev"))
        print_scores("GoEmotions dev (target: macro-F1 0.57)", comments)
        print_scores("XED, set aside (target: kappa 0.36)", corpora.xed(arguments.data, set_aside=True))
    print_growth()


if __name__ == "__main__":
    main()
