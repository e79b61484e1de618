"""Everything that the reader learns from, in one order that all steps of training share."""

import tomllib
from pathlib import Path
from zlib import crc32

from greenroom.language.labelled import corpora
from greenroom.language.labelled.conversations import FOLDS, conversations_in

HERE = Path(__file__).parent


def conversations():
    return list(conversations_in(HERE / "conversations"))


def lone_lines(data):
    """Each row with its source. Ours have only a class."""
    own = tomllib.loads((HERE / "everyday_lines.toml").read_text("utf-8"))["lines"]
    sets = {
        "ours": [corpora.Row(text, (kind,), (kind,)) for kind, texts in own.items() for text in texts.splitlines()],
        "goemotions": corpora.goemotions(data, "train"),
        "xed": corpora.xed(data, set_aside=False),
        "brighter": corpora.brighter(data, "train"),
    }
    return [(source, row) for source, rows in sets.items() for row in rows]


def fold_of(row):
    return crc32(row.text.encode()) % FOLDS
