"""GoEmotions, XED and BRIGHTER, as training, the benchmark and the tests split and score them."""

import csv
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from greenroom.base.files import read_text


class Row(NamedTuple):
    """One labelled line of text from a data set."""

    text: str
    kinds: tuple[str, ...]  # of the seven classes
    labels: tuple[str, ...]  # the data set's own


def goemotions(folder: Path, split: str) -> list[Row]:
    folder /= "goemotions"
    names = read_text(folder / "emotions.txt").split()
    mapping = json.loads(read_text(folder / "ekman_mapping.json"))
    kind_of = {label: kind for kind, labels in mapping.items() for label in labels} | {"neutral": "neutral"}
    rows = []
    for text, numbers, _ in _cells(folder / f"{split}.tsv"):
        labels = tuple(names[int(number)] for number in numbers.split(","))
        rows.append(Row(text, tuple(sorted({kind_of[label] for label in labels})), labels))
    return rows


def xed(folder: Path, *, set_aside: bool) -> list[Row]:
    """A seventh of the rows is set aside, and never trained or tuned on."""
    rows = [Row(text, (kind,), (kind,)) for text, kind in _cells(folder / "xed" / "train.tsv")]
    return [row for row in rows if (crc32(row.text.encode()) % 7 == 0) == set_aside]


def brighter(folder: Path, split: str) -> list[Row]:
    """A row's classes are those that its labellers rated highest."""
    rows = []
    for cells in csv.DictReader(read_text(folder / "brighter" / f"{split}.csv").splitlines()):
        rated = {kind: int(cells[kind]) for kind in ("anger", "fear", "joy", "sadness", "surprise")}
        kinds = tuple(kind for kind, rating in rated.items() if 0 < rating == max(rated.values())) or ("neutral",)
        rows.append(Row(cells["text"], kinds, kinds))
    return rows


def single_label(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if len(row.labels) == 1]


def macro_f1(rows: Sequence[Row], guesses: Sequence[str]) -> float:
    true, guessed, right = _counts(rows, guesses)
    return sum(2 * right[kind] / (true[kind] + guessed[kind]) for kind in true) / len(true)


def kappa(rows: Sequence[Row], guesses: Sequence[str]) -> float:
    """Cohen's."""
    true, guessed, right = _counts(rows, guesses)
    chance = sum(true[kind] * guessed[kind] for kind in true) / len(rows) ** 2
    return (right.total() / len(rows) - chance) / (1 - chance)


def _counts(rows: Sequence[Row], guesses: Sequence[str]) -> tuple[Counter[str], Counter[str], Counter[str]]:
    truths = [row.kinds[0] for row in rows]
    right = Counter(truth for truth, guess in zip(truths, guesses, strict=True) if truth == guess)
    return Counter(truths), Counter(guesses), right


def _cells(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_text(path).split("\n") if line]
