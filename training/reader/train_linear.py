"""Step 3: a linear model over words, pairs and pieces of words. It is not shipped.

It is the encoder's rival in the comparison. It also scores the folds that the encoder cannot, having learnt them first.
"""

import argparse
import gzip
import json
from itertools import pairwise
from pathlib import Path

import numpy as np
from networks import MOST_NAMES
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from greenroom.language.heads import HEADS, ROLES
from greenroom.language.labelled.conversations import FOLDS

PENALTY = 0.3
SHARPNESS = 3.5  # Turns margins into logarithms of odds, roughly.


def of_line(words):
    pieces = (f"[{word}]"[at : at + 4] for word in words for at in range(len(word) - 1))
    return [*words, *map(" ".join, pairwise(["^", *words, "$"])), *pieces]


def of_name(mention):
    words, place = mention
    padded = ["^", "^", *words, "$", "$", "$"]
    near = [f"{step} {padded[place + 2 + step]}" for step in (-2, -1, 0, 1, 2, 3)]
    return [*near, *map(" ".join, pairwise(near)), *words]


def margins(matrix, labels, learnt, left_out, answers):
    machine = LinearSVC(C=PENALTY, tol=0.01, random_state=0).fit(matrix[learnt], [labels[row] for row in learnt])
    found = machine.decision_function(matrix[left_out])
    found = np.column_stack([-found, found]) / 2 if found.ndim == 1 else found
    scores = np.full((len(left_out), len(answers)), -2.0)
    scores[:, [answers.index(each) for each in machine.classes_]] = found
    return SHARPNESS * scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    work = parser.parse_args().work
    prepared = json.loads(gzip.decompress((work / "examples.json.gz").read_bytes()))
    examples = prepared["examples"][: prepared["originals"]]
    folds = np.array([each["fold"] for each in examples])
    lines = TfidfVectorizer(analyzer=of_line, min_df=2).fit_transform(each["words"] for each in examples)
    names = np.array([(row, at) for row, each in enumerate(examples) for at in range(len(each["places"][:MOST_NAMES]))])
    mentions = [(examples[row]["words"], examples[row]["places"][at]) for row, at in names]
    near_names = TfidfVectorizer(analyzer=of_name, min_df=2).fit_transform(mentions)
    for fold in range(FOLDS):
        left_out, scores = np.flatnonzero(folds == fold), []
        for head, answers in HEADS.items():
            labels = [each["answers"].get(head, [None])[0] for each in examples]
            learnt = [row for row, label in enumerate(labels) if label and folds[row] != fold]
            scores.append(margins(lines, labels, learnt, left_out, answers))
        roles = np.full((len(examples), MOST_NAMES, len(ROLES)), np.nan)
        parts = np.flatnonzero(folds[names[:, 0]] != fold), np.flatnonzero(folds[names[:, 0]] == fold)
        for role in range(roles.shape[2]):
            labels = [examples[row]["roles"][at][role] for row, at in names]
            roles[*names[parts[1]].T, role] = np.diff(margins(near_names, labels, *parts, [False, True]))[:, 0]
        np.savez(work / f"linear_{fold}.npz", rows=left_out, scores=np.hstack(scores), roles=roles[left_out])


if __name__ == "__main__":
    main()
