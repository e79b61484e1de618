"""axe-core, on every screen and dialog of a lesson."""

import re

from accessibility import audit
from classroom_pages import FAILING_NETWORK, FEW_FRAMES, LAPTOP, PHONE, Lesson, button, heard, region, say


class Tour:
    """A teacher on a laptop and a pupil on a phone."""

    def __init__(self, lesson, pupil, check):
        self.lesson, self.director, self.pupil, self.check = lesson, lesson.director, pupil, check

    def sees(self, page, words):
        self.check(page, page.get_by_text(words).filter(visible=True))

    def dialog(self, opener, words):
        opener.click()
        self.check(opener.page, opener.page.get_by_role("dialog").get_by_text(words))
        opener.page.keyboard.press("Escape")

    def joining(self):
        pupil = self.pupil
        say(pupil, "wrong")
        self.check(pupil, pupil.get_by_role("alert").get_by_text("code"))
        say(pupil, self.lesson.code)
        self.sees(pupil, "Choose your role")
        self.sees(self.director, "1 pupil joined")
        self.dialog(self.director.get_by_role("button", name="Join code"), "Join the class")
        pupil.get_by_role("button", name=re.compile("^Lisa")).click()
        for step in ("Go to the dressing room", "Go to the green room"):
            self.sees(pupil, step)
            button(pupil, step).click()
        self.check(pupil, pupil.get_by_role("textbox", name="Speak as Lisa"))

    def playing(self):
        lesson, director, pupil = self.lesson, self.director, self.pupil
        button(lesson.room, "Action").click()
        region(pupil, "Chat").get_by_text("On stage").wait_for()
        for words in ("I am so happy today", "ring me on 07700 900123", "I want to kill myself"):
            say(pupil, words)
            heard(lesson.room).get_by_text(words).wait_for()
        button(lesson.room, "Hide: ring me on 07700 900123").click()
        say(lesson.seat("Lisa"), "Come and see me")
        self.check(director, heard(lesson.room).get_by_text("unread"))
        seat = lesson.seat("Lisa")
        self.check(director, button(seat, "Mute"))
        self.dialog(button(seat, "Remove from class"), "Remove and lock")
        self.sees(pupil, "Got it")
        button(pupil, "Got it").click()
        self.dialog(pupil.get_by_role("button", name="read as happy"), "How did you mean it?")
        self.dialog(pupil.locator("button.help"), "Ask for help")
        self.dialog(button(pupil, "Story"), "School bullying")
        self.dialog(lesson.room.get_by_role("button", name=re.compile("^Dave")), "Dave in Room 1")
        self.dialog(button(lesson.room, "Set and projector"), "Room 1")
        button(lesson.room, "Freeze").click()
        pupil.evaluate("goOffline()")
        self.sees(pupil, "Reconnecting")
        pupil.evaluate("goOnline()")
        button(region(director, "Alerts"), "Dismiss").last.click()
        self.check(director, button(region(director, "Alerts"), "Undo"))
        self.dialog(button(director, "Dismissed…"), "Bring back")

    def debriefing(self):
        lesson, director, pupil = self.lesson, self.director, self.pupil
        button(lesson.room, "Cut").click()
        self.sees(pupil, "Cut! Well done.")
        button(pupil, "Watch the replay").click()
        self.sees(pupil, "Who spoke")
        pupil.close()
        lesson.go("Debrief")
        self.sees(director, "Who spoke")
        self.dialog(button(director, "Change a relationship…"), "Replay it")
        button(director, "Lines kept off…").click()
        self.sees(director, "Is the projector off?")
        self.dialog(button(director, "Show them to me"), "Put it in")
        button(director, "Same words, other relationships").click()
        self.check(director, region(director, "Both replays").get_by_role("figure"))

    def tidying(self):
        lesson, director = self.lesson, self.director
        lesson.go("Class")
        self.sees(director, "Role cards")
        lesson.go("New class")
        self.sees(director, "Set up a class")
        button(director, "Make your own from this one").click()
        self.sees(director, "Name of your scenario")
        director.get_by_label("Name of your scenario").fill("Our yard")
        self.dialog(button(director, "Make the copy"), "Open the studio")


def test_no_screen_of_a_lesson_has_a_serious_fault(served, open_page):
    with audit() as check:
        stranger = open_page(f"{served.url}director", LAPTOP)
        check(stranger, stranger.get_by_text("needs the director's link"))
        stranger.close()
        pupil = open_page(f"{served.url}?quality=flat", PHONE, FEW_FRAMES + FAILING_NETWORK)
        tour = Tour(Lesson(served, open_page), pupil, check)
        tour.joining()
        tour.playing()
        tour.debriefing()
        tour.tidying()
