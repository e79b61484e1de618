from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from greenroom.stage.cameras.film.film import Film
from greenroom.stage.output.video_plan import VideoPlan
from greenroom.stage.sources import open_source
from greenroom.view.film.fades import Fades
from greenroom.view.film.subtitle_style import SubtitleStyle
from greenroom.view.film.subtitle_track import SubtitleTrack
from greenroom.view.film.title import Title
from running import lines

WIDE, UPRIGHT, SQUARE = (1280, 720), (720, 1280), (720, 720)
SPEECH = (
    "I went round to see Mrs. Thorne on Tuesday, because the ladder had been in our shed since Easter. She was out. "
    "Her son told me that she had gone to the market and that she would not be back until the evening, so I left it "
    "against the wall of the house and walked home."
)


def say(character, text, at, **more):
    return {"type": "say", "character": character, "text": text, "at": at, **more}


@pytest.fixture
def plan_of(tmp_path):
    def plan_of(*events, camera="tableau", start=0):
        cast = "[cast.lisa]\n[cast.dave]\n[cast.mayid]"
        (tmp_path / "scene.toml").write_text(f'script = "script.jsonl"\ndetection = false\ntake_turns = false\n{cast}')
        (tmp_path / "script.jsonl").write_bytes(lines(*events))
        return VideoPlan(open_source(str(tmp_path)), start, None, 10, None, WIDE, camera)

    return plan_of


def drawn(track, size, time):
    picture = Image.new("RGB", size, (128, 128, 128))
    track.draw(picture, time)
    rows, columns = np.nonzero((np.asarray(picture) != 128).any(axis=2))
    return columns.min() / size[0], rows.min() / size[1], columns.max() / size[0], rows.max() / size[1]


def test_a_long_speech_is_paged_at_its_clauses_and_in_time_with_its_words(plan_of):
    plan = plan_of(say("lisa", SPEECH, 1))
    (spoken,) = plan.lines
    for size in (WIDE, UPRIGHT):
        subtitles = SubtitleTrack.of(plan, size).subtitles
        rows = [row for each in subtitles for row in each.page.rows]
        assert " ".join(rows) == SPEECH
        assert max(len(each.page.rows) for each in subtitles) == 2
        assert not {row.split()[-1] for row in rows} & {"Mrs.", "the", "our", "to", "and", "she", "I"}
        assert [each.page.label for each in subtitles] == ["Lisa:"] + [""] * (len(subtitles) - 1)
        words = 0
        for each in subtitles:
            assert each.start == pytest.approx(1 + spoken.line.word_times()[words], abs=0.4)
            words += len(each.page.text.split())
    pages = [each.page.text for each in SubtitleTrack.of(plan, WIDE).subtitles]
    assert all(page[-1] in ",." or after.split()[0] in ("and", "that", "until") for page, after in pairwise(pages)), (
        pages
    )


@pytest.mark.graphics
@pytest.mark.parametrize(
    "text",
    [
        SPEECH,
        "\u4f60\u597d\uff0c\u6211\u5f88\u9ad8\u5174\u3002" * 9,
        "\u0645\u0628\u0631\u0648\u0643 \U0001f389 " * 20,
        "w" * 150,
    ],
    ids=["English", "Chinese", "Arabic and emoji", "one word"],
)
def test_subtitles_lose_no_letter_and_keep_within_the_safe_margins(plan_of, text):
    plan = plan_of(say("lisa", text, 0))
    for size, side, foot in ((WIDE, 0.05, 0.05), (UPRIGHT, 0.09, 0.17), (SQUARE, 0.05, 0.05)):
        track = SubtitleTrack.of(plan, size)
        assert "".join(each.page.text for each in track.subtitles).replace(" ", "") == text.replace(" ", "")
        for each in track.subtitles:
            left, top, right, bottom = drawn(track, size, each.start)
            assert side < left < right < 1 - side
            assert 0.72 < top < bottom < 1 - foot
            assert not any(row[0] in "\uff0c\u3002\U0001f389" for row in each.page.rows)


def test_a_brief_line_stays_long_enough_to_read(plan_of):
    events = say("lisa", "No.", 1, seconds=0.3), say("lisa", "Never.", 1.4, seconds=0.3), say("dave", "Oh.", 6)
    first, second, _ = SubtitleTrack.of(plan_of(*events), WIDE).subtitles
    assert (first.start, first.end, second.start, second.end) == pytest.approx((1, 2, 2, 3))


def test_voices_that_overlap_have_a_named_row_each_and_all_are_shown(plan_of):
    events = say("lisa", SPEECH, 0), say("dave", "Was she really?", 6), say("mayid", "Let her finish.", 6.3)
    track = SubtitleTrack.of(plan_of(*events), WIDE)
    moments = [track.shown_at(time) for time in np.arange(0, 20, 0.04)]
    for shown in moments:
        assert sum(len(each.page.rows) for each in shown) <= 2
        if len(shown) == 2:
            assert {each.is_raised for each in shown} == {True, False}
            assert any(each.page.label for each in shown)
    assert any(len(shown) == 2 for shown in moments)
    assert all(each.end - each.start >= 1 - 1e-6 for each in track.subtitles)
    assert " ".join(each.page.text for each in track.subtitles if each.speaker.name == "lisa") == SPEECH


def test_a_line_that_is_cut_off_shows_only_what_was_said(plan_of):
    plan = plan_of(say("lisa", SPEECH, 0), {"type": "cancel", "character": "lisa", "at": 1.2})
    (only,) = SubtitleTrack.of(plan, WIDE).subtitles
    assert only.page.text.endswith("\u2014")
    assert SPEECH.startswith(only.page.text[:-1])
    assert len(only.page.text) < 30


def test_an_excerpt_names_whoever_is_already_speaking(plan_of):
    first, *_ = SubtitleTrack.of(plan_of(say("lisa", SPEECH, 0), start=10), WIDE).subtitles
    assert first.start <= 10 < first.end
    assert first.page.label == "Lisa:"


@pytest.mark.slow
def test_a_film_names_a_known_speaker_only_where_the_shot_is_not_theirs(plan_of):
    pair = "lisa", "dave"
    events = [
        say(pair[turn % 2], "That is not what you told me.", 4 * turn, to=pair[1 - turn % 2]) for turn in range(8)
    ]
    plan = plan_of(*events, camera="film")
    subtitles = SubtitleTrack.of(plan, WIDE).subtitles
    assert [each.page.label for each in subtitles[:2]] == ["Lisa:", "Dave:"]
    unnamed = [each for each in subtitles if not each.page.label]
    assert unnamed
    assert all(plan.film.take_at(each.start + 1).subjects[0] == each.speaker.name for each in unnamed)


@pytest.mark.parametrize("size", [WIDE, UPRIGHT])
def test_a_title_keeps_off_faces_and_is_gone_by_the_first_cut(size):
    face = 0.4 * size[0], 0.05 * size[1], 0.6 * size[0], 0.36 * size[1]
    title = Title("The Borrowed Ladder: Act 1", size, first_cut=2.5)
    first, later = Image.new("RGB", size), Image.new("RGB", size)
    title.draw(first, 0, [face])
    title.draw(later, 2.5, [face])
    left, top, right, _ = first.getbbox()
    assert top > face[3]
    assert 0.08 * size[0] < left < right < 0.92 * size[0]
    assert later.getbbox() is None


def test_fades_begin_and_end_in_black_and_leave_the_middle_alone():
    fades, white = Fades(10, 25, True, True), Image.new("RGB", (1, 1), "white")
    levels = [fades.fade_out(fades.fade_in(white, number), number).getpixel((0, 0))[0] for number in range(250)]
    assert (levels[0], levels[-1], set(levels[25:-25])) == (0, 0, {255})
    assert np.abs(np.diff(levels)).max() < 30


@pytest.mark.parametrize(
    ("name", "other", "label"),
    [
        ("Mrs. Eynsford Hill", "Clara", "Mrs. Eynsford Hill:"),
        ("Mrs. Wilhelmina Eynsford Hill", "Miss Hill", "Mrs. Hill:"),
        ("Alexandra Featherstonehaugh (Sales)", "Tom", "Alexandra:"),
        ("Alexandra Featherstonehaugh", "Alexandra Roe", "Alexandra F.:"),
        ("The Extremely Sarcastic Gentleman", "Tom", "Gentleman:"),
    ],
)
def test_a_long_name_is_whole_or_shortened_as_a_person_would(name, other, label):
    assert SubtitleStyle(UPRIGHT).label(name, [name, other]) == label


@pytest.mark.slow
def test_a_speech_that_goes_on_over_a_listener_is_named(plan_of):
    plan = plan_of(say("lisa", SPEECH, 0, to="dave"), camera="film")
    take = plan.film.takes[0]
    plan.film = Film(
        [replace(take, start=0, end=8, subjects=("lisa",)), replace(take, start=8, end=60, subjects=("dave",))]
    )
    later = SubtitleTrack.of(plan, WIDE).subtitles[1:]
    assert {(each.page.start + each.page.end > 16, each.page.label) for each in later} == {(False, ""), (True, "Lisa:")}


def test_a_transcripts_capitals_are_tidied_in_its_subtitles(tmp_path):
    (tmp_path / "talk.txt").write_text("MRS. ASH: Hello.\nTOM: Hello.")
    plan = VideoPlan(open_source(str(tmp_path / "talk.txt")), 0, None, 10, None, WIDE, "tableau")
    assert [each.page.label for each in SubtitleTrack.of(plan, WIDE).subtitles] == ["Mrs. Ash:", "Tom:"]
