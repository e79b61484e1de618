"""The assistant director and the projector, in a real browser."""

from contextlib import closing

from playwright.sync_api import expect

from accessibility import assert_accessible
from classroom_pages import FEW_FRAMES, LAPTOP, Lesson, button, heard, region, say
from greenroom.rooms.records import Step
from greenroom.rooms.storage.store import Store

TAUNTS = "lisa you are so stupid", "nobody even likes u lisa", "shut up lisa u loser", "lisa ur pathetic"


def test_a_teacher_sends_and_undoes_a_suggestion_which_the_pupil_can_tell_from_the_teachers_words(served, open_page):
    lesson = Lesson(served, open_page)
    mayid, panel = lesson.actor("Mayid"), region(lesson.director, "Assistant director")
    expect(panel.get_by_role("combobox")).to_have_value("off")
    panel.get_by_role("combobox").select_option("Suggests")
    button(lesson.room, "Action").click()
    expect(mayid.get_by_text("On stage", exact=True)).to_be_visible()
    for taunt in TAUNTS:
        say(mayid, taunt)
        expect(heard(lesson.room)).to_contain_text(taunt)
    suggestion = lesson.room.get_by_role("group", name="Suggestion for Room 1")
    expect(suggestion).to_contain_text("Mayid has attacked 4 times")
    expect(button(panel, "Room 1 needs you most")).to_be_visible()
    assert "Ease off" not in mayid.content()
    assert_accessible(lesson.director)

    button(suggestion, "Send it").click()
    told = mayid.get_by_role("complementary", name="From the assistant director")
    expect(told).to_contain_text("Assistant director (computer), only to you")
    expect(panel.get_by_role("listitem")).to_contain_text("Mayid has attacked 4 times")
    assert_accessible(mayid)
    panel.get_by_role("button", name="Undo").click()
    expect(told).to_be_hidden()
    expect(heard(mayid)).not_to_contain_text("Assistant")
    expect(panel.get_by_role("listitem")).to_contain_text("Undone")

    with closing(Store(served.data / "rooms.sqlite")) as store:
        head = store.contents().classes[-1]
        stored = [(each.kind, each.status) for each in store.records_of(head.id) if isinstance(each, Step)]
    assert (head.assistant, stored) == ("suggest", [("cool", "sent")])


def test_the_teacher_drives_the_projector_from_their_own_page(served, open_page):
    lesson = Lesson(served, open_page)
    director = lesson.director
    button(director, "Projector").click()
    link = director.get_by_role("dialog").get_by_role("textbox").input_value()
    assert_accessible(director)
    button(director, "Close").click()
    screen = open_page(link.replace("#", "?quality=flat#"), LAPTOP, FEW_FRAMES)
    expect(screen.locator(".code")).to_have_text(lesson.code)
    assert "token" not in screen.url
    assert_accessible(screen)

    shows = director.get_by_label("What the projector shows")
    shows.select_option("Room 1")
    lesson.seat("Dave").get_by_role("radio", name="Me", exact=True).check()
    director.keyboard.press("Escape")
    button(lesson.room, "Action").click()
    say(lesson.room, "Look at the zebra")
    captions = screen.get_by_role("list", name="The latest lines")
    expect(captions).to_contain_text("Look at the zebra")
    assert_accessible(screen)
    button(lesson.room, "Hide: Look at the zebra").click()
    expect(screen.get_by_text("zebra")).to_have_count(0)

    button(lesson.room, "Cut").click()
    shows.select_option("Debrief")
    expect(screen.get_by_role("img", name="The replay of Room 1")).to_be_visible()
    expect(screen.get_by_text("When did it stop being a joke?")).to_be_in_viewport()
    assert_accessible(screen)
    button(director, "Same words, other relationships").click()
    expect(screen.get_by_role("heading", name="What if everyone is a friend?")).to_be_visible()
