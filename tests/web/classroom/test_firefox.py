"""A lesson in which the teacher and a pupil both use Firefox."""

import pytest

from firefox import firefox
from waiting import wait_for

ROOM, ALERTS, CHAT, REPLAY = (f'//*[@aria-label="{name}"]' for name in ("Room 1", "Alerts", "Chat", "Replay"))
DIALOG = "//dialog[@open]"
STAGE = """
const viewer = document.querySelector("greenroom-stage")?.shadowRoot.querySelector(".greenroom-viewer");
return [viewer?.dataset.view, viewer?.dataset.state, viewer?.shadowRoot.querySelector(".viewer")?.textContent];
"""


def wait_for_stage(window, view, words):
    def shown():
        drawn_as, state, text = window.run(STAGE)
        return drawn_as == view and state in ("live", "paused") and words in text

    wait_for(shown, f"{words!r} on a {view} stage")


@pytest.mark.browser
def test_a_lesson_is_played_in_firefox_from_joining_to_the_replay(served, display, tmp_path):
    with firefox(tmp_path / "profile", display) as open_window:
        director = open_window(served.director_link.replace("#", "?quality=flat#"))
        director.click("Start the class")
        director.sees("Join the class", DIALOG)
        code = director.run("return document.querySelector('dialog .code').innerText")
        director.click("Close", DIALOG)

        lisa = open_window(f"{served.url}?quality=light")
        lisa.enter("//input", code)
        for name in ("Lisa", "Go to the dressing room", "Go to the green room"):
            lisa.click(name)
        director.click("Action", ROOM)
        lisa.sees("On stage", CHAT)
        lisa.enter(f"{CHAT}//input", "I am so happy today")
        director.sees("I am so happy today", ROOM)
        director.sees("does not fit the role", ALERTS)
        director.enter(f"{ROOM}//input", "One minute left")
        lisa.sees("One minute left")
        wait_for_stage(lisa, "light", "Mrs Parton")

        director.click("Cut", ROOM)
        lisa.sees("Cut! Well done.")
        lisa.leave()
        director.click("Debrief", "//nav")
        director.sees("I am so happy today", REPLAY)
        wait_for_stage(director, "flat", "Lisa")
        director.leave()
