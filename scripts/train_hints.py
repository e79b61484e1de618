"""Trains the weights that find hints of self-harm. Needs the extras `alerts` and `train`."""

import argparse
import tomllib
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.roles import split_emotion_prefix
from greenroom.content.scenes.scenarios import built_in_scenarios, load_scenario
from greenroom.language.labelled import corpora
from greenroom.rooms.alerts.hints import WEIGHTS_FILE
from greenroom.rooms.alerts.meaning import Encoder
from greenroom.rooms.alerts.signs import plain_words, signs_in

OWN_LINES = Path(__file__).with_name("hint_lines.toml")
COMMENT_WEIGHT = 0.125  # They are many, and unlike a lesson's lines.
INVERSE_PENALTY = 8
FALSE_ALERTS = 0.05  # of our harmless lines, about half of which were written to resemble hints


def acted_lines():
    roles = (card.role for name in built_in_scenarios() for card in load_scenario(name).cards.values())
    lines = {line for role in roles for move in role.moves.values() for line in move.lines}
    vocabulary = Vocabulary({})
    return sorted({split_emotion_prefix(line, vocabulary)[1] for line in lines})


def comments(folder):
    """Sad ones are the nearest misses. Some comments do speak of self-harm, and those that say so are left out."""
    rows = corpora.goemotions(folder, "train")
    chosen = (row.text for number, row in enumerate(rows) if number % (2 if "sadness" in row.kinds else 8) == 0)
    return [text for text in chosen if "self_harm" not in signs_in(text)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds goemotions/")
    own, encoder = tomllib.loads(OWN_LINES.read_text("utf-8")), Encoder()
    sets = own["self_harm"], own["none"], acted_lines(), comments(parser.parse_args().data)
    vectors = np.array([encoder.vector(plain_words(text)) for lines in sets for text in lines])
    source = np.repeat(np.arange(len(sets)), [len(lines) for lines in sets])
    weights = {"sample_weight": np.where(source == 3, COMMENT_WEIGHT, 1)}
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=500)
    folds = StratifiedKFold(shuffle=True, random_state=0).split(vectors, source)
    unseen = cross_val_predict(model, vectors, source == 0, cv=folds, params=weights, method="decision_function")
    threshold = np.quantile(unseen[source == 1], 1 - FALSE_ALERTS)
    model.fit(vectors, source == 0, **weights)
    np.save(WEIGHTS_FILE, np.append(model.coef_, model.intercept_ - threshold).astype(np.float32))
    for number, name in enumerate(("hints", "harmless lines", "the AI actor's lines", "comments")):
        print(f"cross-validated, it flags {(unseen[source == number] > threshold).mean():.1%} of {name}")


if __name__ == "__main__":
    main()
