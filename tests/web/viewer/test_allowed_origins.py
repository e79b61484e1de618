"""--allow-origin: what it accepts, and what the server then tells a browser."""

import http.client
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from browsers import paused_stage, serving
from greenroom.base.errors import GreenroomError
from greenroom.net.address import parse_allowed_origin
from waiting import PATIENCE, wait_for

SCRIPT = "/greenroom-stage.js"
SHOP = "https://shop.test"


@pytest.fixture(scope="module")
def server():
    with serving(paused_stage("school_gate"), "secret", allowed_origins=[parse_allowed_origin(SHOP)]) as started:
        yield started


def ask(server, path, headers, method="GET"):
    with closing(http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("HTTPS://Shop.Test:443/", SHOP),
        ("http://localhost:80", "http://localhost"),
        ("http://localhost:443/", "http://localhost:443"),
        ("http://[0:0::1]:8000", "http://[::1]:8000"),
        ("https://bücher.test", "https://xn--bcher-kva.test"),
    ],
)
def test_an_origin_is_read_as_a_browser_would_write_it(typed, meant):
    assert str(parse_allowed_origin(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("https://shop.test/page.html", "write https://shop.test$"),
        ("https://shop.test?", "write https://shop.test$"),
        ("localhost:8000", "http:// or https://"),
        ("", "http:// or https://"),
        ("*", "wildcard"),
        ("https://*.shop.test", "wildcard"),
        ("null", "serve the page"),
        ("file:///page.html", "serve the page"),
        ("http://a.test,http://b.test", "repeat"),
        *((each, "not the address") for each in ("ws://a.test", "http://a:0", "http://a:b", "http://a;b", "http://[")),
    ],
)
def test_a_bad_origin_is_told_what_to_write(typed, advice):
    with pytest.raises(GreenroomError, match=f"^--allow-origin .*{advice}"):
        parse_allowed_origin(typed)


def test_an_allowed_site_may_read_and_frame_but_still_needs_the_token_and_a_known_host(server):
    response = ask(server, "/", {"Origin": SHOP})
    assert (response.headers["Access-Control-Allow-Origin"], response.headers["Vary"]) == (SHOP, "Origin")
    assert f"frame-ancestors 'self' {SHOP};" in response.headers["Content-Security-Policy"]
    assert ask(server, "/assets/0", {"Origin": SHOP}, "OPTIONS").status == 204
    assert ask(server, "/assets/0", {"Origin": SHOP}).status == 403
    assert ask(server, "/", {"Origin": SHOP, "Host": "shop.test"}).status == 403


@pytest.mark.parametrize("origin", ["http://shop.test", "https://shop.test:8443", "https://a.shop.test", "null"])
def test_any_other_site_is_refused_and_may_read_only_why(server, origin):
    for path in ("/", "/static/embedding/element.js", "/events", "/view", "/assets/0"):
        for method in ("GET", "OPTIONS"):
            response = ask(server, path, {"Origin": origin, "Greenroom-Token": "secret"}, method)
            assert (response.status, response.headers["Access-Control-Allow-Origin"]) == (403, None)
    response = ask(server, SCRIPT, {"Origin": origin})
    assert response.status == 403
    assert ("serve the page over HTTP" if origin == "null" else f"--allow-origin {origin} ") in response.text


def test_a_page_that_keeps_trying_does_not_fill_the_log(server, caplog):
    def is_logged():  # The log skips faults that come too thick.
        caplog.clear()
        origin = f"http://a{next(numbers)}.test"
        for _ in range(3):
            ask(server, "/events", {"Origin": origin})
        return f"--allow-origin {origin}" in caplog.text

    numbers = iter(range(10**9))
    wait_for(is_logged, "the advice")
    assert caplog.text.count("--allow-origin") == 1
