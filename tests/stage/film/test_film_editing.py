"""How the film camera tells a story, and where it applies."""

from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from film_rules import STEP, broken_rules, cuts_of, shots_of
from filming import FACING, UPRIGHT, WIDE, cast, filmed, say, source_of
from greenroom.stage.cameras.film import film
from greenroom.stage.output.video_plan import VideoPlan

TWO = 'set = "living_room"\n' + cast("ann", "bob", **FACING)


def exchange(count, seconds, start=3.0, gap=0.4):
    return [say(*("ann", "bob")[:: 1 - 2 * (n % 2)], start + n * (seconds + gap), seconds) for n in range(count)]


def between(pictures, start, end):
    return [each for each in pictures if start <= each.time <= end]


def size_of(picture, name):
    return picture.scales[picture.rows[name]]


@pytest.fixture(scope="module")
def quarrel(tmp_path_factory):
    """Four calm lines, a furious one, and a silence."""
    lines = [*exchange(4, 4), say("ann", "bob", 21, 5, "anger", 0.95), say("bob", "ann", 30, 3)]
    return filmed(source_of(tmp_path_factory.mktemp("quarrel"), TWO, lines), WIDE)


@pytest.mark.slow
def test_calm_talk_goes_over_each_shoulder_in_matched_reverses(quarrel):
    reverses = [(a, b) for a, b in cuts_of(between(quarrel, 4, 20)) if {a.subject, b.subject} == {"ann", "bob"}]
    assert len(reverses) >= 2
    for before, after in reverses:
        assert before.framed == after.framed == {"ann", "bob"}
        assert size_of(before, before.subject) == pytest.approx(size_of(after, after.subject), rel=0.15)
        assert (before.at[before.rows[before.subject], 0] - 0.5) * (after.at[after.rows[after.subject], 0] - 0.5) < 0


@pytest.mark.slow
def test_cuts_lead_or_trail_a_line_a_little(quarrel):
    starts = np.array([7.4, 11.8, 16.2])
    cuts = np.array([after.time for _, after in cuts_of(quarrel)])
    offsets = np.abs(cuts[:, None] - starts).min(axis=0)
    assert ((offsets > 0.15) & (offsets < 0.55)).all()


@pytest.mark.slow
def test_strong_feeling_is_seen_closer_with_a_slow_push_and_then_on_the_face_that_it_strikes(quarrel):
    calm, furious = between(quarrel, 13, 14)[0], between(quarrel, 22, 24.5)
    assert {each.subject for each in [calm, *furious]} == {"ann"}
    assert size_of(furious[0], "ann") > 1.25 * size_of(calm, "ann")
    assert 0.9 < furious[-1].camera.fov / furious[0].camera.fov < 0.98
    assert {each.subject for each in between(quarrel, 25.8, 27)} == {"bob"}


def test_a_quick_exchange_is_held_in_one_shot_of_both(tmp_path):
    pictures = between(filmed(source_of(tmp_path, TWO, exchange(8, 0.8, gap=0.2)), WIDE), 4, 9)
    assert len(shots_of(pictures)) == 1
    assert all(each.shows("ann") and each.shows("bob") and not each.is_wide for each in pictures)


def test_a_long_speech_goes_to_its_listener_and_back(tmp_path):
    pictures = between(filmed(source_of(tmp_path, TWO, [say("ann", "bob", 3, 22)]), WIDE), 4, 25)
    subjects = [shot[0].subject for shot in shots_of(pictures)]
    assert ("bob", "ann") in pairwise(subjects)
    assert sum(each.shows("ann") for each in pictures) > 0.6 * len(pictures)


def test_a_speaker_is_seen_past_someone_who_stands_in_front(tmp_path):
    scene = cast("ann", "bob", "cy", ann="position = [0, 0]", bob="position = [0, 0.9]", cy="position = [1.6, 0.4]")
    pictures = filmed(source_of(tmp_path, scene, [say("ann", "cy", 0.3, 7)]), WIDE)
    assert all(each.shows("ann") for each in between(pictures, 0, 7))


def test_a_stretch_has_the_same_shots_as_the_whole(tmp_path):
    source = source_of(tmp_path, TWO, exchange(4, 2.6))
    whole, stretch = filmed(source, UPRIGHT), filmed(source, UPRIGHT, 20 * STEP, 3)
    assert len(shots_of(stretch)) > 1
    for part, same in zip(stretch, whole[20:], strict=False):
        assert part.camera.eye + part.camera.target == pytest.approx(same.camera.eye + same.camera.target)


def test_a_camera_event_takes_over_until_another_gives_it_back(tmp_path):
    events = [{"at": at, "type": "camera", "camera": name} for at, name in [(4, "closeup:bob"), (7, "Film")]]
    source = source_of(tmp_path, TWO, exchange(2, 4) + events)
    shots = VideoPlan(source, 0, None, 10, None, WIDE).film
    assert [shots.camera(time) is not None for time in (3.9, 4, 6.9, 7)] == [True, False, False, True]
    assert not VideoPlan(source, 0, 1, 10, None, WIDE, "cuts").film.takes


def test_a_set_at_the_very_start_does_not_follow_a_flash_of_another(tmp_path):
    source = source_of(tmp_path, TWO, [{"at": 0, "type": "set", "set": "park"}])
    assert {frame.set for frame in VideoPlan(source, 0, 0.3, 25, None, WIDE).frames(springs=False)} == {"park"}


def test_with_a_backdrop_the_camera_stays_in_front(tmp_path):

    Image.new("RGB", (8, 8)).save(tmp_path / "sky.png")
    scene = 'backdrop = "sky.png"\n' + cast("ann", "bob", **FACING)
    pictures = filmed(source_of(tmp_path, scene, exchange(3, 3)), WIDE)
    assert broken_rules(pictures) == {}
    assert min(each.camera.axes()[2, 2] for each in pictures) > 0.5


@pytest.mark.parametrize(
    "scene", [TWO, "[crowd]\ncount = 30\narea = [9, 6]\n", "[crowd]\ncount = 30\narea = [9, 6]\n[cast.ann]\n"]
)
def test_with_no_lines_it_holds_one_wide_shot(tmp_path, scene):
    pictures = filmed(source_of(tmp_path, scene), UPRIGHT)
    assert len({each.camera.fov for each in pictures}) == 1
    assert all(each.is_wide for each in pictures)


def test_a_stage_that_empties_is_still_filmed(tmp_path):
    events = [{"at": 1, "type": "leave", "character": "ann"}, {"at": 14, "type": "set", "set": "park"}]
    pictures = filmed(source_of(tmp_path, cast("ann"), events), WIDE)
    assert not pictures[-1].frame.figures
    assert all(np.isfinite(each.lens).all() for each in pictures)


@pytest.mark.slow
def test_a_picture_near_the_start_of_a_very_long_script_needs_only_its_own_reel(tmp_path, monkeypatch):
    monkeypatch.setattr(film, "_REEL_TICKS", 100)
    source = source_of(tmp_path, TWO, [*exchange(6, 3), say("ann", "bob", 80_000, 3)])
    takes = VideoPlan(source, 12, 1, 10, None, WIDE).film.takes
    assert (takes[0].start, takes[-1].end) == pytest.approx((10, 20))
