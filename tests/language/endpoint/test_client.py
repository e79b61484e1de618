"""The client against local servers. The errors in LLAMA are those that llama.cpp's server really gave."""

import base64
import json
import logging
import os
import threading

import pytest

from greenroom import GreenroomError
from greenroom.language.endpoint.client import Endpoint
from greenroom.language.endpoint.completions import Prompt
from model_server import completion, model_server, proxy_server
from running import invoke
from waiting import PATIENCE, wait_for

KEY = "sk-secret-1234"
PROMPT = Prompt("Greet.", {"chat": []}, 0.4)
HELLO = completion("Hello.")
LLAMA = {
    "loading": (503, b'{"error":{"message":"Loading model","type":"unavailable_error","code":503}}'),
    "key": (401, b'{"error":{"message":"Invalid API Key","type":"authentication_error","code":401}}'),
    "path": (404, b'{"error":{"message":"File Not Found","type":"not_found_error","code":404}}'),
    "context": (
        400,
        b'{"error":{"code":400,"message":"request (9030 tokens) exceeds the available context size (4096 tokens), try '
        b'increasing it","type":"exceed_context_size_error","n_prompt_tokens":9030,"n_ctx":4096}}',
    ),
}


def client(url, key=KEY, timeout=PATIENCE, proxy=None):
    return Endpoint(url, "tiny", key, timeout, proxy)


def ask(endpoint):
    return endpoint.ask(PROMPT, lambda answer: answer.text).result(PATIENCE)


def error(status, body):
    return status, json.dumps(body).encode()


@pytest.fixture(autouse=True)
def no_proxy_settings(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (LLAMA["key"], "401: Invalid API Key"),
        (LLAMA["path"], "404: File Not Found"),
        (LLAMA["context"], "400: request (9030 tokens) exceeds the available context size"),
        (error(404, {"error": "no model is called tiny"}), "404: no model is called tiny"),
        (error(422, {"detail": [{"loc": ["body", "model"], "msg": "is unknown"}]}), "422: model: is unknown"),
        (error(200, {"error": {"message": "Out of credit"}}), "an error: Out of credit"),
        ((502, b"<h1>Bad\n\x1b[2Jgateway</h1>" + b"x" * 9000), "502: Bad [2Jgateway xxx"),
        (error(401, {"error": {"message": f"Wrong key {KEY}."}}), "Wrong key [hidden]."),
        (error(401, {"error": {"message": "Wrong key sk-sec****1234"}}), "Wrong key [hidden]"),
        (completion(None, refusal="No."), "it refused to answer"),
    ],
    ids=range(10),
)
def test_the_servers_own_message_is_shown_but_never_the_key(answer, shown, caplog):
    with model_server(lambda _: answer) as (url, got):
        assert ask(client(url)) is None
    (message,) = caplog.messages
    assert shown in message
    assert "sk-sec" not in message
    assert (len(got), len(message) < 400) == (1, True)


def test_a_missing_key_is_pointed_out(caplog):
    with model_server(lambda _: LLAMA["key"]) as (url, _):
        ask(client(url, key=None))
    assert "GREENROOM_MODEL_KEY" in caplog.text


def test_an_endpoint_that_has_failed_is_left_alone_for_a_while(caplog):
    with model_server(lambda _: (429, b"")) as (url, got):
        endpoint = client(url)
        assert [ask(endpoint) for _ in range(5)] == [None] * 5
    assert len(got) == 1
    assert ask(client(url)) is None
    assert "cannot be reached" in caplog.text


@pytest.mark.parametrize(
    ("refused", "kept"),
    [
        (["max_tokens"], {"temperature", "max_completion_tokens"}),
        (["temperature"], {"max_tokens"}),
        (["max_tokens", "max_completion_tokens", "temperature"], set()),
    ],
)
def test_refused_parameters_are_left_out_from_then_on(refused, kept):
    def answer(request):
        name = next((name for name in refused if name in request), None)
        return error(400, {"error": {"message": "Not supported here.", "param": name}}) if name else HELLO

    with model_server(answer) as (url, got):
        endpoint = client(url)
        assert [ask(endpoint), ask(endpoint)] == ["Hello."] * 2
    assert len(got) == len(refused) + 2
    assert got[-1].keys() - {"model", "messages", "path", "authorization"} == kept


@pytest.mark.parametrize("text", ["<think>Hm.\n</think>\nHello.", "Hm, a greeting.</think>Hello."])
def test_thinking_is_dropped(text):
    with model_server(lambda _: completion(text)) as (url, _):
        assert ask(client(url)) == "Hello."


@pytest.mark.parametrize("spent", [completion("<think>Hm", "length"), completion("", "length", reasoning_content="Hm")])
def test_a_model_that_thinks_is_given_more_tokens_and_the_user_is_told(spent, caplog):
    with model_server(lambda request: spent if request["max_tokens"] < 1000 else HELLO) as (url, got):
        endpoint = client(url)
        assert [ask(endpoint), ask(endpoint)] == ["Hello."] * 2
    assert len(got) == 3
    assert "thinking used up its answer" in caplog.text
    with model_server(lambda _: spent) as (url, _):
        assert ask(client(url)) is None
    assert "turn thinking off" in caplog.text


def test_the_warm_up_waits_for_a_model_to_load_for_longer_than_a_line_would(caplog):
    caplog.set_level(logging.INFO, "greenroom")
    answers = iter([LLAMA["loading"], HELLO])
    with model_server(lambda _: next(answers)) as (url, _):
        assert client(url, timeout=0.001).warm_up(PROMPT).result(PATIENCE)
    assert "is ready" in caplog.text


def test_a_failed_warm_up_is_reported_and_the_model_is_still_tried(caplog):
    answers = iter([LLAMA["path"], HELLO])
    with model_server(lambda _: next(answers)) as (url, _):
        endpoint = client(url)
        assert endpoint.warm_up(PROMPT).result(PATIENCE) is None
        assert ask(endpoint) == "Hello."
    assert "is not ready: it answered with HTTP status 404" in caplog.text


def test_a_late_answer_names_the_option_that_allows_longer(caplog):
    released = threading.Event()
    with model_server(lambda _: (released.wait(), HELLO)[1]) as (url, _):
        answer = ask(client(url, timeout=0.05))
        released.set()
    assert answer is None
    assert "over 0.05 s; --model-timeout" in caplog.text


def test_cancelling_hangs_up_so_that_the_server_can_stop():
    released = threading.Event()
    with model_server(lambda _: (released.wait(PATIENCE), HELLO)[1]) as (url, got):
        future = client(url).ask(PROMPT, str)
        wait_for(lambda: got, "the request")
        future.cancel()
        wait_for(lambda: "hung_up" in got[0], "the client to hang up")
        released.set()


def test_a_redirect_is_not_followed():
    with (
        model_server(lambda _: HELLO) as (other, reached),
        model_server(lambda _: (307, b"", {"Location": other})) as (url, _),
    ):
        assert (ask(client(url)), reached) == (None, [])


def test_a_proxy_is_used_when_asked_for_and_only_then(monkeypatch):
    with model_server(lambda _: HELLO) as (url, _), proxy_server(url) as (proxy, seen):
        monkeypatch.setenv("http_proxy", proxy)
        assert (ask(client(url)), len(seen)) == ("Hello.", 0)
        assert (ask(client(url, proxy=proxy)), len(seen)) == ("Hello.", 1)
        assert (ask(client(url, proxy="system")), len(seen)) == ("Hello.", 2)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert (ask(client(url, proxy="system")), len(seen)) == ("Hello.", 2)


def test_a_proxy_gets_its_password_and_its_refusals_are_shown_without_it(caplog):
    password = "Basic " + base64.b64encode(b"staff:chalk@dust").decode()
    with model_server(lambda _: HELLO) as (url, _), proxy_server(url, password) as (address, seen):
        proxy = address.replace("//", "//staff:chalk%40dust@")
        assert ask(client(url, proxy=proxy)) == "Hello."
        assert ask(client(url.replace("/v1", "/v2"), proxy=proxy)) is None
        assert ask(client(url.replace("http", "https"), proxy=proxy)) is None
    assert "403: Blocked Ask the school's office." in caplog.text
    assert "the proxy answered with HTTP status 403" in caplog.text
    assert "chalk" not in caplog.text
    assert "Authorization" not in seen[-1]


@pytest.mark.parametrize("url", ["localhost:11434", "file:///tmp/x", "http://", "http://localhost:port/", "http://["])
def test_a_bad_address_is_refused(url):
    with pytest.raises(GreenroomError, match="is not an endpoint"):
        Endpoint(url, "tiny")


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--model-timeout", "0", "more than 0 seconds"),
        ("--model-timeout", "nan", "more than 0 seconds"),
        ("--model-timeout", "121", "at most 120"),
        ("--model-proxy", "socks5://me:chalk@127.0.0.1:1", "not the address of an HTTP proxy"),
        ("--model-proxy", "system", "set HTTP_PROXY"),
    ],
)
def test_a_bad_option_is_refused(option, value, message):
    with model_server(lambda _: HELLO) as (url, got):
        done = invoke("stage", "--headless", "--port", 0, "--model-url", url, "--model", "tiny", option, value)
    assert (done.returncode, got) == (2, [])
    assert message in done.stderr
    assert "chalk" not in done.stderr
