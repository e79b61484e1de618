"""The detector's two accuracy targets, on rows that it was neither trained nor tuned on."""

import pytest

from greenroom.language.emotions import KIND_OF
from greenroom.language.labelled import corpora
from greenroom.language.reader import detect
from outside_data import data_file


def guesses(rows):
    return [KIND_OF[detect(row.text).emotion] for row in rows]


@pytest.mark.slow
@pytest.mark.thorough
def test_macro_f1_on_goemotions_dev():
    rows = corpora.single_label(corpora.goemotions(data_file(), "dev"))
    assert corpora.macro_f1(rows, guesses(rows)) >= 0.57


@pytest.mark.slow
@pytest.mark.thorough
def test_kappa_on_the_part_of_xed_that_is_set_aside():
    rows = corpora.xed(data_file(), set_aside=True)
    assert corpora.kappa(rows, guesses(rows)) >= 0.36


def test_the_scores_match_a_worked_example():
    rows = [corpora.Row("", (kind,), (kind,)) for kind in ("joy", "joy", "fear", "fear")]
    guessed = ["joy", "fear", "fear", "fear"]
    assert corpora.macro_f1(rows, guessed) == pytest.approx((2 / 3 + 4 / 5) / 2)
    assert corpora.kappa(rows, guessed) == pytest.approx(0.5)
