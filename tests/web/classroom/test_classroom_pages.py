"""The role-play pages in a real browser, against `greenroom serve`."""

import csv
import io
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from classroom import serving
from classroom_pages import FEW_FRAMES, LOSSY_NETWORK, PHONE, Lesson, button, heard, region, say
from video_files import video_file

MARKUP = "<img src=x onerror=reportError(1)><b>hi</b> &amp;"
UNLABELLED = """() => [...document.querySelectorAll("button, input, select, a, img, video")]
  .filter((each) => !(each.ariaLabel || each.labels?.length || each.hasAttribute("alt") || each.innerText.trim()))
  .map((each) => each.outerHTML)"""


def test_a_whole_lesson_from_action_to_cut_to_replay(served, open_page):
    lesson = Lesson(served, open_page, pupils=8)
    director, room = lesson.director, lesson.room
    assert "token" not in director.url
    lisa, mayid = lesson.actor("Lisa"), lesson.actor("Mayid")
    say(lisa, "Hello from the green room")
    expect(heard(mayid)).to_contain_text("Hello from the green room")

    button(room, "Action").click()
    expect(region(mayid, "Chat")).to_contain_text("On stage")
    say(mayid, "Lisa, you are a stupid loser")
    expect(heard(room).locator(".line", has=director.get_by_text("AI", exact=True)).first).to_contain_text("Dave")
    say(lisa, "I am so happy today")
    lisa.get_by_role("button", name="read as happy").click()
    expect(region(director, "Alerts")).to_contain_text("Lisa shows joy, which does not fit the role")
    button(lisa.get_by_role("dialog"), "ashamed").click()
    expect(heard(mayid).locator(".line", has_text="so happy today")).to_contain_text("ashamed")
    expect(lisa.locator("greenroom-stage").get_by_text("Mrs Parton").first).to_be_attached()

    say(lesson.seat("Lisa"), "Tell Dave how it feels")
    say(lesson.everyone, "One minute left")
    expect(mayid.get_by_role("complementary", name="From the director")).to_contain_text("One minute left")
    expect(heard(lisa)).to_contain_text("Tell Dave how it feels")
    assert "Tell Dave" not in mayid.content()

    say(mayid, "ring me on 07700 900123")
    button(region(director, "Alerts").get_by_role("listitem").filter(has_text="phone number"), "Hide line").click()
    expect(heard(lisa)).to_contain_text("The director hid this line.")
    assert "07700" not in lisa.content()

    button(lesson.everyone, "Freeze").click()
    expect(region(lisa, "Chat")).to_contain_text("has frozen the scene")
    button(lesson.everyone, "Action").click()
    expect(region(director, "Room 2")).to_contain_text("On stage")
    button(lesson.everyone, "Cut").click()
    expect(lisa.get_by_role("heading", level=1)).to_have_text("Cut! Well done.")
    button(lisa, "Watch the replay").click()
    expect(region(lisa, "Replay")).to_contain_text("stupid loser")
    lisa.close()
    mayid.close()

    lesson.go("Debrief")
    replay = region(director, "Replay")
    replay.get_by_role("listitem").filter(has_text="stupid loser").get_by_role("button", name="Go to").click()
    expect(replay.locator("greenroom-stage")).to_contain_text("Lisa, you")
    expect(replay.get_by_role("list", name="Who spoke")).to_contain_text(re.compile(r"Lisa +\d+% 1 line, 5 words"))
    expect(replay.get_by_role("list", name="Emotions over time").get_by_title("ashamed").first).to_be_attached()
    expect(director.get_by_text("When did it stop being a joke?")).to_be_visible()
    before = replay.get_by_role("slider").input_value()
    button(replay, "Play").click()
    expect(replay.get_by_role("slider")).not_to_have_value(before)

    button(director, "Compare two groups").click()
    second = region(director, "Second replay")
    expect(second.get_by_role("img", name="The replay of Room 2")).to_be_attached()
    second.get_by_label("Room", exact=True).select_option(label="Room 1")
    second.get_by_label("Relationships").select_option("friend")
    expect(second).to_contain_text("stupid loser")
    lanes = [each.locator(".lane span").evaluate_all("all => all.map((x) => x.title)") for each in (replay, second)]
    assert lanes[0] != lanes[1]

    with director.expect_download() as download:
        button(director, "CSV").click()
    cells = {
        cell for row in csv.reader(io.StringIO(Path(download.value.path()).read_text("utf-8-sig"))) for cell in row
    }
    assert "Lisa, you are a stupid loser" in cells
    assert not any("07700" in cell or "Tell Dave how" in cell for cell in cells)


def test_a_pupil_on_a_phone_needs_only_a_keyboard_and_markup_stays_text(served, open_page):
    lesson = Lesson(served, open_page, size=PHONE)
    page = open_page(f"{served.url}?quality=flat", PHONE, FEW_FRAMES)

    def sound(checked):
        assert checked.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
        assert checked.evaluate(UNLABELLED) == []

    def press(target, key="Enter", moving="Tab"):
        expect(target).to_be_attached()
        sound(page)
        for _ in range(40):
            if target.evaluate("(target) => target === document.activeElement"):
                return page.keyboard.press(key)
            page.keyboard.press(moving)
        pytest.fail("the keyboard never reached it")

    expect(page.get_by_label("Type the code")).to_be_focused()
    page.keyboard.type("wrong\n")
    expect(page.get_by_role("alert")).to_contain_text("code")
    page.keyboard.press("Control+a")
    page.keyboard.type(f"{lesson.code.lower()}\n")
    press(page.get_by_role("button", name=re.compile("^Lisa")))
    expect(page.get_by_role("heading", level=1, name="School bullying")).to_be_focused()
    press(button(page, "Go to the dressing room"))
    press(page.get_by_role("radio", name="Bob"), "ArrowRight")
    press(button(page, "Go to the green room"))
    expect(page.get_by_role("textbox")).to_be_focused()
    page.keyboard.type(f"{MARKUP}\n{'W' * 300}\n")
    for each in (page, lesson.room):
        expect(heard(each).locator(".words")).to_have_text([MARKUP, "W" * 300])
    expect(page.get_by_role("textbox")).to_be_in_viewport()
    press(button(page, "Outfit"), moving="Shift+Tab")
    expect(page.get_by_role("radio", name="Long", exact=True)).to_be_checked()
    press(button(page, "Ask for help"), moving="Shift+Tab")
    page.keyboard.type(f"{MARKUP}\n")
    expect(button(page, "Teacher told")).to_be_focused()
    expect(region(lesson.director, "Alerts")).to_contain_text(MARKUP)
    sound(lesson.director)
    button(lesson.room, "Action").press("Enter")
    expect(button(lesson.room, "Freeze")).to_be_focused()
    for name, shown in (("Debrief", "Who spoke"), ("Class", "Role cards"), ("New class", "Set up a class")):
        lesson.go(name)
        expect(lesson.director.get_by_role("heading", name=shown)).to_be_attached()
        sound(lesson.director)


def test_no_line_is_lost_or_doubled_by_a_reload_or_a_crash(tmp_path, open_page):
    with serving(tmp_path / "data") as first:
        lesson = Lesson(first, open_page)
        page = lesson.actor("Lisa", before=LOSSY_NETWORK)
        said = []
        for lost in ("requests", "answers"):
            page.evaluate("(lost) => { window.losing = lost; }", lost)
            said.append(f"The network lost its {lost}")
            say(page, said[-1])
            expect(page.get_by_text("Sending…")).to_be_visible()
            page.reload()
            expect(heard(page).locator(".words")).to_have_text(said)
        first.process.kill()
        expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
        said.append("Typed while it was down")
        say(page, said[-1])
    with serving(tmp_path / "data", port=first.port):
        for each in (page, lesson.room):
            expect(heard(each).locator(".words")).to_have_text(said)
        expect(page.get_by_text("Sending…")).to_have_count(0)
        reopened = page.context.new_page()
        page.close()
        reopened.goto(f"{first.url}?quality=flat")
        button(reopened, "Go back to my seat").click()
        expect(reopened.get_by_role("textbox", name="Speak as Lisa")).to_be_visible()

        # Next period, somebody else has the laptop.
        button(lesson.room, "Action").click()
        button(lesson.room, "Cut").click()
        expect(reopened.get_by_role("heading", level=1)).to_have_text("Cut! Well done.")
        assert "token" not in reopened.evaluate("JSON.stringify(localStorage)")
        button(reopened, "Join another class").click()
        button(reopened, "Leave").click()
        reopened.reload()
        expect(reopened.get_by_label("Type the code")).to_be_visible()
        expect(button(reopened, "Go back to my seat")).to_have_count(0)


def test_a_latecomer_is_known_to_the_director_before_they_are_ready(served, open_page):
    lesson = Lesson(served, open_page)
    button(lesson.room, "Action").click()
    page = lesson.pupil(before=LOSSY_NETWORK)
    page.get_by_role("button", name=re.compile("^Lisa")).click()
    expect(page.get_by_role("alert")).to_contain_text("Your group has started")
    expect(button(lesson.room, "Lisa reading")).to_be_visible()
    expect(lesson.director.get_by_text("1 pupil joined, 0 ready")).to_be_visible()
    say(lesson.seat("Lisa"), "Take your time")
    expect(page.get_by_role("complementary", name="From the director")).to_contain_text("Take your time")

    button(page, "Got it").click()
    button(page, "Go to the dressing room").click()
    button(page, "Join your group").click()
    expect(page.get_by_role("textbox")).to_be_focused()
    page.evaluate("window.losing = 'requests'")
    for text in ("one", "two", "three"):
        say(page, text)
    expect(region(page, "Chat")).to_contain_text("Wait until your earlier lines have been sent")

    button(lesson.seat("Lisa"), "Remove from class").click()
    button(lesson.director, "Remove and lock").click()
    expect(page.get_by_text("taken you out of this class")).to_be_visible()
    page.get_by_label("Type the code").fill(lesson.code)
    button(page, "Join").click()
    expect(page.get_by_role("alert")).to_contain_text("closed to newcomers")


def test_the_director_introduces_plays_mutes_removes_and_deletes(served, open_page, tmp_path):
    Lesson(served, open_page).director.close()
    lesson = Lesson(served, open_page)
    director, page = lesson.director, lesson.actor("Lisa")
    lesson.seat("Mrs Parton").get_by_role("radio", name="Me", exact=True).check()
    expect(lesson.room.get_by_role("textbox", name="As Mrs Parton")).to_be_attached()
    director.keyboard.press("Escape")
    say(lesson.room, "Good morning, Lisa")
    expect(heard(page)).to_contain_text(re.compile("Mrs Parton.*Good morning, Lisa"))

    button(lesson.seat("Lisa"), "Mute").click()
    expect(region(page, "Chat")).to_contain_text("has muted you")
    say(page, "kept for later")
    button(director, "Unmute").click()
    expect(button(page, "Send")).to_be_enabled()
    expect(page.get_by_role("textbox")).to_have_value("kept for later")
    director.keyboard.press("Escape")

    lesson.go("Class")
    Image.new("RGB", (32, 18), "teal").save(tmp_path / "introduction.png")
    button(page, "Story").click()
    director.get_by_label("Your own introduction").set_input_files(tmp_path / "introduction.png")
    expect(page.get_by_role("img", name="The director's introduction")).to_have_js_property("naturalWidth", 32)
    (tmp_path / "introduction.webm").write_bytes(video_file("webm", "libvpx-vp9"))
    director.get_by_label("Your own introduction").set_input_files(tmp_path / "introduction.webm")
    expect(page.locator("video")).to_have_js_property("videoWidth", 64)

    lesson.go("Rooms")
    button(lesson.seat("Lisa"), "Remove from class").click()
    button(director, "Remove").click()
    expect(page.get_by_text("taken you out of this class")).to_be_visible()
    other = lesson.pupil()
    expect(other.get_by_role("heading", name="Choose your role")).to_be_visible()
    lesson.go("Class")
    button(director, "Delete this class").click()
    button(director, "Delete for good").click()
    expect(other.get_by_role("alert")).to_contain_text("no longer open")

    expect(director.get_by_role("button", name="Open School bullying").first).to_be_attached()
    button(director, "Make your own from this one").click()
    director.keyboard.type("At the bus stop\n")
    expect(director.get_by_role("link", name="Open the studio")).to_be_visible()
    director.keyboard.press("Escape")
    expect(director.get_by_role("radio", name=re.compile("Yours"))).to_be_attached()
