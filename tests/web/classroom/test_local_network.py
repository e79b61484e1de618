"""`serve --lan`, from a browser on another computer."""

from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from browsers import WITHOUT_WEBGL, chromium, chromium_path, page_opener
from classroom import serving
from classroom_pages import Lesson, button, heard, region, say
from network_namespaces import two_computers


@pytest.mark.browser
@pytest.mark.process
def test_a_lesson_is_joined_from_another_computer_at_the_address_that_was_printed(tmp_path):
    with (
        two_computers() as (laptop, other),
        serving(tmp_path / "data", "--lan", through=laptop.prefix) as served,
        chromium(WITHOUT_WEBGL, other.launcher(chromium_path(), tmp_path)) as browser,
        page_opener(browser) as open_page,
    ):
        assert served.url == f"http://{laptop.address}:{served.port}/"
        assert "not encrypted" in served.log.read_text()
        with pytest.raises(Error, match="ERR_CONNECTION_REFUSED"):
            open_page(served.director_link)  # Its loopback address is the laptop's own.

        lesson = Lesson(replace(served, director_link=f"{served.url}director#token={served.token}"), open_page)
        director, lisa = lesson.director, lesson.actor("Lisa")
        assert not lisa.evaluate("isSecureContext"), "a page on a local network lacks what only safe origins have"
        button(lesson.room, "Action").click()
        expect(region(lisa, "Chat")).to_contain_text("On stage")
        say(lisa, "Hello from across the room")
        expect(heard(lesson.room)).to_contain_text("Hello from across the room")
        expect(lisa.locator("greenroom-stage").get_by_text("Mrs Parton").first).to_be_attached()
        button(lesson.room, "Cut").click()
        expect(lisa.get_by_role("heading", level=1)).to_have_text("Cut! Well done.")

        lesson.go("Debrief")
        with director.expect_download() as download:
            button(director, "CSV").click()
        assert "across the room" in Path(download.value.path()).read_text("utf-8-sig")
        director.get_by_role("button", name="Join code").click()
        expect(director.get_by_role("dialog")).to_contain_text(f"{laptop.address}:{served.port}")
