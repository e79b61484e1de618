import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, features

from greenroom.base.schema import display_name
from greenroom.stage.frames.frame import Speech
from greenroom.view.overlay.bubbles import paginate
from greenroom.view.text.fonts import font_for
from greenroom.view.text.typesetting import TextStyle, clusters, reads_leftward
from needs import lacking

STYLE = TextStyle(20)
FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
FLAG = "\U0001f1ec\U0001f1e7"
SHALOM = "\u05e9\u05dc\u05d5\u05dd"


def drawn(text, leftward=False):
    image = Image.new("RGBA", (300, 40), "white")
    STYLE.draw(image, 4, 4, text, "black", leftward)
    return np.asarray(image.convert("RGB"), int)


@given(st.text(st.sampled_from([*"abcWi ,.\n\t\u00e9\u4f60\u597d\u3002\u05e9\u0301\U0001f600"]), max_size=200))
def test_wrapping_loses_nothing_and_fits(text):
    lines = STYLE.wrap(text, 150)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(STYLE.width(line) <= 153 for line in lines)


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=30))
def test_any_text_can_be_set(text):
    for line in STYLE.wrap(text, 280):
        assert drawn(line, reads_leftward(text)).shape == (40, 300, 3)


def test_words_are_kept_whole_unless_longer_than_a_line():
    assert STYLE.wrap("nobody likes you", 100) == ["nobody", "likes you"]
    assert len(STYLE.wrap("a" * 100, 100)) > 10


def test_accents_and_joined_emoji_are_never_split():
    assert clusters(f"e\u0301{FAMILY}{FLAG}{FLAG}") == ["e\u0301", FAMILY, FLAG, FLAG]


def test_the_longest_line_is_paged_through_in_order_while_it_lasts():
    text = " ".join(f"word{n}" for n in range(400))[:2000]
    setting, speech = paginate(text, "Lisa", 0, 1.0), Speech(text, 5.0, 105.0)
    shown = [setting.index_at(speech, time) for time in np.linspace(5, 105, 500)]
    assert shown == sorted(shown)
    assert set(shown) == set(range(len(setting.pages)))
    assert " ".join(line for page in setting.pages for line in page) == text.strip()
    assert setting.size[1] < 130


@pytest.mark.graphics
def test_emoji_come_from_a_colour_font_at_the_size_of_the_text():
    if "DejaVu" in font_for("\U0001f600", False).name:
        lacking("a colour emoji font")
    coloured = np.ptp(drawn("\U0001f600"), axis=2) > 80
    assert 15 < coloured.any(axis=0).sum() < 30


@pytest.mark.graphics
def test_hebrew_starts_from_the_right():
    if not features.check("raqm"):
        lacking("FriBiDi")
    assert reads_leftward(f"1. {SHALOM}")
    last_letter = slice(0, 4 + int(STYLE.width(SHALOM[-1])) - 1)
    assert np.abs(drawn(SHALOM, True) - drawn(SHALOM[-1], True))[:, last_letter].mean() < 1


@pytest.mark.parametrize(
    ("name", "shown"), [("mrs_parton", "Mrs Parton"), ("McKay", "McKay"), ("bot_X", "bot_X"), ("NASA", "NASA")]
)
def test_only_names_written_as_keys_are_tidied(name, shown):
    assert display_name(name) == shown
