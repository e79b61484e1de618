"""Step 5: trains the context network on scores from encoders that had not seen the lines, and puts it in the package.

The first round takes its history from the labels. The second takes the first round's own readings, errors and all.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import sources
import torch
from context_network import ContextNetwork, OneLine

from greenroom.language import networks
from greenroom.language.analysis import Analysis, analyse, plain_line
from greenroom.language.emotions import KIND_OF
from greenroom.language.heads import ACTS, AIMED_PURPOSES, EMOTIONS, PURPOSES, ROLES
from greenroom.language.labelled.scoring import Tally
from greenroom.language.reader import Question, answer, features, remembered
from greenroom.language.readings import Affect, Reading
from greenroom.language.words.cast import Cast

EPOCHS, BATCH, RATE, DECAY = 6, 256, 4e-3, 0.1
NETWORKS = 3
GIVEN_SHARE = 0.15  # of lines, whose sender says whom they are for
ALONE_SHARE = 0.12  # of our lines, which are also learnt with no history
PUBLIC_WEIGHTS = {"goemotions": 2.0, "xed": 0.9}
BALANCE = 0.4  # For the public rows, 0 leaves classes as frequent as they are, and 1 makes them equal.
MOST_PEOPLE = 8
LABELLED_CONFIDENCE = 0.9


def left_out_scores(work, model):
    """By row, for the lines that the model scored before it had seen them."""
    found = {}
    for stored in map(np.load, sorted(work.glob(f"{model}_*.npz"))):
        found |= zip(stored["rows"].tolist(), zip(stored["scores"], stored["roles"], strict=True), strict=True)
    return found


def analysed_by(scores):
    found, first = [], 0
    for each in sources.conversations():
        if first in scores:
            rows = enumerate(each.lines, first)
            found.append((each, [analysis_of(line.text, each.cast, *scores[row]) for row, line in rows]))
        first += len(each.lines)
    return found


def analysis_of(text, cast, scores, roles):
    line = plain_line(text, cast)
    padded = np.full((len(line.mentions), len(ROLES)), np.nan)
    padded[: len(roles)] = roles[: len(padded)]
    return Analysis.of(line, scores, padded)


def as_labelled(line):
    affect = Affect(line.emotion, line.strength / 3, LABELLED_CONFIDENCE, 0, "neutral", line.act, ())
    sure = dict.fromkeys(("to_confidence", "purpose_confidence", "about_confidence"), LABELLED_CONFIDENCE)
    return Reading(line.speaker, line.text, affect, line.to, purpose=line.purpose, about=line.about, **sure)


def right_answers(line, people):
    return [
        [line.emotion == each for each in EMOTIONS],
        [line.act == each for each in ACTS],
        [line.purpose == each for each in PURPOSES],
        [line.to == each for each in people],
        [line.about == each and line.purpose in AIMED_PURPOSES for each in people],
        [each in line.others or (each is None and not line.others) for each in people],
    ]


def rows_in_context(analysed, read, chance):
    """`read` gives the reading that goes into the history."""
    for conversation, analyses in analysed:
        history = []
        for line, analysis in zip(conversation.lines, analyses, strict=True):
            to = line.to if chance.random() < GIVEN_SHARE else None
            question = Question(line.text, line.speaker, conversation.cast, history, to)
            if len(question.people) <= MOST_PEOPLE:
                yield *features(question, analysis), right_answers(line, question.people), 1.0
            history = remembered(history, read(line, question, analysis))


def rows_alone(analysed, lone, chance):
    for conversation, analyses in analysed:
        for line, analysis in zip(conversation.lines, analyses, strict=True):
            if chance.random() < ALONE_SHARE:
                inputs = features(Question(line.text, "", conversation.cast), analysis)
                yield *inputs, [*right_answers(line, [None])[:3], [], [], []], 1.0
    for source, share in PUBLIC_WEIGHTS.items():
        chosen = [row for each, row in lone if each == source and len(row.kinds) == 1]
        counts = Counter(row.kinds[0] for row in chosen)
        for row in chosen:
            inputs = features(Question(row.text, "", Cast()), analyse(row.text, Cast()))
            weight = share * (len(chosen) / len(counts) / counts[row.kinds[0]]) ** BALANCE
            yield *inputs, [[KIND_OF[each] in row.kinds for each in EMOTIONS], [], [], [], [], []], weight


def tensors(rows):
    lines, all_people, answers, weights = zip(*rows, strict=True)
    width = max(map(len, all_people))
    people = np.zeros((len(rows), width, all_people[0].shape[1]), np.float32)
    sizes = len(EMOTIONS), len(ACTS), len(PURPOSES), width, width, width
    right, is_there = [np.zeros((len(rows), size), bool) for size in sizes], np.zeros((len(rows), width), np.float32)
    for row, (each, given) in enumerate(zip(all_people, answers, strict=True)):
        people[row, : len(each)], is_there[row, : len(each)] = each, 1
        for head, marks in zip(right, given, strict=True):
            head[row, : len(marks)] = marks
    return [torch.tensor(each) for each in (np.array(lines), people, is_there, np.float32(weights), *right)]


def trained(tables):
    network = ContextNetwork(tables[0][0].shape[1], tables[0][1].shape[2] - 1)
    batches = [
        (table, rows) for _ in range(EPOCHS) for table in tables for rows in torch.randperm(len(table[0])).split(BATCH)
    ]
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(batches), pct_start=0.1)
    for at in torch.randperm(len(batches)).tolist():
        table, rows = batches[at]
        line, people, is_there, weights, *right = (each[rows] for each in table)
        logs = network(line, people, is_there)
        missed = sum(
            -each.masked_fill(~marks, -1e4).logsumexp(1) * marks.any(1) for each, marks in zip(logs, right, strict=True)
        )
        (missed * weights).mean().backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return network.eval()


def export(trained_networks, table):
    example, sizes = (table[0][0], table[1][0]), {"people": {0: "people"}}
    path, names = networks.MODELS / "context.onnx", ["line", "people"]
    torch.onnx.export(
        OneLine(trained_networks).eval(), example, path, input_names=names, dynamic_axes=sizes, dynamo=False
    )
    networks.session.cache_clear()


def score(analysed):
    tally = Tally()
    for conversation, analyses in analysed:
        history = []
        for line, analysis in zip(conversation.lines, analyses, strict=True):
            history = remembered(
                history, answer(Question(line.text, line.speaker, conversation.cast, history), analysis)
            )
            tally.add(conversation, line, history[-1])
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--tuning", action="store_true", help="leave out a tenth of our conversations, and score them")
    parser.add_argument("--model", choices=["encoder", "linear"], default="encoder", help="linear is for comparison")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    chance, scores = np.random.default_rng(0), left_out_scores(arguments.work, arguments.model)
    everything = analysed_by(scores)
    tuning = [each for each in everything if each[0].fold == 0][::2] if arguments.tuning else []
    left_out, seen = ({(each.title, each.cast) for each, _ in part} for part in (tuning, everything))
    analysed = [each for each in everything if (each[0].title, each[0].cast) not in left_out]
    others = [
        each
        for each in analysed_by(left_out_scores(arguments.work, "linear"))
        if (each[0].title, each[0].cast) not in seen
    ]
    # No encoder learns this fold of the public data, so the finished one can score it.
    lone = [(source, row) for source, row in sources.lone_lines(arguments.data) if sources.fold_of(row) == 0]

    labelled = tensors(list(rows_in_context(analysed, lambda line, *_: as_labelled(line), chance)))
    export([trained([labelled])], labelled)
    as_read = tensors(list(rows_in_context(analysed + analysed + others, lambda _, *asked: answer(*asked), chance)))
    alone = tensors(list(rows_alone(analysed, lone, chance)))
    export([trained([as_read, alone]) for _ in range(NETWORKS)], as_read)
    if tuning:
        print(score(tuning))


if __name__ == "__main__":
    main()
