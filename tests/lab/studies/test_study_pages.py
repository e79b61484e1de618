"""Several participants go through a study in a browser, across a kill of the server."""

from collections import Counter
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from accessibility import assert_accessible
from studies import sample_copy, study_process, table

pytestmark = pytest.mark.process

PHONE = 360, 640
HOSTILE = '=SUM(1,2) <img src=x onerror="alert(1)">\n"Ünï, çödé" 😀'
# The bytes of the video that is on the page, as the page holds them.
KEEP_VIDEOS = """
const makeAddress = URL.createObjectURL;
window.blobs = {};
URL.createObjectURL = (blob) => { const address = makeAddress(blob); blobs[address] = blob; return address; };
"""
VIDEO_BYTES = "async () => [...new Uint8Array(await blobs[document.querySelector('video').src].arrayBuffer())]"
NAMES = {
    "How well can you see this page? (optional)": "sight",
    "How natural was it?": "natural",
    "Who was it?": "who",
    "Please choose 2 here.": "reading",
    "How many people were there?": "watching",
}


class Person:
    """Keeps a list of what was really played and really answered, to compare with the CSV."""

    def __init__(self, open_page, served, folder, name, rating, is_attentive=True):
        self.name, self.rating, self.is_attentive, self.given, self.video = name, rating, is_attentive, [], ""
        self.videos = {f"videos/{path.name}": path.read_bytes() for path in folder.glob("videos/*.mp4")}
        self.page = open_page(f"{served.address}?PROLIFIC_PID={name}&SESSION_ID=77", PHONE, KEEP_VIDEOS)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).press("Enter")

    def sees(self, heading):
        expect(self.page.get_by_role("heading", name=heading, exact=True)).to_be_focused()

    def begin(self):
        self.press("I agree")
        self.press("Start")
        self.sees("Before the videos")

    def watch(self):
        expect(self.page.get_by_role("button", name="Play the video")).to_be_focused()
        held = bytes(self.page.evaluate(VIDEO_BYTES))
        (self.video,) = (path for path, data in self.videos.items() if held.startswith(data))
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("button", name="Next")).to_be_visible()

    def fill(self):
        for question in self.page.locator("fieldset").all():
            name = NAMES[question.locator("legend").inner_text()]
            label, answer = {
                "sight": ("Well enough", "2"),
                "natural": (str(self.rating), str(self.rating)),
                "who": ("A woman" if "nora" in self.video else "Nobody",) * 2,
                "reading": ("2" if self.is_attentive else "6",) * 2,
                "watching": ("One", "One"),
            }[name]
            question.get_by_role("radio", name=label).press("Space")
            self.given.append((self.video, name, answer))
        self.rating = self.rating % 7 + 1

    def trial(self):
        self.watch()
        self.fill()
        self.press("Next")

    def end(self, steps, comment):
        self.sees("Last questions")
        self.page.keyboard.press("Tab")
        for key in steps:
            self.page.keyboard.press(key)
        self.page.get_by_role("textbox").fill(comment)
        moved = (steps.count("ArrowRight") - steps.count("ArrowLeft")) / 2
        self.given += [("", "dull", f"{moved:g}"), ("", "comments", "'" * comment.startswith("=") + comment)]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_csv_holds_exactly_the_answers_given_across_a_kill(open_page, tmp_path):
    folder = sample_copy(tmp_path / "study")
    with study_process(folder) as first:
        ann = Person(open_page, first, folder, "ann1", 1)
        ann.sees("Faces <b>& places</b>")
        assert_accessible(ann.page)
        ann.press("I do not agree")
        ann.sees("You are not taking part")
        assert table(first.ask("results/participants.csv", first.token).body) == []
        ann.press("Go back")
        bob, cat = Person(open_page, first, folder, "bob2", 3, False), Person(open_page, first, folder, "cat3", 5)
        for person in (ann, bob, cat):
            person.begin()
            person.fill()
            person.press("Next")
            person.trial()

        expect(ann.page.get_by_text("The practice is over")).to_be_visible()
        assert_accessible(ann.page)
        ann.watch()
        ann.press("Next")
        expect(ann.page.locator("fieldset").first).to_be_focused()
        expect(ann.page.get_by_text("Please answer this question.").first).to_be_visible()
        assert_accessible(ann.page)
        assert fits(ann.page)
        ann.fill()
        ann.press("Watch again")
        ann.watch()
        expect(ann.page.get_by_role("button", name="Watch again")).to_have_count(0)

        expect(bob.page.get_by_role("button", name="Play the video")).to_be_focused()
        bob.page.evaluate("document.querySelector('video').playbackRate = 0")  # The picture will freeze.
        bob.page.keyboard.press("Enter")
        bob.page.wait_for_function("() => Object.values(localStorage).some((kept) => kept.includes('\"stalls\":1'))")
        bob.page.reload()
        bob.watch()
        bob.fill()

        first.process.kill()
        first.process.wait()

    ann.press("Next")
    expect(ann.page.get_by_text("Reconnecting")).to_be_visible()
    expect(ann.page.get_by_role("button", name="Saving…")).to_be_visible()
    ann.page.goto("about:blank")  # Her answers have reached no server, and only her browser has them.

    with study_process(folder, port=urlsplit(first.address).port) as served:
        assert served.link == first.link
        ann.page.go_back()
        bob.page.reload()
        expect(bob.page.locator("input:checked").nth(1)).to_be_visible()  # He is not shown the video again.
        bob.page.get_by_role("button", name="Next").dblclick()

        cat.press("Withdraw")
        assert_accessible(cat.page)
        cat.press("Withdraw and delete")
        cat.sees("You have withdrawn")
        cat.page.close()

        for person in (ann, bob):
            person.trial()
        expect(bob.page.get_by_role("button", name="Play the video")).to_be_focused()
        bob.page.close()  # He goes on in another browser, by the recruiting site's link.
        bob.page = Person(open_page, served, folder, "bob2", 0).page
        bob.press("I agree")
        for person in (ann, bob):
            person.trial()
        ann.end(["ArrowLeft"] * 3, HOSTILE)
        bob.end(["Space"], "")
        assert_accessible(ann.page)
        for person in (ann, bob):
            person.press("Next")
            person.sees("Thank you")
        back = ann.page.get_by_role("link", name="Return to the recruiting site")
        expect(back).to_have_attribute("href", "https://example.org/complete?cc=C0DE&who=ann1")
        assert_accessible(ann.page)

        results = ann.page
        results.goto(served.link)
        expect(results.get_by_text("These rest on 2 participants")).to_be_visible()
        expect(results.get_by_text("2 of them used a browser that a program was driving")).to_be_visible()
        results.get_by_text("1 answer", exact=True).click()
        assert results.locator("blockquote").text_content() == HOSTILE
        assert_accessible(results)
        assert fits(results)
        results.get_by_label("Leave out the 1 who failed an attention check").check()
        expect(results.get_by_text("These rest on 1 participant ")).to_be_visible()
        with results.expect_download() as download:
            ann.press("answers.csv")
        rows = table(download.value.path().read_bytes())
        people = table(served.ask("results/participants.csv", served.token).body)

    assert [(each["recruit_id"], each["status"]) for each in people] == [
        ("ann1", "finished"),
        ("bob2", "finished"),
        ("", "withdrawn"),
    ]
    given = [(str(number), *each) for number, person in enumerate((ann, bob), 1) for each in person.given]
    assert [(row["participant"], row["video"], row["question"], row["answer"]) for row in rows] == given
    assert {(row["participant"], row["failed_checks"], row["automated"]) for row in rows} == {
        ("1", "0", "1"),
        ("2", "1", "1"),
    }
    trials = [row for row in rows if row["part"] == "trial" and row["question"] == "who"]
    assert Counter(row["set"] for row in trials) == {"studio": 2, "classroom": 2}
    assert all(row["correct"] == str(int(row["cast.actor.character"] == "nora")) for row in trials)
    assert all(0 < int(row["response_ms"]) <= int(row["page_ms"]) for row in rows if row["answer"])
    assert [row["plays"] for row in trials if row["participant"] == "1"] == ["2", "1"]
    frozen = next(row for row in trials if row["participant"] == "2")
    assert (frozen["plays"], frozen["reloads"]) == ("2", "2")
    assert int(frozen["stalls"]) >= 1
    assert int(frozen["stall_ms"]) >= 300
