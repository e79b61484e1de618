"""The debrief in a real browser: a replay with a change, another character's side, and the printed summary."""

import re

from playwright.sync_api import expect

from accessibility import assert_accessible
from classroom_pages import PHONE, Lesson, button, heard, region, say

# The summary of a class that no test has time to play. It is given to the page's own module.
DRAW_SHEET = """async ([rooms, roles, questions]) => {
  const { fittedSheet } = await import("./static/classroom/debrief/sheet.js");
  const many = (length, make) => Array.from({ length }, (_, at) => make(at));
  const name = "Wolfeschlegelsteinhausenbergerdorff Snr.";
  const role = (at) => ({ role: `${at}`, name, share: 0.2, emotion: "happy_for", families: many(24, () => "fear") });
  const moment = { role: "0", text: "a long line ".repeat(25), time: 3000 };
  const room = (at) => ({ name: `Room ${at + 1}`, duration: 3600, lines: 5000, roles: many(roles, role), moment });
  const scenario = { title: name.repeat(5), questions: many(questions, () => "Why was that? ".repeat(10)) };
  fittedSheet(document.getElementById("printed"), { name: name.repeat(7), scenario }, 0, many(rooms, room));
}"""
NOTHING_CUT_OFF = "(sheet) => sheet.scrollHeight <= sheet.clientHeight && sheet.scrollWidth <= sheet.clientWidth"


def assert_one_page(page):
    assert page.locator("#printed .sheet").evaluate(NOTHING_CUT_OFF)
    assert [len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")] == [1, 1]


def test_a_change_is_watched_in_step_a_pupil_sees_another_side_and_the_summary_is_one_page(served, open_page):
    lesson = Lesson(served, open_page)
    director, mayid = lesson.director, lesson.actor("Mayid", size=PHONE)
    button(lesson.room, "Action").click()
    expect(region(mayid, "Chat")).to_contain_text("On stage")
    say(mayid, "Lisa, I will <b>hurt</b> you after school")
    expect(heard(lesson.room)).to_contain_text("after school")
    button(lesson.room, "Cut").click()

    button(mayid, "See it from Lisa's side").click()
    expect(region(mayid, "From Lisa's side")).to_contain_text("Mayid to Lisa: Lisa, I will <b>hurt</b>")
    assert mayid.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    lesson.go("Debrief")
    button(director, "Who sees whose side…").click()
    assert_accessible(mayid, director)
    director.get_by_label("Whoever played Mayid sees").select_option("Dave")
    expect(button(mayid, "See it from Dave's side")).to_be_visible()
    expect(region(mayid, "From Lisa's side")).not_to_be_attached()
    mayid.close()
    button(director, "Close").click()

    director.get_by_role("button", name="What if: Lisa, I will").click()
    expect(sorry := button(director.get_by_role("dialog"), "sorry")).to_be_visible()
    assert_accessible(director)
    sorry.click()
    both = region(director, "Both replays")
    expect(both.get_by_role("heading", level=2)).to_contain_text("What if Mayid is sorry, not ")
    both.get_by_role("listitem").filter(has_text="Mayid was sorry instead of").get_by_role("button").first.click()
    expect(both.locator("greenroom-stage")).to_contain_text(["Lisa, I will", "Lisa, I will"])
    expect(both.locator("greenroom-stage").last).to_contain_text("remorse")
    assert_accessible(director)
    both.get_by_role("button", name="Undo: Mayid is sorry").click()
    expect(both).not_to_be_attached()

    button(director, "Print a summary…").click()
    expect(director.get_by_role("dialog")).to_contain_text("When did it stop being a joke?")
    assert_accessible(director)
    assert_one_page(director)
    director.evaluate(DRAW_SHEET, [6, 5, 5])
    expect(director.locator("#printed tbody tr")).to_have_count(30)
    assert_one_page(director)
    director.evaluate(DRAW_SHEET, [24, 12, 30])
    assert_one_page(director)
    button(director, "Close").click()
    expect(director.locator("#printed")).not_to_be_attached()
