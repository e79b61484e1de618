"""Step 1: writes every labelled line as the encoder will be shown it, with the answers that it should give."""

import argparse
import gzip
import json
import random
from pathlib import Path

import sources

from greenroom.language.analysis import plain_line
from greenroom.language.emotions import KIND_OF
from greenroom.language.encoder_input import IN_CAST, MAYBE_IN_CAST, encoder_input
from greenroom.language.heads import AIMED_PURPOSES, HEADS, ROLES
from greenroom.language.words.cast import Cast, names_that_are_words

RENAMED_SHARE = 0.25
WORDS_OR_NAMES = sorted(names_that_are_words() | {"miss"})


def spoken_example(line, conversation):
    plain = plain_line(line.text, conversation.cast)
    words, places = encoder_input(plain)
    ascribed_to, ascribed = next(iter(line.others.items()), (None, "neutral"))
    answers = {
        "source": "ours",
        "feeling": line.emotion,
        "act": line.act,
        "purpose": line.purpose,
        "ascribed": ascribed,
    }
    if line.strength:
        answers["strength"] = HEADS["strength"][line.strength - 1]
    if len(conversation.cast.names) > 2:
        is_named = any(line.to in mention.names for mention in plain.mentions)
        answers["hearer"] = "named" if is_named else "unnamed" if line.to else "everyone"
    if line.purpose in AIMED_PURPOSES:
        answers["about"] = "outsider" if not line.about else "hearer" if line.about == line.to else "another"
    if ascribed_to:
        answers["ascribed_to"] = "hearer" if ascribed_to == line.to else "another"
    roles = [
        [line.to in each.names, line.about in each.names, not line.others.keys().isdisjoint(each.names)]
        for each in plain.mentions
    ]
    answers = {head: [answer] for head, answer in answers.items()}
    return {"words": words, "places": places, "roles": roles, "answers": answers, "fold": conversation.fold}


def lone_example(source, row):
    feelings = [label for label, kind in KIND_OF.items() if kind in row.kinds]
    answers = {"source": [source], **({"feeling": feelings} if source == "ours" else {source: row.kinds})}
    words, _ = encoder_input(plain_line(row.text, Cast()))
    return {"words": words, "places": [], "roles": [], "answers": answers, "fold": sources.fold_of(row)}


def with_doubtful_names(example, chance):
    """Copies in which a name is also a word, or a word is also a name. Few conversations have either."""
    words, places = example["words"], example["places"]
    for place, roles in zip(places, example["roles"], strict=True):
        if words[place] == IN_CAST and chance.random() < RENAMED_SHARE:
            renamed = [*words[:place], MAYBE_IN_CAST, chance.choice(WORDS_OR_NAMES), *words[place + 1 :]]
            yield example | {"words": renamed, "places": [place], "roles": [roles]}
    for place, word in enumerate(words):
        if word in WORDS_OR_NAMES and place - 1 not in places and chance.random() < (0.2 if word == "will" else 1):
            marked = [*words[:place], MAYBE_IN_CAST, *words[place:]]
            yield example | {"words": marked, "places": [place], "roles": [[False] * len(ROLES)]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds goemotions/, xed/ and brighter/")
    parser.add_argument("work", type=Path, help="a folder for the steps of training to share")
    arguments = parser.parse_args()
    spoken = [spoken_example(line, each) for each in sources.conversations() for line in each.lines]
    lone = [lone_example(*each) for each in sources.lone_lines(arguments.data)]
    chance = random.Random(0)
    copies = [copy for example in spoken for copy in with_doubtful_names(example, chance)]
    prepared = {"spoken": len(spoken), "originals": len(spoken) + len(lone), "examples": spoken + lone + copies}
    arguments.work.mkdir(parents=True, exist_ok=True)
    (arguments.work / "examples.json.gz").write_bytes(gzip.compress(json.dumps(prepared).encode()))
    print(f"{len(spoken):,} lines in conversations, {len(lone):,} lone lines and {len(copies):,} copies")


if __name__ == "__main__":
    main()
