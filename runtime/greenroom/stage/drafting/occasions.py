"""What kind of conversation a transcript holds, when it is set, and what it is called."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from greenroom.base.errors import quote
from greenroom.base.schema import display_name
from greenroom.base.toml_files import read_toml
from greenroom.content.transcripts.clues.labels import label_words
from greenroom.content.transcripts.clues.persons import Clue
from greenroom.content.transcripts.clues.words import CASTING, person_words, words_of
from greenroom.content.transcripts.cues import FRONT_MATTER, Direction, Transcript
from greenroom.content.transcripts.names import CAST_LIST, without_capitals
from greenroom.content.transcripts.people import is_script, people_in
from greenroom.content.transcripts.settings import in_period, set_and_word

_READ_CUES, _READ_DIRECTIONS, _READ_REMARKS = 1500, 500, 60
_ENOUGH_WORDS, _SCHOOL_WORDS, _EXAMPLES = 3, 2, 3
_SHORT_SCRIPT = 60  # turns
_TOPIC_SHARE = 0.006  # of all the words
_SENTENCE_WORDS = 8
_ADULT_YEARS = 18
_VICTORIAN_YEARS, _LONGEST_TITLE = range(1780, 1926), 80
_SMALL_WORDS = ("a", "an", "the", "and", "or", "of", "in", "on", "at", "to", "for", "with")  # of a title
_MEETING_LAYOUT = re.compile(r"meeting|Zoom|Webex")
_MEETING_LABELS = ("speaker", "interviewer", "moderator", "chair", "facilitator")
# A year that stands alone or gives the time, as against one in an address or a date of publication online.
_YEAR = re.compile(
    r"(?i)(?:^|\b(?:in|time|period|year|circa|of|is)[.:,\u2014 ]+|[,(\u2014-] ?)(1\d{3}|20\d\d)s?(?=$|[.,;)])"
)
_BOOKKEEPING = re.compile(
    r"(?i)built|founded|born|date|posted|updated|release|copyright|produced|transcri|edition|ebook"
)
_NO_TITLE = re.compile(r"[:.]$|^\w+:|Gutenberg|^WEBVTT|^(?i:enter|fade|characters|cast|dramatis)\b")
_TITLES = re.compile(
    r"(?i)(?:title|guild|topic|subject): *(.+?)(?: (?:author|credit):.*)?$"
    r"|.*created (?:the )?group [\"\u201c](.+)[\"\u201d]"
)


@cache
def _file() -> dict[str, Any]:
    file = read_toml(CASTING / "occasions.toml")
    return file | {"words": {kind: frozenset(words.split()) for kind, words in file["words"].items()}}


def is_acted(transcript: Transcript) -> bool:
    """A sketch may be typed like a chat, but has a list of characters or directions that run to sentences."""
    if is_script(transcript) or any(CAST_LIST.match(each.text) for each in transcript.skipped[:_READ_REMARKS]):
        return True
    apart = (each for each in transcript.directions[:_READ_REMARKS] if each.offset is None)
    return any(len(each.text.split()) >= _SENTENCE_WORDS for each in apart)


def words_by_kind(transcript: Transcript) -> dict[str, list[str]]:
    """Those words of each list that the transcript uses."""
    texts = [cue.text for cue in transcript.cues[:_READ_CUES]]
    texts += [each.text for each in transcript.directions[:_READ_DIRECTIONS]]
    text = " ".join([*texts, *(person.name for person in people_in(transcript))]).casefold()
    counts = Counter([*words_of(text), *(each.replace("-", "") for each in text.split() if "-" in each)])
    used = {kind: sorted(counts.keys() & words) for kind, words in _file()["words"].items()}
    for topic in ("work", "school"):  # Any long chat touches on both.
        if sum(counts[word] for word in used[topic]) < _TOPIC_SHARE * counts.total():
            used[topic] = []
    return used


def school_life(transcript: Transcript, words: dict[str, list[str]]) -> Clue | None:
    """Why those of no stated age are pupils, if they are. Teachers' meetings and long scripts use its words too."""
    if _MEETING_LAYOUT.search(transcript.layout) or (is_acted(transcript) and len(transcript.cues) > _SHORT_SCRIPT):
        return None
    if len(words["school"]) >= _SCHOOL_WORDS + len(words["grown_up"]) + len(words["work"]):
        return Clue(True, f"it shows school life, with {_listed(words['school'])}")
    years = [years for person in people_in(transcript) if (years := person.value("years"))]
    if years and max(years) < _ADULT_YEARS and not is_acted(transcript) and not _is_family(transcript):
        return Clue(True, "the only ages that it gives are under 18")
    return None


def _is_family(transcript: Transcript) -> bool:
    return any(
        label_words(person.name)[0] in person_words().kin
        or any(person.kin_to(other) not in ("friend", "rival") for other in person.kin)
        for person in people_in(transcript)
    )


def occasion_of(transcript: Transcript, words: dict[str, list[str]]) -> Clue:
    """One of "script", "meeting", "school", "family" and "chat"."""
    people = list(people_in(transcript))
    if _MEETING_LAYOUT.search(transcript.layout):
        return Clue("meeting", "it was saved from a meeting")
    if _is_family(transcript) and not is_acted(transcript):
        return Clue("family", "some of them are family")
    if school := school_life(transcript, words):
        return Clue("school", school.reason)
    if is_acted(transcript):
        return Clue("script", "it is a play or a screenplay")
    if len(words["work"]) >= _ENOUGH_WORDS:
        return Clue("meeting", f"they talk of work, with {_listed(words['work'])}")
    names = [label_words(person.name) for person in people]
    if len(people) > 1 and any(name[0] in _MEETING_LABELS for name in names):
        return Clue("meeting", "its speakers are labelled as in a meeting or an interview")
    if transcript.layout == "subtitles" and sum(len(name) > 1 for name in names) * 2 > len(names):
        return Clue("meeting", "its captions give full names, as a meeting's do")
    return Clue("chat", "it is a conversation with no sign of work, school or family")


def period_of(transcript: Transcript, words: dict[str, list[str]]) -> Clue:
    """One of "modern", "victorian" and "older"."""
    if not is_acted(transcript) and "chat" in transcript.layout:
        return Clue("modern", "it is a chat")
    if len(words["older"]) >= _ENOUGH_WORDS and len(words["older"]) > 2 * (
        len(words["victorian"]) + len(words["modern"])
    ):
        return Clue("older", f"it has the words {_listed(words['older'])}")
    front = [each for each in transcript.skipped if each.reason == FRONT_MATTER]
    dated = [(each.line, each.text) for each in front[:_READ_REMARKS] if len(each.text) <= _LONGEST_TITLE]
    opening = [(each.line, each.text[:200]) for each in transcript.directions[:_EXAMPLES] if each.cue == 0]
    for line, text in (*opening, *dated) if is_acted(transcript) else ():
        if (found := _YEAR.search(text)) and not _BOOKKEEPING.search(text):
            year = int(found[1])
            period = "victorian" if year in _VICTORIAN_YEARS else "older" if year < _VICTORIAN_YEARS[0] else "modern"
            return Clue(period, f"it gives the year {year}", line)
    is_old_book = any("PROJECT GUTENBERG" in each.text for each in front[:_READ_REMARKS])
    if len(words["victorian"]) >= len(words["modern"]) + _ENOUGH_WORDS - is_acted(transcript):
        return Clue("victorian", f"it has the words {_listed(words['victorian'])}")
    if is_old_book and len(words["modern"]) < _ENOUGH_WORDS:
        return Clue("victorian", "it is an old book, from Project Gutenberg")
    return Clue("modern", "nothing dates it")


def set_of(openings: list[list[Direction]], occasion: Clue, period: Clue) -> Clue:
    """From the first of the openings that names a place. A part that names none is where the one before it was."""
    found = Clue(_file()["sets"][occasion.value], occasion.reason)
    for direction in (direction for opening in openings for direction in opening):
        if named := set_and_word(direction.text):
            found = Clue(named[0], f"the text says {quote(named[1])}", direction.line)
            break
    return Clue(in_period(found.value, period.value), found.reason, found.line)


def title_of(transcript: Transcript, path: Path) -> Clue | None:
    remarks = sorted(transcript.skipped[:_READ_REMARKS], key=lambda each: each.line)
    for remark in remarks:
        if (found := _TITLES.match(remark.text)) and len(title := found[1] or found[2]) <= _LONGEST_TITLE:
            return Clue(title.strip("_* "), "the file gives it", remark.line)
    first = [each.text for each in remarks[:1] if each.line == 1 and each.reason == FRONT_MATTER]
    first += [each.text for each in transcript.directions[:1] if each.line == 1 and _is_heading_of_all(each)]
    if first and len(first[0]) <= _LONGEST_TITLE and not _NO_TITLE.search(first[0]):
        return Clue(display_name(without_capitals(first[0].strip("#_* "))), "the file begins with it", 1)
    name = re.sub(r"^WhatsApp Chat (?:with|-) ", "", path.stem)
    if name.islower() and len(words := re.split(r"[_ -]+", name.strip("_ -"))) > 1:  # as in weekend_plans
        name = " ".join(each if at and each in _SMALL_WORDS else each.capitalize() for at, each in enumerate(words))
    elif not re.search(r"[a-z][A-Z]|[A-Z]{2}", name):
        name = name.replace("_", " ")
    is_typed = name[:1].isupper() and name.isprintable() and not re.search(r"[\d_]", name)  # and not a program's
    is_plain = set(_file()["plain_names"].split()) & set(words_of(name))
    return Clue(name, "it is the file's name") if is_typed and not is_plain else None


def _is_heading_of_all(direction: Direction) -> bool:
    """A printed play with no acts has its title among its directions."""
    is_written_so = direction.text.istitle() or direction.text.isupper()
    return is_written_so and direction.offset is None and not direction.is_heading


def _listed(words: list[str]) -> str:
    return ", ".join(map(quote, words[:_EXAMPLES]))
