"""The detector's two accuracy targets, on rows that it was neither trained nor tuned on."""

import os
from pathlib import Path

import pytest

from greenroom.language import corpora
from greenroom.language.detector import detect
from greenroom.language.emotions import KIND_OF


@pytest.fixture
def data():
    folder = os.environ.get("GREENROOM_TEST_DATA")
    if not folder:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs GoEmotions and XED under GREENROOM_TEST_DATA")
    return Path(folder)


def guesses(rows):
    return [KIND_OF[detect(row.text).emotion] for row in rows]


def test_macro_f1_on_goemotions_dev(data):
    rows = corpora.single_label(corpora.goemotions(data, "dev"))
    assert corpora.macro_f1(rows, guesses(rows)) >= 0.57


def test_kappa_on_the_part_of_xed_that_is_set_aside(data):
    rows = corpora.xed(data, set_aside=True)
    assert corpora.kappa(rows, guesses(rows)) >= 0.33


def test_the_scores_match_a_worked_example():
    rows = [corpora.Row("", (kind,), (kind,)) for kind in ("joy", "joy", "fear", "fear")]
    guessed = ["joy", "fear", "fear", "fear"]
    assert corpora.macro_f1(rows, guessed) == pytest.approx((2 / 3 + 4 / 5) / 2)
    assert corpora.kappa(rows, guessed) == pytest.approx(0.5)
