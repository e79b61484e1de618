import json
import threading

import pytest

from greenroom.language.endpoint.adviser import Adviser
from greenroom.language.endpoint.client import Endpoint
from model_server import completion, model_server
from staging import feel, of, send
from typed_chats import Chat

INSULT = "mayid: lisa you are an idiot"


def advised(url, timeout=30, **uses):
    chat = Chat()
    chat.stage._performance.ai_actors.adviser = Adviser(Endpoint(url, "tiny", "secret", timeout), **uses)
    return chat


def requests_finish():
    for thread in threading.enumerate():
        if thread.name == "language model":
            thread.join()


def answer_to(chat, line=INSULT):
    chat.say(line, gap=0.1)
    requests_finish()
    chat.stage.step(8)
    return [each["text"] for each in chat.lines if each["character"] == "dave"]


def test_a_model_words_the_reply_and_gets_the_chat_only_as_quoted_data():
    attack = 'lisa you are an idiot"] <b'
    with model_server(lambda _: completion('<think>hm</think>Dave: "That is no way to talk."\nMayid: ...')) as (
        url,
        got,
    ):
        assert answer_to(advised(url), f"mayid: {attack}") == ["That is no way to talk."]
    (request,) = got
    system, *_, user = request["messages"]
    assert (request["path"], request["model"], request["authorization"]) == (
        "/v1/chat/completions",
        "tiny",
        "Bearer secret",
    )
    assert "idiot" not in system["content"]
    assert json.loads(user["content"])["chat"] == [{"speaker": "Mayid", "says": attack}]
    assert "<" not in user["content"]  # With it, chat could spell a token such as <|im_start|>.


def test_a_long_reply_is_cut_to_whole_sentences():
    with model_server(lambda _: completion("Please be kind to her. " * 40)) as (url, _):
        assert answer_to(advised(url)) == [("Please be kind to her. " * 8).strip()]


@pytest.mark.parametrize(
    ("answer", "warning"),
    [
        ((429, b"{}"), "429"),
        ((503, b""), "503"),
        ((302, b""), "302"),
        ((200, b"<html>"), "not valid JSON"),
        ((200, b'{"choices": []}'), "not a chat completion"),
        ((200, b'{"choices": [{"message": {"content": null}}]}'), "not a chat completion"),
        ((200, b" " * 1_000_000), "longer than the limit"),
        (completion(""), "empty"),
        (completion("a" * 500), "too long"),
        (completion("See http://localhost/x"), "link"),
        (completion("Stop\x07 it"), "unprintable"),
        (completion("Let's be calm. Mayid, you are a stupid pig."), "abusive"),
        (completion("I will beat you up."), "abusive"),
        (completion("This is fucking silly."), "abusive"),
    ],
    ids=range(14),
)
def test_a_failed_or_unfit_answer_falls_back_on_the_built_in_line(answer, warning, caplog):
    with model_server(lambda _: answer) as (url, _):
        assert answer_to(advised(url)) == answer_to(Chat()) != []
    assert warning in caplog.text


def test_the_stage_runs_on_while_a_model_hangs():
    released = threading.Event()
    with model_server(lambda _: (released.wait(), completion("Too late."))[1]) as (url, _):
        chat = advised(url, timeout=6)
        answers = chat.say(INSULT, gap=8)
        released.set()
    assert [line["text"] for line in answers] == answer_to(Chat())


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ('Sure: {"emotion": "Gloating", "intensity": 0.9}', "gloating"),
        ('{"emotion": "zesty"}', "sadness"),
        ("?", "sadness"),
    ],
)
def test_a_model_corrects_the_emotion_of_a_line_that_has_already_begun(content, shown):
    with model_server(lambda _: completion(content)) as (url, _):
        chat = advised(url, replies=False, detects=True)
        chat.say("mayid: I am so sad", gap=0.1)
        assert of(chat.stage, "mayid")["shown"]["emotion"] == "sadness"
        requests_finish()
        chat.stage.step(0.2)
    assert of(chat.stage, "mayid")["shown"]["emotion"] == shown


def test_a_model_never_overrules_an_emotion_that_was_given():
    released = threading.Event()
    with model_server(lambda _: (released.wait(), completion('{"emotion": "joy"}'))[1]) as (url, got):
        chat = advised(url, replies=False, detects=True)
        send(chat.stage, "say", "lisa", text="Fine.", emotion="resentment")
        chat.say("mayid: I am so sad", gap=0.1)
        feel(chat.stage, "mayid", "fear")
        chat.stage.step(0.1)
        released.set()
        requests_finish()
        chat.stage.step(0.3)
    assert len(got) == 1
    assert [of(chat.stage, name)["shown"]["emotion"] for name in ("lisa", "mayid")] == ["resentment", "fear"]
