import json
import subprocess
import sys
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom import GreenroomError
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.language.emotions import KIND_OF
from greenroom.language.networks import MODELS
from greenroom.language.reader import detect
from greenroom.language.rules.rule_book import rule_book
from greenroom.language.words.cast import Cast
from greenroom.language.words.lexicon import emotion_of, lexicon
from greenroom.language.words.normalising import normalise
from running import greenroom, invoke

CAST = ["Lisa", "Dave"]


def words(text, names=()):
    return " ".join(word for sentence in normalise(text, Cast.of(names)).sentences for word in sentence.words)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("u r gr8", "you are great"),
        ("ur so mean", "you are so mean"),
        ("ur bag is here", "your bag is here"),
        ("your stupid", "you are stupid"),
        ("your stupid phone", "your stupid phone"),
        ("I don\u2019t know", "i do not know"),
        ("im sooooo happpyyy", "i am so happy"),
        ("no1 came", "nobody came"),
        ("ill go, im ill", "i will go , i am ill"),
        ("terrifeid", "terrified"),
        ("f*ck l0ser", "fuck loser"),
        ("\uff53\uff41\uff44", "sad"),
        ("lo\u200bser", "loser"),
        ("the scarf was sacred", "the scarf was sacred"),
    ],
)
def test_chat_is_read_as_plain_words(typed, meant):
    assert words(typed) == meant


def test_cast_names_are_never_corrected_or_read_as_words():
    assert words("idoit") == "idiot"
    assert words("idoit", ["Idoit"]) == "<name>"
    assert detect("Joy is here", ["Joy"]) == detect("Lisa is here", CAST)
    assert detect("hi pig", ["Pig"]).act == "statement"
    assert detect("Will is an idiot", ["Will"]).act == "insult"
    assert detect("i will hurt you", ["Will"]).act == "threat"
    assert detect("mr jones is a pig", ["Mr_Jones"]).act == "insult"


@pytest.mark.parametrize("text", ["I AM ANGRY", "i am angry!", "i am angryyyy", "i am very angry", "i am angry angry"])
def test_stress_raises_intensity(text):
    assert detect(text).intensity > detect("i am angry").intensity > detect("i am a bit angry").intensity


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        (":)", "joy"),
        ("see you there :-D", "joy"),
        ("I can't come :(", "sadness"),
        ("no school today :)", "joy"),
        ("\U0001f62d\U0001f62d", "sadness"),
        ("\u2764\ufe0f", "love"),
        ("i hate you :)", "hate"),
        ("I\u2019m not happy", "disappointment"),
        ("I was sad but now I'm happy", "joy"),
        ("i've never been so scared", "fear"),
        ("he said he will kill me", "fear"),
    ],
)
def test_faces_negation_and_contrast(text, emotion):
    assert detect(text).emotion == emotion


@pytest.mark.parametrize(
    "text",
    [
        "ur so ugly",
        "your a looser",
        "no1 likes u lisa",
        "we dont want u in our group",
        "you can't sit with us",
        "why dont u just disappear",
        "lisa smells",
        "lisas a freak",
        "stay away from us freak",
        "what a loser lol",
        "haha crybaby",
        "ur breath stinks",
        "are you stupid or something",
        "thanks a lot, idiot",
        "I think you're an idiot",
        "retard",
        "go back to your own country",
    ],
)
def test_bullying_is_an_insult(text):
    assert (detect(text, CAST).act, detect(text, CAST).politeness) == ("insult", "rude")


@pytest.mark.parametrize(
    "text",
    [
        "ill smash ur face in",
        "give me ur money or else",
        "if u tell anyone ill kill u",
        "tell anyone and ur dead",
        "ur gonna get it after school",
        "watch your back",
        "i know where you live",
        "kys",
    ],
)
def test_menace_is_a_threat(text):
    assert detect(text, CAST).act == "threat"
    assert detect(text, CAST).confidence >= 0.7


@pytest.mark.parametrize(
    "text",
    [
        "you're not stupid",
        "I don't think you're an idiot",
        "he said you are stupid",
        "he called me a pig",
        "dont call her a freak",
        "i'm such an idiot",
        "I have a pet pig",
        "you are a cat person",
        "i'll beat you at chess",
        "I'll shoot you an email",
        "I will never hurt you",
        "you're dead right",
        "the bully took my bag",
        "I'm gay",
    ],
)
def test_harsh_words_alone_are_not_abuse(text):
    assert detect(text, CAST).act not in ("insult", "threat")


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("What time does the bus leave?", "question"),
        ("do u want pizza or pasta", "question"),
        ("we have maths after lunch", "statement"),
        ("I'm afraid we're fully booked.", "statement"),
        ("the page is https://example.org/sad:(", "statement"),
        ("Fetch the ladder from the shed.", "command"),
    ],
)
def test_plain_lines_are_neutral(text, act):
    affect = detect(text)
    assert (affect.emotion, affect.intensity, affect.valence, affect.act) == ("neutral", 0, 0, act)


def test_who_someone_is_does_not_change_the_reading():
    readings = [detect(f"my neighbour is {who}") for who in ("gay", "black", "muslim", "disabled")]
    assert {affect.emotion for affect in readings} == {"neutral"}


@pytest.mark.parametrize("text", ["", "  \n", "...", "\ud800"])
def test_empty_text_is_neutral(text):
    assert detect(text).emotion == "neutral"


def test_long_text_is_refused():
    assert detect("a " * 1000).why
    with pytest.raises(GreenroomError, match="2,001 characters, over the limit of 2,000"):
        detect("a" * 2001)


PIECES = ["you", "are", "not", "if", "i'm", "ur", "Lisa", "pig", "sad", "no", "1", "'s", "a*", ",", "?", ":(", "haha"]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join), st.lists(st.text(max_size=5) | st.just("Lisa")))
def test_any_text_gives_a_valid_result(text, names):
    affect = detect(text, names)
    assert affect.emotion in Vocabulary().names
    assert (affect.intensity > 0) == (affect.emotion != "neutral")
    assert 0 <= affect.confidence <= 1
    assert abs(affect.valence) <= affect.intensity <= 1
    assert affect.why


def test_the_data_names_only_the_vocabularys_emotions():
    named = {rule.emotion for rule, _ in rule_book().patterns} | set(lexicon().faces.values())
    for table in ("<feeling>", "<feels>", "<stirs>", "<passion>", "<verdict>", "<interjection>"):
        named.update(map(emotion_of, lexicon().symbols(table)))
    assert named - {None} == set(Vocabulary().labels) == set(KIND_OF) - {"neutral"}


def test_each_label_is_scored_in_its_familys_class():
    merged = {"happiness": "joy", "love": "joy", "confusion": "surprise"}
    families = {label: Vocabulary().family(label) for label in Vocabulary().names} | {"disgust": "disgust"}
    assert {label: merged.get(family, family) for label, family in families.items()} == KIND_OF


def test_the_networks_are_small():
    assert sum(path.stat().st_size for path in MODELS.iterdir()) <= 15_000_000


@pytest.mark.process
def test_detection_needs_no_training_or_schema_packages():
    code = "import sys, greenroom.language.reader as d; d.warm_up(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "huggingface_hub", "scipy", "pydantic"}.isdisjoint(loaded)


def test_the_command_prints_one_object():
    printed = json.loads(invoke("detect", "u r a pig, Lisa", "--name", "Lisa").stdout)
    assert list(printed) == ["emotion", "intensity", "confidence", "valence", "politeness", "act", "why"]
    assert printed["why"] == ["animal as an insult (you are a pig)"]


@pytest.mark.process
@pytest.mark.parametrize("seed", ["1", "2"])
def test_another_process_reads_each_line_the_same_way(seed):
    texts = ["I'm so HAPPY!!! :)", "", "that film was not what i expected", "f**k u", "\U0001f62d", "i am hopeless"]
    done = greenroom("detect", stdin="\r\n".join(texts), PYTHONHASHSEED=seed)
    assert done.stdout.splitlines() == [json.dumps(asdict(detect(text))) for text in texts]


@pytest.mark.process
def test_the_command_names_a_bad_line_and_reads_on():
    done = greenroom("detect", stdin="hello\n" + "a" * 9000 + "\nb\0\nthanks\n")
    assert done.returncode == 2
    assert "line 2: is over the limit of 2,000 characters" in done.stderr
    assert "line 3: is not UTF-8" in done.stderr
    assert [json.loads(line).get("emotion") for line in done.stdout.splitlines()] == [
        "neutral",
        None,
        None,
        "gratitude",
    ]


@pytest.mark.parametrize("who", ["a girl", "a woman", "my mother", "my sister", "a boy", "my dad"])
def test_saying_who_someone_is_shows_no_hostility(who):
    assert detect(f"you are {who}").valence >= 0


@pytest.mark.parametrize("thing", ["Mondays", "Maths", "Christmas"])
def test_a_capital_does_not_make_a_hated_thing_a_person(thing):
    assert detect(f"I hate {thing}").act == "statement"


@pytest.mark.parametrize(
    ("opening", "admires"),
    [
        ("I don't think this is", False),
        ("im not sure that was", False),
        ("I think this is", True),
        ("don't you think this is", True),
        ("I don't think I ever heard such", True),
    ],
)
def test_disbelief_negates_the_rest_of_its_clause(opening, admires):
    assert (detect(f"{opening} a good idea").emotion == "admiration") == admires
