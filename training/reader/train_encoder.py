"""Step 2: fine-tunes the encoder.

It learns from the public data first, and then takes in our folds by rounds. Before it learns a new fold, it scores it.
The context network is trained on those scores, so it learns how far to trust an encoder on lines that are new to it.
"""

import argparse
import gzip
import json
from collections import Counter
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from networks import MOST_NAMES, START, Batches, Encoder, tokenizer_of
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoTokenizer

from greenroom.language.context.line_features import IN_KIND
from greenroom.language.heads import COLUMNS, HEADS, ROLES
from greenroom.language.words.lexicon import lexicon

FIRST_RATE, FIRST_BATCH, BATCH = 3e-4, 64, 48
# Each round's learning rate, the folds of each of its passes, how many public rows go with each of ours, and the fold
# that it scores afterwards.
ROUNDS = (
    (3e-4, [(2, 3, 4)] * 3, 0.28, 1),
    (2e-4, [(1,), (1, 2, 3, 4), (1, 2, 3, 4)], 0.28, 0),
    (1.5e-4, [(0,), (0, 1, 2, 3, 4), (0, 1, 2, 3, 4)], 0.28, None),
    (1e-4, [(0, 1, 2, 3, 4)], 2.4, None),
)
# For lines that are added later: the rate, and for each pass the share of the older lines and of public rows in it.
ADDED_RATE, ADDED_PASSES = 1.5e-4, ((0.15, 0.04), (0.4, 0.1), (0.4, 0.45))
PIECE_RATE = 3  # times the rest's, since each piece is seldom seen
HIDDEN_SHARE = 0.06  # of pieces, which are replaced by [UNK] so that no one word is relied on
HEAD_WEIGHTS = {"feeling": 1.5, "strength": 0.3, "source": 0.3, "hearer": 0.7, "about": 0.7, "ascribed_to": 0.5}
LEAST_USES = 2  # A rarer piece of a word is left out of the vocabulary.


class Answers:
    """For each row, which answers of each head are right. A head with none is not asked."""

    def __init__(self, examples):
        right = np.zeros((len(examples), sum(map(len, HEADS.values()))), bool)
        roles = np.full((len(examples), MOST_NAMES, len(ROLES)), -1.0, np.float32)
        for row, example in enumerate(examples):
            for head, answers in example["answers"].items():
                right[row, [COLUMNS[head].start + HEADS[head].index(each) for each in answers]] = True
            for number, each in enumerate(example["roles"][:MOST_NAMES]):
                roles[row, number] = each
        self.right, self.roles = torch.tensor(right), torch.tensor(roles)

    def loss(self, rows, scores, roles, places):
        asked = (self.roles[rows] >= 0) & (places >= 0)[..., None]
        total = binary_cross_entropy_with_logits(roles, self.roles[rows].clamp(min=0), asked.float(), reduction="sum")
        for head, columns in COLUMNS.items():
            right, logs = self.right[rows, columns], scores[:, columns].log_softmax(1)
            total -= HEAD_WEIGHTS.get(head, 1) * (logs.masked_fill(~right, -1e4).logsumexp(1) * right.any(1)).sum()
        return total / len(rows)


def fit(model, batches, answers, order, rate, unknown):
    pieces = model.body.embeddings.word_embeddings.weight
    groups = [{"params": [pieces]}, {"params": [each for each in model.parameters() if each is not pieces]}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [PIECE_RATE * rate, rate], len(order) + 1, pct_start=0.08, anneal_strategy="linear"
    )
    model.train()
    for rows in order:
        tokens, mask, places = batches[rows]
        hidden = (torch.rand(tokens.shape) < HIDDEN_SHARE) & (mask.sum(1, keepdim=True) > 6)
        answers.loss(rows, *model(tokens.masked_fill(hidden, unknown), mask, places), places).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    model.eval()


@torch.no_grad()
def write_scores(model, batches, answers, rows, path):
    rows = rows[np.argsort(batches.lengths[rows])]
    parts = [model(*batches[part]) for part in np.array_split(rows, 1 + len(rows) // 64)]
    scores, roles = (torch.cat(each) for each in zip(*parts, strict=True))
    roles = roles.masked_fill((batches.places[rows] < 0)[..., None], torch.nan)
    np.savez(path, rows=rows, scores=scores.numpy(), roles=roles.numpy())
    right = answers.right[rows, COLUMNS["feeling"]].numpy() @ IN_KIND
    guesses = (scores[:, COLUMNS["feeling"]].softmax(1).numpy() @ IN_KIND).argmax(1)
    share = (right[np.arange(len(rows)), guesses] > 0).sum() / right.any(1).sum()
    print(f"{path.stem}: with no history, the feeling's class is right in {share:.1%}", flush=True)


def small_vocabulary(examples):
    """The starting model's numbers for the pieces that the examples or our word lists use, and for single letters."""
    full, words = AutoTokenizer.from_pretrained(START), Counter(word for each in examples for word in each["words"])
    words.update(dict.fromkeys(lexicon().own_words | lexicon().members("<feeling>"), LEAST_USES))
    uses = Counter(dict.fromkeys(full.all_special_tokens, LEAST_USES))
    for word, count in words.items():
        uses.update(dict.fromkeys(full.tokenize(word), count))
    return {
        piece: number
        for piece, number in sorted(full.get_vocab().items(), key=lambda each: each[1])
        if uses[piece] >= LEAST_USES or (piece.isascii() and len(piece.removeprefix("##")) == 1)
    }


class Training:
    """The encoder, and all that it learns from. With `stored`, it goes on from an earlier run."""

    def __init__(self, work, stored=None):
        self.work, self.chance = work, np.random.default_rng(0)
        prepared = json.loads(gzip.decompress((work / "examples.json.gz").read_bytes()))
        examples, self.spoken, self.originals = prepared["examples"], prepared["spoken"], prepared["originals"]
        self.model = Encoder(sum(map(len, HEADS.values())), len(ROLES))
        vocabulary = dict.fromkeys(stored["pieces"], 0) if stored else small_vocabulary(examples)
        self.model.keep_pieces(list(vocabulary.values()))
        if stored:
            self.model.load_state_dict(stored["weights"])
        self.pieces = list(vocabulary)
        self.batches, self.answers = Batches(examples, tokenizer_of(vocabulary)), Answers(examples)
        self.folds = np.array([each["fold"] for each in examples])
        self.is_ours = self.answers.right[:, COLUMNS["feeling"]].any(1).numpy()
        self.public = np.flatnonzero(~self.is_ours & (self.folds != 0))  # The first is kept for the context network.

    def from_the_start(self):
        self._fit([np.append(self.public, self._ours_in((2, 3, 4)))], FIRST_RATE, FIRST_BATCH)
        for rate, passes, public_share, scored in ROUNDS:
            ours = map(self._ours_in, passes)
            self._fit([np.append(rows, self._some(self.public, public_share * len(rows))) for rows in ours], rate)
            if scored is not None:
                rows = self._ours_in([scored])
                self._score(rows[rows < self.originals], scored)

    def on_added_lines(self, first):
        added = np.arange(first, self.spoken)
        self._score(added, f"from_{first}")
        older, passes = np.setdiff1d(np.flatnonzero(self.is_ours), added), []
        for shares in ADDED_PASSES:
            mixed = (
                self._some(rows, share * len(rows)) for rows, share in zip((older, self.public), shares, strict=True)
            )
            passes.append(np.concatenate([added, *mixed]))
        before = deepcopy(self.model.state_dict())
        self._fit(passes, ADDED_RATE)
        # Halfway between the two, it is less rash than either, and forgets less.
        self.model.load_state_dict({name: (each + before[name]) / 2 for name, each in self.model.state_dict().items()})

    def save(self):
        stored = {"pieces": self.pieces, "weights": self.model.state_dict(), "spoken": self.spoken}
        torch.save(stored, self.work / "encoder.pt")

    def _ours_in(self, folds):
        return np.flatnonzero(self.is_ours & np.isin(self.folds, folds))

    def _some(self, rows, count):
        return self.chance.choice(rows, round(count), replace=False)

    def _fit(self, passes, rate, size=BATCH):
        order = [batch for rows in passes for batch in self.batches.shuffled(rows, size, self.chance)]
        fit(self.model, self.batches, self.answers, order, rate, self.pieces.index("[UNK]"))

    def _score(self, rows, name):
        write_scores(self.model.eval(), self.batches, self.answers, rows, self.work / f"encoder_{name}.npz")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--added", action="store_true", help="go on from the last run, with the lines added since")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    stored = torch.load(arguments.work / "encoder.pt") if arguments.added else None
    training = Training(arguments.work, stored)
    if stored:
        training.on_added_lines(stored["spoken"])
    else:
        training.from_the_start()
    training.save()


if __name__ == "__main__":
    main()
