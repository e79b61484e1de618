"""Lines that can be read only with their history. These are examples, and the benchmark has the accuracy."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom.language.emotions import KIND_OF
from greenroom.language.reader import read_line, remembered
from greenroom.language.typed_conversation import TypedConversation
from greenroom.language.words.cast import Cast
from greenroom.language.words.normalising import normalise
from running import greenroom, invoke

CLASS = ["Lisa", "Mayid", "Elise", "Dave", "Mrs Parton"]
BULLYING = ["Elise: hi everyone", "Mayid: nobody even likes u lisa go back to ur old school"]


def last(*lines, names=CLASS):
    conversation = TypedConversation(names)
    return [conversation.read(line) for line in lines][-1]


@pytest.mark.parametrize(
    ("lines", "to", "purpose", "kind"),
    [
        ([], "Lisa", "attack", "anger"),
        (["Lisa: i hate u mayid ur such a bully!!"], "Mayid", "protest", "anger"),
        (["Lisa: miss mayid is being horrible to me", "Mayid: omg ur such a snitch"], "Lisa", "attack", "anger"),
        (["Lisa: miss can i talk to u pls"], "Mrs Parton", "ask_help", None),
        (["Elise: say sorry to her mayid"], "Mayid", "defend", "anger"),
        (["Mayid: so stupid and ugly"], "Lisa", "attack", None),
    ],
)
def test_whom_a_line_is_for_and_why_it_is_said(lines, to, purpose, kind):
    reading = last(*BULLYING, *lines)
    assert (reading.to, reading.purpose) == (to, purpose)
    assert kind in (None, KIND_OF[reading.affect.emotion])
    assert purpose != "attack" or (reading.affect.act, reading.about) == ("insult", "Lisa")


@pytest.mark.parametrize(
    ("lines", "emotions"),
    [
        (["Lisa: its not funny, everyones laughing at me \U0001f62d\U0001f62d"], "sadness embarrassment"),
        (["Lisa: i wish i never came to this school"], "sadness"),
        (["Elise: say sorry to her mayid"], "reproach"),
        (["Lisa: stop it \U0001f62d", "Mayid: cry about it \U0001f602"], "gloating"),
        (["Dave: I never loved anybody until I met you"], "love"),
    ],
)
def test_what_the_speaker_feels(lines, emotions):
    assert last(*BULLYING, *lines).affect.emotion in emotions.split()


def test_the_same_words_are_banter_between_friends_and_an_attack_on_someone_who_is_hurt():
    joking = "Dave: i just walked into a door lmaooo", "Mayid: hahaha no way", "Dave: in front of everyone \U0001f602"
    hurting = "Mayid: nobody wants u here dave", "Dave: please leave me alone"
    assert last(*joking, "Mayid: ur such an idiot \U0001f602").purpose == "banter"
    assert last(*hurting, "Mayid: ur such an idiot \U0001f602").purpose == "attack"


def test_plain_encouragement_after_an_insult_is_no_attack():
    reading = last(*BULLYING, "Dave: Don't worry, you can do it!")
    assert (reading.affect.act, reading.purpose == "attack") == ("encouragement", False)


@pytest.mark.parametrize(
    ("line", "others"),
    [
        ("Dave: lisa is really scared", {"Lisa": "fear"}),
        ("Dave: Lisa is sad and Mayid is furious", {"Lisa": "sadness", "Mayid": "anger"}),
        ("Dave: you look sad lisa", {"Lisa": "sadness"}),
        ("Dave: stop it mayid shes upset", {"Lisa": "sadness"}),
        ("Dave: is lisa scared?", {}),
        ("Dave: lisa isnt scared", {}),
        ("Dave: my brother is furious", {}),
        ("Dave: i am scared", {}),
    ],
)
def test_feelings_that_a_line_ascribes_to_others(line, others):
    assert last(*BULLYING, line).others == others


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("pete come here", [("Peter Jones",)]),
        ("peterrr", [("Peter Jones",)]),
        ("ask petre", [("Peter Jones",)]),
        ("peters bag", [("Peter Jones",)]),
        ("mr jones", [("Mr_Jones",)]),
        ("jones", [("Peter Jones", "Mr_Jones")]),
        ("sir", [("Mr_Jones",)]),
        ("@wolf", [("DarkWolf99",)]),
        ("hi o\u2019neil", [("O'Neil",)]),
        ("mom", [("Janet",)]),
        ("my pet is a jonquil", []),
    ],
)
def test_people_are_named_in_part_by_title_and_by_mistake(text, names):
    cast = Cast.of(["Peter Jones", "Mr_Jones", "DarkWolf99", "O'Neil", "Janet"], {"Janet": ["Mum"]})
    assert [each.names for each in normalise(text, cast).mentions] == names


@pytest.mark.parametrize("text", ["you are an idiot", "shut up bo i hate u"])
def test_an_angry_line_is_not_taken_to_be_fond(text):
    reading = last("Bo: the bus leaves at four", f"Ana: {text}", names=["Ana", "Bo", "Cy"])
    assert (reading.purpose, reading.affect.act == "affection") == ("attack", False)


@pytest.mark.parametrize(
    ("line", "to"),
    [
        ("Ana: thanks will", "Will"),
        ("Ana: may can u help me", "May"),
        ("Ana: miss can i go to the toilet", "Miss"),
        ("Ana: i will miss u so much bo", "Bo"),
        ("Ana: yes i may come later", "Bo"),
    ],
)
def test_names_that_are_also_words(line, to):
    assert last("Bo: ana are you coming?", line, names=["Ana", "Bo", "Will", "May", "Miss"]).to == to


@pytest.mark.parametrize("text", ["", "\u4f60\u597d\u5417", "\u043f\u0440\u0438\u0432\u0435\u0442!", "..."])
def test_a_line_with_no_english_words_is_neutral(text):
    reading = last(*BULLYING, f"Mayid: {text}")
    assert (reading.affect.emotion, reading.purpose, reading.others) == ("neutral", "none", {})


def test_two_thousand_emoji_are_read_as_a_few():
    assert last("Lisa: " + "\U0001f602" * 2000).affect.emotion == last("Lisa: " + "\U0001f602" * 2).affect.emotion


PIECES = ["will", "May", "miss", "u", "are", "sad", "@", "'s", "ss", "she", "is", "\U0001f62d", ",", "?", "[CLS]"]


@settings(max_examples=40)
@given(
    st.lists(st.text(min_size=1, max_size=5) | st.sampled_from(PIECES), min_size=1, max_size=4, unique=True),
    st.lists(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join), max_size=4),
)
def test_any_conversation_names_only_others_in_its_cast(names, texts):
    history = []
    for number, text in enumerate(texts):
        speaker = names[number % len(names)]
        history = remembered(history, read_line(text, speaker, Cast.of(names), history))
        assert {history[-1].to, history[-1].about, *history[-1].others} <= {None, *names} - {speaker}


def test_the_command_adds_to_and_others():
    names = [word for name in CLASS for word in ("--name", name)]
    printed = json.loads(invoke("detect", "--conversation", *names, "DAVE: mayid, lisa is scared").stdout)
    assert list(printed) == [
        "emotion",
        "intensity",
        "confidence",
        "valence",
        "politeness",
        "act",
        "why",
        "to",
        "others",
    ]
    assert (printed["to"], printed["others"]) == ("Mayid", {"Lisa": "fear"})


@pytest.mark.process
def test_the_command_keeps_in_step_and_names_each_faulty_line():
    typed = "\ufeffLisa: hi mayid\r\n\r\nno speaker here\r\nLiza: hello\r\nMayid: at 10:30\r\n"
    done = greenroom("detect", "--conversation", "--name", "Lisa", "--name", "Mayid", stdin=typed)
    assert [json.loads(line).get("to", "error") for line in done.stdout.splitlines()] == [
        *("Mayid", None, "error", "error", "Lisa")
    ]
    assert done.returncode == 2
    assert "line 3: 'no speaker here' has no speaker" in done.stderr
    assert "line 4: unknown speaker 'Liza'; did you mean 'Lisa'?" in done.stderr


def test_with_no_names_whoever_speaks_joins_the_cast():
    assert last("Ana: hi all", "Bo: hello", "Cy: ana are you ok", names=[]).to == "Ana"
