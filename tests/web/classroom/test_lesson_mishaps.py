"""Closed tabs, slow networks, small screens and double clicks, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from classroom_pages import FAILING_NETWORK, FEW_FRAMES, PHONE, SLOW_NETWORK, Lesson, button, heard, region, say

ABOVE_A_KEYBOARD = {"width": 360, "height": 340}
AT_THE_END = "(log) => log.scrollHeight - log.scrollTop - log.clientHeight < 2"


def reopened(page, lesson, minutes_later=0):
    """The tab is closed, and the code typed in a new one."""
    context = page.context
    page.close()
    page = context.new_page()
    page.add_init_script(f"{FEW_FRAMES} const now = Date.now; Date.now = () => now() + {minutes_later} * 60000;")
    page.goto(f"{lesson.served.url}?quality=flat")
    say(page, lesson.code.lower())
    return page


@pytest.mark.thorough
def test_retyping_the_code_offers_the_seat_for_ten_minutes_and_until_cut(served, open_page):
    lesson = Lesson(served, open_page)
    page = reopened(lesson.actor("Lisa"), lesson)
    expect(button(page, "No, I am someone new")).to_be_visible()
    expect(page.get_by_text("Were you Lisa in Room 1")).to_be_visible()
    button(page, "Go back to my seat").click()
    expect(page.get_by_role("textbox", name="Speak as Lisa")).to_be_visible()
    expect(lesson.director.get_by_text("1 pupil joined")).to_be_visible()

    page = reopened(page, lesson, minutes_later=11)
    page.get_by_role("button", name=re.compile("^Dave")).click()
    expect(button(page, "Go to the dressing room")).to_be_visible()
    page.goto("about:blank")  # So that it never hears of Cut.
    button(lesson.room, "Action").click()
    button(lesson.room, "Cut").click()
    expect(lesson.room).to_contain_text("Finished")
    page = reopened(page, lesson, minutes_later=12)
    expect(page.get_by_role("heading", level=1)).to_have_text("The scene is over")
    expect(page.get_by_text("When did it stop being a joke?")).to_be_visible()
    expect(page.get_by_text("Taken")).to_have_count(0)


@pytest.mark.thorough
def test_on_a_phone_the_chat_stays_usable_and_nothing_typed_is_lost(served, open_page):
    lesson = Lesson(served, open_page)
    page = lesson.actor("Lisa", size=PHONE)
    box, chat = page.get_by_role("textbox"), heard(page)
    box.fill("half a li")
    page.reload()
    expect(box).to_have_value("half a li")
    button(page, "Outfit").click()
    button(page, "Go to the green room").click()
    expect(box).to_have_value("half a li")
    box.fill("")
    page.keyboard.insert_text("word " * 70)
    box.press("Enter")
    expect(page.get_by_text("49 characters too long")).to_be_visible()
    expect(box).to_have_value("word " * 70)

    page.set_viewport_size(ABOVE_A_KEYBOARD)
    for number in range(3):
        say(page, f"{number} " + "a long line " * 15)
        expect(chat.locator(".line")).to_have_count(number + 1)
    for control in (button(page, "Ask for help"), box, button(page, "Send")):
        expect(control).to_be_in_viewport(ratio=1)
    assert chat.bounding_box()["height"] > 170

    chat.evaluate("(log) => { log.scrollTop -= 60; }")
    expect(button(page, "New lines")).to_have_count(0)
    say(lesson.everyone, "From someone else")
    button(page, "New lines").click(trial=True)
    assert not chat.evaluate(AT_THE_END)
    button(page, "New lines").click()
    assert chat.evaluate(AT_THE_END)
    chat.evaluate("(log) => { log.scrollTop -= 60; }")
    say(page, "My own")
    expect(chat.get_by_text("My own")).to_be_in_viewport(ratio=1)

    button(lesson.room, "Action").click()
    button(lesson.room, "Cut").click()
    button(page, "Watch the replay").click()
    play = page.locator(".transport button")
    height = play.bounding_box()["height"]
    assert (
        play.evaluate("(play) => { play.textContent = 'Pause'; return play.getBoundingClientRect().height; }") == height
    )


def test_a_late_line_stays_where_it_was_typed_and_one_that_misses_cut_says_so(served, open_page):
    lesson = Lesson(served, open_page)
    page = lesson.actor("Lisa", before=FAILING_NETWORK)
    page.evaluate("goOffline()")
    say(page, "Only warming up")
    button(lesson.room, "Action").click()
    say(lesson.everyone, "Begin")
    expect(heard(lesson.room)).to_contain_text("Begin")
    page.evaluate("goOnline()")
    for each in (page, lesson.room):
        expect(heard(each)).to_contain_text(re.compile("Only warming up.*Action.*Begin"))

    page.evaluate("goOffline()")
    say(page, "Too late")
    button(lesson.room, "Cut").click()
    expect(lesson.room).to_contain_text("Finished")
    page.evaluate("goOnline()")
    expect(page.get_by_text(re.compile("Not sent.*the scene is over"))).to_be_visible()
    expect(button(page, "Try again")).to_have_count(0)
    button(page, "Watch the replay").click()
    expect(region(page, "Replay")).to_contain_text("Who spoke")
    expect(region(page, "Replay")).not_to_contain_text("warming up")


def test_no_button_acts_twice_however_slow_the_answer(served, open_page):
    def twice_before_the_answer(page, control):
        page.evaluate("hold()")
        control.click()
        control.click(force=True)
        page.evaluate("deliver()")

    def twice_around_the_answer(page, control, answered):
        control.hover()
        page.mouse.down()
        page.mouse.up()
        expect(answered).to_be_visible()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    def once_settled(page, words):
        """Requests are answered in order, so a call for help comes after anything that a click sent."""
        page.locator("button.help").click()
        say(page.get_by_role("dialog"), words)
        expect(region(director, "Alerts")).to_contain_text(words)

    lesson = Lesson(served, open_page, before=SLOW_NETWORK)
    director, page = lesson.director, lesson.pupil(before=SLOW_NETWORK)
    page.get_by_role("button", name=re.compile("^Lisa")).click()
    twice_before_the_answer(page, button(page, "Go to the dressing room"))
    once_settled(page, "first")
    expect(lesson.room.get_by_role("button", name="Lisa dressing")).to_be_visible()
    twice_before_the_answer(page, button(page, "Back to the story"))
    once_settled(page, "second")
    expect(lesson.room.get_by_role("button", name="Lisa reading")).to_be_visible()

    twice_before_the_answer(director, button(director, "Add a room"))
    twice_around_the_answer(director, button(lesson.room, "Action"), button(lesson.room, "Freeze"))
    say(lesson.everyone, "Settled")
    expect(heard(lesson.room)).to_contain_text("Settled")
    expect(lesson.room).to_contain_text("On stage")
    expect(director.locator(".room")).to_have_count(2)


def test_a_rehearsing_teacher_keeps_their_part_through_a_reload(served, open_page):
    lesson = Lesson(served, open_page)
    lesson.seat("Mayid").get_by_role("radio", name="Me", exact=True).check()
    box = lesson.room.get_by_role("textbox", name="As Mayid")
    expect(box).to_be_attached()
    lesson.director.keyboard.press("Escape")
    box.fill("It was only")
    lesson.director.reload()
    box.press("End")
    lesson.director.keyboard.type(" a joke\n")
    expect(heard(lesson.room).locator("[data-kind=say]")).to_contain_text(re.compile("Mayid.*It was only a joke"))


@pytest.mark.thorough
def test_a_teacher_makes_starts_and_deletes_their_own_scenario_and_tells_classes_apart(served, open_page):
    lesson = Lesson(served, open_page)
    director, title = lesson.director, "Amina's phone"
    lesson.go("New class")
    director.get_by_label("Number of pupils").fill("150")
    expect(director.get_by_text("96 seats. 54 pupils would have none")).to_be_visible()
    director.get_by_label("Number of pupils").fill("0")
    button(director, "Make your own from this one").click()
    say(director.get_by_role("dialog"), title)
    expect(director.get_by_role("link", name="Open the studio")).to_be_visible()
    director.keyboard.press("Escape")
    for name in (title, f"{title} (2)"):
        expect(director.get_by_role("radio", name=title)).to_be_checked()
        button(director, "Start the class").click()
        expect(director.get_by_role("heading", level=1)).to_have_text(name)
        lesson.go("New class")
    button(director, f"Delete the scenario {title}").click()
    button(director, "Delete for good").click()
    expect(director.get_by_role("radio", name=title)).to_have_count(0)
    assert not list((served.data / "scenarios").iterdir())
    lesson.go("Class")
    button(director, "Delete this class").click()
    expect(director.get_by_role("dialog")).to_contain_text(f"Delete {title} (2)?")
