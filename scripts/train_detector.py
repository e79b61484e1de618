"""Trains the detector's model on GoEmotions and XED. Needs the `train` extra."""

import argparse
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from greenroom.language import corpora
from greenroom.language.features import features
from greenroom.language.model import KINDS, MODEL_FILE, SHADE_NAMES, SHADES, STEP
from greenroom.language.words.normalising import normalise

LEAST_ROWS = 3  # A feature in fewer rows is dropped.
PIECE_WEIGHT = 0.6
PRIOR_ROWS = 60
LEAST_DIVERGENCE = 0.05
PENALTY = 0.15
OWN_REGISTER = 0.7  # How far each register's weights may depart from the shared ones (Daume 2007).
BALANCE = 0.4  # 0 leaves classes as frequent as they are; 1 makes them equal.
SPEECH_WEIGHT = 1.2
OWN_LINES = Path(__file__).with_name("detector_lines.toml")
OWN_LINE_WEIGHT = 2.5
SAME_SHADE = {"amusement": "joy", "excitement": "joy", "desire": "optimism", "grief": "sadness"}
LEAST_SHADE_WEIGHT = 3  # Smaller ones change little, and zeros compress well.


def vectorise(rows):
    found = [features(normalise(row.text)) for row in rows]
    counts = Counter(each for words, pieces in found for each in words | pieces)
    hashes = sorted(each for each, count in counts.items() if count >= LEAST_ROWS)
    column = {each: at for at, each in enumerate(hashes)}
    all_words = set().union(*(words for words, _ in found))
    indices = [sorted(column[each] for each in words | pieces if each in column) for words, pieces in found]
    flat = np.concatenate(indices).astype(int)
    present = sparse.csr_matrix((np.ones(len(flat)), flat, np.cumsum([0, *map(len, indices)])))
    salience = salience_of(present, rows) * [1 if each in all_words else PIECE_WEIGHT for each in hashes]
    salience = np.round(255 * salience / np.percentile(salience, 99.9)).clip(1, 255)
    return np.array(hashes, np.uint32), salience.astype(np.uint8), normalize(present @ sparse.diags(salience))


def salience_of(present, rows):
    """A feature counts for more the rarer it is, and the further it moves the classes from their usual shares."""
    classes = np.array([[kind in row.kinds for kind in KINDS] for row in rows], float)
    usual, counts = classes.mean(axis=0), np.asarray(present.sum(axis=0)).ravel()
    shares = (present.T @ classes + PRIOR_ROWS * usual) / (counts[:, None] + PRIOR_ROWS)
    divergence = (shares * np.log(shares / usual)).sum(axis=1).clip(0)
    return np.sqrt((1 + np.log(len(rows) / counts)) * (LEAST_DIVERGENCE + divergence))


def fit(matrix, labels, order, weights=None):
    """One row of weights, and a bias, for each label in `order`. A row with several labels is shared between them."""
    pairs = [(at, label) for at, each in enumerate(labels) for label in each]
    counts = Counter(label for _, label in pairs)
    shares = [
        (len(pairs) / len(counts) / counts[label]) ** BALANCE
        / len(labels[at])
        * (1 if weights is None else weights[at])
        for at, label in pairs
    ]
    machine = LinearSVC(C=PENALTY, random_state=0, dual=True, tol=0.01)
    machine.fit(matrix[[at for at, _ in pairs]], [label for _, label in pairs], sample_weight=shares)
    rows = [list(machine.classes_).index(label) for label in order] if len(counts) > 2 else [0]
    return machine.coef_[rows], machine.intercept_[rows]


def fit_classes(matrix, rows, is_comment, shares):
    own = [sparse.diags(OWN_REGISTER * mask) @ matrix for mask in (is_comment, ~is_comment)]
    stacked = sparse.hstack([matrix, *own], format="csr")
    weights, biases = fit(stacked, [row.kinds for row in rows], KINDS, shares)
    shared, *departures = np.split(weights, 3, axis=1)
    return [(shared + OWN_REGISTER * departure, biases) for departure in departures]


def fit_shades(matrix, comments):
    for shades in SHADES.values():
        labels = [sorted({SAME_SHADE.get(each, each) for each in row.labels} & set(shades)) for row in comments]
        weights, biases = fit(matrix, labels, shades)
        yield np.where(abs(weights) < LEAST_SHADE_WEIGHT * STEP, 0, weights), biases


def own_lines():
    lines = tomllib.loads(OWN_LINES.read_text("utf-8"))["lines"]
    return [corpora.Row(text, (kind,), (kind,)) for kind, texts in lines.items() for text in texts.splitlines()]


def train(comments, speech):
    own = own_lines()  # They are learnt in both registers, and count as speech.
    rows = comments + own + speech + own
    shares = np.repeat(
        [1, OWN_LINE_WEIGHT, SPEECH_WEIGHT, OWN_LINE_WEIGHT], list(map(len, (comments, own, speech, own)))
    )
    hashes, salience, matrix = vectorise(rows)
    is_comment = np.arange(len(rows)) < len(comments)
    parts = [
        *fit_classes(matrix, rows, np.arange(len(rows)) < len(comments + own), shares),
        fit(matrix, [[each] for each in is_comment], [True]),
        *fit_shades(matrix, comments),
    ]
    weights, biases = (np.concatenate(each) for each in zip(*parts, strict=True))
    assert len(biases) == 2 * len(KINDS) + 1 + len(SHADE_NAMES)
    stored = np.round(weights / STEP).clip(-127, 127).astype(np.int8)
    return {"format": 1, "hashes": hashes, "salience": salience, "weights": stored, "biases": biases.round(4)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds goemotions/ and xed/")
    parser.add_argument("--tuning", action="store_true", help="leave out the tuning rows, to try changes against them")
    arguments = parser.parse_args()
    sets = corpora.goemotions(arguments.data, "train"), corpora.xed(arguments.data, set_aside=False)
    kept = [[row for row in rows if not (arguments.tuning and corpora.is_for_tuning(row))] for rows in sets]
    np.savez_compressed(MODEL_FILE, **train(*kept))
    print(f"{MODEL_FILE}: {MODEL_FILE.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
