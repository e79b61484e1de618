"""The page's sound, as it reaches the loudspeaker of a real browser."""

import pytest
from playwright.sync_api import expect

from browsers import serving
from greenroom.stage.live import LiveStage
from listening import TAP, heard
from running import PAIR
from tones import RATE, breaks, in_chunks, sounded, tone
from waiting import wait_for


@pytest.fixture
def live(tmp_path):
    (tmp_path / "pair.toml").write_text(PAIR)
    return LiveStage(tmp_path / "pair.toml")


def wait_for_tone(page, seconds=0.2):
    def is_pure():
        samples, _ = heard(page, round(seconds * RATE))
        return len(samples) > 0.9 * seconds * RATE and not len(breaks(samples))

    wait_for(is_pure, "a pure tone")


def wait_for_silence(page):
    wait_for(lambda: abs(heard(page, RATE // 5)[0]).max() < 0.001, "silence")


def test_a_page_that_joins_mid_line_asks_for_a_click_and_hears_the_rest_without_a_break(open_page, live):
    with serving(live) as server:
        for event in in_chunks(tone(100, rate=11_025), 8001, rate=11_025):
            live.send(event)
        wait_for(lambda: live.time > 1, "the line to be under way")
        live.pause(True)
        page = open_page(f"{server.url}?quality=flat", before=TAP, bypass_csp=True)
        # Looking for an element counts as a click, so the browser's refusal must come first.
        with page.expect_console_message(lambda message: "AudioContext" in message.text):
            live.pause(False)
        page.get_by_role("button", name="Turn on sound").click()
        wait_for_tone(page, 1.5)
        page.get_by_role("button", name="Mute").press("Enter")
        wait_for_silence(page)
        page.get_by_role("button", name="Turn on sound").click()
        wait_for_tone(page)
        live.pause(True)
        wait_for_silence(page)
        live.pause(False)
        wait_for_tone(page)
        live.send({"type": "cancel", "character": "lisa"})
        wait_for_silence(page)


def test_a_page_offers_sound_only_when_there_is_some(open_page, live):
    with serving(live) as server:
        page = open_page(f"{server.url}?quality=flat&muted")
        live.send({"type": "say", "character": "dave", "text": "Silently.", "seconds": 500})
        expect(page.get_by_text("Silently.")).to_be_attached()
        assert page.get_by_role("button").count() == 0
        live.send({"type": "cancel", "character": "dave"})  # Or Lisa would wait for her turn.
        live.send(sounded(tone(60)))
        page.get_by_role("button", name="Turn on sound").click()
        expect(page.get_by_role("button", name="Mute")).to_be_visible()
