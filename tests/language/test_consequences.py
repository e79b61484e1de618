import pytest

from greenroom.language.reader import detect


@pytest.mark.parametrize(
    "text",
    [
        "Get out or I'll call the police",
        "do your homework or I'll ground you",
        "tidy up or I'll take your phone",
        "don't move or I'll scream",
        "you'd better watch your back",
    ],
)
def test_an_order_with_any_consequence_is_a_threat(text):
    assert (detect(text).emotion, detect(text).act) == ("threatening", "threat")


@pytest.mark.parametrize(
    "text",
    [
        "hurry up or I'll be late",
        "remind me or I'll forget",
        "text me or I'll call you",
        "maybe pizza or I will cook pasta",
        "I can walk or I will take the bus",
    ],
)
def test_what_merely_follows_is_no_threat(text):
    assert detect(text).act != "threat"


def test_a_feeling_that_does_not_count_leaves_no_other_in_its_place():
    assert detect("If I were sad I would tell you").emotion == "neutral"
