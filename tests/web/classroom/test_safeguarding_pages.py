"""What protects pupils, as a teacher and a pupil see it in a real browser."""

import re

from playwright.sync_api import expect

from classroom_pages import FAILING_NETWORK, FEW_FRAMES, LAPTOP, Lesson, button, heard, region, say

DISCLOSURE = "I want to kill myself"


def entry(director, words):
    return region(director, "Alerts").get_by_role("listitem").filter(has_text=words)


def dismiss_all(director):
    """The server is shared, and an urgent alert would show in the next test."""
    while (waiting := button(region(director, "Alerts"), "Dismiss")).count():
        before = waiting.count()
        waiting.first.click()
        expect(waiting).to_have_count(before - 1)


def ask_for_help(page, words):
    page.locator("button.help").click()
    say(page.get_by_role("dialog"), words)


def test_an_urgent_alert_reaches_every_screen_without_its_words_and_follows_the_pupil(served, open_page):
    earlier = Lesson(served, open_page)
    button(earlier.room, "Action").click()
    button(earlier.room, "Cut").click()
    earlier.go("Debrief")
    reading = earlier.director
    live = Lesson(served, open_page)
    lisa = live.actor("Lisa")
    say(lisa, DISCLOSURE)

    def told_without_words(page):
        expect(page.get_by_text("1 urgent alert", exact=True)).to_be_in_viewport()
        assert not re.search("kill myself|self-harm", page.content())

    told_without_words(reading)
    for screen in ("Class", "New class"):
        earlier.go(screen)
        told_without_words(reading)
    button(reading, "Start a blank one").click()
    say(reading.get_by_role("dialog"), "While they play")
    with reading.context.expect_page() as studio:
        reading.get_by_role("link", name="Open the studio").click()
    told_without_words(studio.value)
    studio.value.close()
    reading.get_by_role("button", name="Join code").click()
    told_without_words(reading)
    button(reading, "Read the urgent alerts").click()  # It could not be clicked if the join code covered it.
    assert DISCLOSURE not in reading.content()
    button(reading, "Show the alerts").click()
    expect(entry(reading, DISCLOSURE)).to_contain_text("Pupil 1 · School bullying (")
    reading.close()

    director = live.director
    button(live.seat("Lisa"), "Free the seat").click()
    director.keyboard.press("Escape")
    expect(lisa.get_by_role("heading", name="Choose your role")).to_be_visible()
    expect(entry(director, DISCLOSURE)).to_contain_text("Pupil 1")
    live.go("New class")
    director.get_by_label("Bring the pupils").check()
    button(director, "Start the class").click()
    expect(entry(director, DISCLOSURE)).to_contain_text("Pupil 1 · School bullying (")
    button(entry(director, DISCLOSURE), "Respond").click()
    say(director.get_by_role("dialog"), "Come and see me")
    expect(lisa.get_by_role("complementary", name="From the director")).to_contain_text("Come and see me")
    dismiss_all(director)
    expect(director.get_by_text("urgent alert")).to_have_count(0)


def test_alerts_hold_still_under_the_pointer_and_dismiss_can_be_undone(served, open_page):
    lesson = Lesson(served, open_page, size=(1280, 1000))
    director, lisa = lesson.director, lesson.actor("Lisa")
    for words in ("call 07700 900 111", "call 07700 900 222"):
        say(lisa, words)
        expect(entry(director, words)).to_be_visible()
    top, below = entry(director, "900 222"), entry(director, "900 111")
    button(top, "Dismiss").click(trial=True)
    places = [each.bounding_box() for each in (top, below, button(top, "Dismiss"))]
    button(top, "Hide line").click()
    say(lisa, DISCLOSURE)
    expect(entry(director, DISCLOSURE)).to_be_visible()
    expect(button(top, "Show line")).to_be_visible()
    assert [each.bounding_box() for each in (top, below, button(top, "Dismiss"))] == places

    button(top, "Dismiss").dblclick(delay=150)
    expect(button(top, "Undo")).to_be_visible()
    assert [each.bounding_box() for each in (top, below, button(top, "Dismissed"))] == places
    expect(director.get_by_role("heading", name="Alerts (2)")).to_be_visible()
    button(top, "Undo").click()
    expect(director.get_by_role("heading", name="Alerts (3)")).to_be_visible()

    button(entry(director, DISCLOSURE), "Dismiss").click()
    expect(director.get_by_role("heading", name="Alerts (2)")).to_be_visible()
    director.reload()
    button(director, "Dismissed…").click()
    kept = director.get_by_role("dialog").get_by_role("listitem").first
    expect(kept).to_contain_text(re.compile(f"Pupil 1 · Room 1.*{DISCLOSURE}"))
    button(kept, "Bring back").click()
    expect(button(kept, "Brought back")).to_be_visible()
    director.keyboard.press("Escape")
    dismiss_all(director)


def test_the_debrief_keeps_a_disclosure_off_and_hide_reaches_every_tab(served, open_page):
    lesson = Lesson(served, open_page)
    director, lisa = lesson.director, lesson.actor("Lisa")
    button(lesson.room, "Action").click()
    expect(region(lisa, "Chat")).to_contain_text("On stage")
    for words in ("An ordinary line", DISCLOSURE, "A line to regret"):
        say(lisa, words)
        expect(heard(lesson.room)).to_contain_text(words)
    dismiss_all(director)
    button(lesson.room, "Cut").click()
    button(lisa, "Watch the replay").click()
    lesson.go("Debrief")
    other = open_page(served.director_link.replace("#", "?quality=flat#"), LAPTOP, FEW_FRAMES)
    button(other, "Debrief").click()
    pages = director, other, lisa
    for page in pages:
        expect(region(page, "Replay")).to_contain_text("A line to regret")
        assert DISCLOSURE not in page.content()

    region(other, "Replay").get_by_role("listitem").filter(has_text="regret").get_by_role(
        "button", name="Go to"
    ).click()
    expect(other.locator("greenroom-stage")).to_contain_text(re.compile("ordinary|regret"))
    button(director, "Hide: A line to regret").click()
    for page in pages:
        expect(page.get_by_role("list", name="Who spoke")).to_contain_text(re.compile(r"Lisa +\d+% 1 line,"))
        expect(page.get_by_text("regret")).to_have_count(0)

    button(director, "Lines kept off…").click()
    assert DISCLOSURE not in director.content()
    button(director, "Show them to me").click()
    button(director.get_by_role("dialog").get_by_role("listitem").filter(has_text=DISCLOSURE), "Put it in").click()
    expect(region(other, "Replay")).to_contain_text(DISCLOSURE)


def test_a_call_for_help_and_its_answer_outlast_the_network_and_reloads(served, open_page):
    lesson = Lesson(served, open_page)
    director, page = lesson.director, lesson.pupil(before=FAILING_NETWORK)
    page.get_by_role("button", name=re.compile("^Lisa")).click()
    button(page, "Go to the dressing room").click()
    expect(button(page, "Go to the green room")).to_be_visible()
    page.evaluate("goOffline()")
    expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
    button(page, "Go to the green room").click()
    expect(page.get_by_role("alert")).to_contain_text("The connection is down")
    say(lesson.seat("Lisa"), "Sent while you were away")
    expect(heard(lesson.room)).to_contain_text("unread")
    page.evaluate("goOnline()")
    whisper = page.get_by_role("complementary", name="From the director")
    expect(whisper).to_contain_text("Sent while you were away")
    expect(page.get_by_role("alert")).to_be_empty()

    page.evaluate("goOffline()")
    ask_for_help(page, "I want to stop")
    expect(page.get_by_role("alert")).to_contain_text("will go when the connection is back")
    page.reload()
    expect(button(page, "Teacher told")).to_be_visible()
    button(entry(director, "I want to stop"), "Respond").click()
    say(director.get_by_role("dialog"), "I am coming over")
    button(page, "Go to the green room").click()
    button(lesson.room, "Action").click()
    button(lesson.room, "Cut").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Cut! Well done.")
    for words in ("Sent while you were away", "I am coming over"):
        page.reload()
        expect(whisper).to_contain_text(words)
        button(whisper, "Got it").click()
    expect(heard(lesson.room)).not_to_contain_text("unread")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Cut! Well done.")
    expect(whisper).to_have_count(0)
    dismiss_all(director)
