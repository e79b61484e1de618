"""`greenroom stage` and its page's address."""

import re
import socket
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from greenroom.base.errors import GreenroomError
from greenroom.net.address import listen, listen_for_browsers, parse_public_url
from running import greenroom, stage_process


@pytest.mark.process
def test_with_no_display_it_points_to_a_page_that_it_serves(tmp_path):
    log = tmp_path / "log"
    with stage_process(log, "--public-url", "https://school.test/stage", GREENROOM_TOKEN="a b&c") as stage:
        own, public = (stage.process.stdout.readline().decode().rstrip() for _ in range(2))
        address = re.fullmatch(r"viewer at (http://127\.0\.0\.1:\d+/)#token=a\+b%26c", own)[1]
        assert public == "viewer at https://school.test/stage/#token=a+b%26c"
        with build_opener(ProxyHandler({})).open(Request(address, headers={"Host": "school.test"})) as response:
            assert b"viewer/page.js" in response.read()
    assert "in a browser" in log.read_text()
    assert stage.process.returncode == 0


def test_the_page_takes_the_next_port_unless_that_is_busy():
    with listen("127.0.0.1", 0, None) as busy:
        port = busy.getsockname()[1]
        with listen_for_browsers("127.0.0.1", None, None, port - 1) as other:
            assert other.getsockname()[1] != port
    with listen_for_browsers("127.0.0.1", None, None, port - 1) as following:
        assert following.getsockname()[1] == port


@pytest.mark.process
def test_each_origin_that_is_named_is_let_in(tmp_path):
    options = "--allow-origin", "HTTPS://A.test:443/", "--allow-origin", "http://b.test"
    with stage_process(tmp_path / "log", *options) as stage:
        script = stage.process.stdout.readline().decode().split()[-1] + "greenroom-stage.js"
        for origin in ("https://a.test", "http://b.test"):
            with build_opener(ProxyHandler({})).open(Request(script, headers={"Origin": origin})) as response:
                assert response.headers["Access-Control-Allow-Origin"] == origin


@pytest.mark.process
def test_a_busy_web_port_that_was_asked_for_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        done = greenroom("stage", "--port", 0, "--web-port", busy.getsockname()[1])
    assert (done.returncode, done.stdout) == (2, "")
    assert "--web-port" in done.stderr


@pytest.mark.parametrize(
    "text", ["", "school.test", "ftp://a.test", "http://", "http://a:b", "http://a/#x", "http://u@a"]
)
def test_a_public_url_must_be_a_pages_address(text):
    with pytest.raises(GreenroomError, match="--public-url"):
        parse_public_url(text)
