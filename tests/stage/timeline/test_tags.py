import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.content.animation.clips import built_in_clips
from greenroom.content.animation.tags import _tags, acting_of
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.stage.dialogue.tag_filter import TagFilter

VOCABULARY = Vocabulary()


def acting(tag):
    return acting_of(tag, VOCABULARY, built_in_clips())


def filtered(*pieces):
    tag_filter, shown, tags = TagFilter(), "", []
    for number, piece in enumerate(pieces, 1):
        text, found = tag_filter.take(piece, number == len(pieces), lambda tag: acting(tag) is not None)
        tags += [tag for _, tag in found]
        shown += text
    return shown, tags


@pytest.mark.parametrize(
    ("text", "shown", "tags"),
    [
        ("[Happy] Hi! *sighs* Oh well. [sad]", "Hi! Oh well.", ["Happy", "sighs", "sad"]),
        ("Well *laughs nervously*, yes (shrugs)", "Well, yes", ["laughs nervously", "shrugs"]),
        ("*adjusts glasses* Right. [deadpan] No.", "Right. No.", ["adjusts glasses", "deadpan"]),
        ("Good.[happy]Very good.", "Good. Very good.", ["happy"]),
        ("I am *so* happy, you make me *smile*. *This is it.*", "I am so happy, you make me smile. This is it.", []),
        ("## Plan\n\n- **Eat** `food`\n* _sleep_\n---\n> ~~not~~ now", "Plan\nEat food\nsleep\nnot now", []),
        ("See [the guide](https://example.org/a_b). [docs](x) too", "See the guide. docs too", []),
        ("2 * 3 is 2*3, a_b[0] is [1] (I think) #1 -5 \\*", "2 * 3 is 2*3, a_b[0] is [1] (I think) #1 -5 *", []),
        ("An open [bracket and *star", "An open [bracket and star", []),
    ],
)
def test_tags_and_markdown_are_taken_out_and_words_are_kept(text, shown, tags):
    assert filtered(text) == filtered(*text, "") == (shown, tags)


PARTS = [*"[]()*_`~#-\\|\n .!", "happy", "sighs", "word", "x1", "**", "](", "```", " " * 3, "long " * 20]


@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.integers(1, 5))
def test_where_the_text_is_split_makes_no_difference(text, size):
    assert filtered(*(text[start : start + size] for start in range(0, len(text), size)), "") == filtered(text)


@pytest.mark.parametrize(
    ("tag", "emotion", "clip"),
    [
        ("excited", "joy", None),
        ("emotion: angry", "anger", None),
        ("laughs sadly", "sadness", "laugh"),
        ("shakes her head", None, "shake_no"),
        ("nodding", None, "nod_yes"),
        ("thumbs up", None, "thumbs_up"),
        ("not happy", None, None),
    ],
)
def test_a_tag_gives_an_emotion_and_a_clip(tag, emotion, clip):
    assert (acting(tag).emotion, acting(tag).clip) == (emotion, clip)


def test_a_tag_can_say_how_strong_its_emotion_is():
    assert acting("a little sad").intensity < acting("sad").intensity < acting("very sad").intensity


def test_every_tag_names_a_real_clip_and_emotion():
    assert {each.clip for each in _tags().values()} <= {None, *built_in_clips()}
    assert {each.emotion for each in _tags().values()} <= {None, *VOCABULARY.names}
