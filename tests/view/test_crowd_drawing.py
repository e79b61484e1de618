"""Crowds, contagion and masks in pictures."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageColor

from caches import empty_cache, forget_bakes, full_cache
from displays import changed_share
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.crowd import baking
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.frames.crowd.colouring import COLOURINGS, KIND_COLOURS, TOP, dyes_of, tops_of
from greenroom.view.crowds import levels as levels_module
from greenroom.view.crowds import meshes
from greenroom.view.crowds.clip_baker import ClipBaker
from greenroom.view.crowds.levels import levels_of
from greenroom.view.gl.engine import Engine
from greenroom.view.offscreen.renderer import Renderer
from greenroom.view.overlay.contagion_overlay import notes_on
from greenroom.view.painter import Layers, Painter
from running import invoke
from staging import cast, feel, look, send, stage_of
from waiting import wait_for

SIZE = 480, 270
HIDDEN_SADNESS = 'rate = 0\nemotions = { sadness = 0.9 }\nmask = { intensity = 0.5, mode = "published" }'


def crowd(count, area, more=""):
    return f"[crowd]\ncount = {count}\narea = {list(area)}\n{more}\n"


def frame_of(text, seconds=0.0):
    stage = stage_of(text)
    stage.step(seconds)
    return stage._performance.frame()


def blue_share(picture):
    red, green, blue = np.moveaxis(np.asarray(picture.convert("RGB"), int), 2, 0)
    return ((blue > red + 45) & (blue > green + 20)).mean()


@pytest.fixture
def paint():
    """As the window does on a software renderer."""
    engine = Engine.offscreen(SIZE, antialias=False)
    painter = Painter(engine, "light")

    def painted(frame, camera=None, **layers):
        painter.paint(frame, camera or ShotChooser().shot(frame, SIZE).camera(), Layers(**{"chart": False} | layers))
        return engine.capture(), painter.crowd

    yield painted
    engine.close()


@pytest.mark.graphics
def test_draw_calls_do_not_grow_with_the_head_count(paint):
    calls = [paint(frame_of(crowd(count, (160, 160))))[1].draw_calls for count in (100, 1000, 10_000)]
    assert calls[0] == calls[1] == calls[2] <= 5
    close = Camera((0, 2.5, 9), (0, 1.2, 0))
    calls = [paint(frame_of(crowd(count, (40, 40))), close)[1].draw_calls for count in (500, 5000)]
    assert 10 < min(calls) <= max(calls) <= 50


@pytest.mark.graphics
@pytest.mark.parametrize(
    ("count", "side", "level"), [(6, 3, 1), (200, 20, 2), (3000, 100, 3), (100_000, 600, 4)], ids=str
)
def test_every_level_of_detail_is_drawn_in_the_colour_of_what_is_felt_or_shown(paint, count, side, level):
    frame = frame_of(crowd(count, (side, side), HIDDEN_SADNESS))
    levels = levels_of(frame.crowd.places(), ShotChooser().shot(frame, SIZE).camera(), SIZE, "light")
    heads = np.diff([0, *levels.ends, levels.ends[-1] + len(levels.mapped)])
    assert (heads.sum(), heads.argmax()) == (count, level)
    felt, shown, natural = (paint(frame, colouring=each)[0] for each in ("felt", "shown", "natural"))
    assert blue_share(felt) > 0.02
    assert blue_share(shown) < 0.001
    assert changed_share(natural, shown) > 0.01


@pytest.mark.graphics
def test_far_people_are_posed_less_often_than_near_ones(paint):
    def posed_share(side):
        stage, posed = stage_of(crowd(100, (side, side))), []
        for _ in range(13):
            stage.step(1 / 60)
            posed.append(paint(stage._performance.frame())[1].stick_poses.posed)
        return np.mean(posed[1:]) / posed[0]

    assert posed_share(12) > 0.9
    assert 0.05 < posed_share(32) < 0.25


@pytest.mark.graphics
def test_painted_people_look_like_those_of_triangles_and_keep_behind_nearer_ones(paint, monkeypatch):
    frame, camera = frame_of(crowd(3000, (90, 90)), 0.5), Camera((0, 2.5, 9), (0, 1.2, 0))
    painted, view = paint(frame, camera)
    assert not view.root.find("**/painted figures").is_hidden()
    monkeypatch.setattr(levels_module, "_FEWEST_PAINTED", 10_000)
    drawn, view = paint(frame, camera)
    assert view.root.find("**/painted figures").is_hidden()
    blurred = [np.asarray(each.reduce(6), int) for each in (painted, drawn)]
    assert np.abs(blurred[0] - blurred[1]).mean() < 2


@pytest.mark.graphics
def test_meshes_are_left_out_only_where_they_would_not_show(paint, monkeypatch):
    frame, camera = frame_of(crowd(400, (20, 20), "emotions = { joy = 1 }"), 1), Camera((0, 3.6, 10), (0, 1.5, 2.5))
    monkeypatch.setattr(meshes, "_BARELY_SHOWING", np.inf)
    culled, view = paint(frame, camera)
    calls = view.draw_calls
    monkeypatch.setattr(meshes, "_FLESH", np.inf)
    assert paint(frame, camera)[0].tobytes() == culled.tobytes()
    assert view.draw_calls > calls


def test_a_crowd_is_varied_and_a_group_wears_its_colour():
    people = frame_of(crowd(300, (30, 30), '[crowd.groups.stewards]\ncount = 20\ncolour = "#ff7a00"')).crowd
    for colouring in COLOURINGS:
        assert (dyes_of(people, colouring)[:, TOP] == 0xFF7A00).tolist() == [True] * 20 + [False] * 280
        assert (tops_of(people, colouring, np.arange(10, 40)) == dyes_of(people, colouring)[10:40, TOP]).all()
    outfits = people.outfits
    assert len(np.unique(np.column_stack([outfits.body, outfits.dyes]), axis=0)) > 290
    assert len(set(outfits.build.tolist())) == 3


@pytest.mark.parametrize("size", [(1280, 720), (400, 900)])
@pytest.mark.parametrize("area", [(1, 1), (60, 4), (4, 60), (900, 900)])
def test_the_tableau_holds_the_whole_area_wherever_it_is(area, size):
    frame = frame_of(crowd(1, area, "centre = [40, -25]"))
    corners = np.array(
        [(40 + x * area[0], y, z * area[1] - 25) for x in (-0.5, 0.5) for y in (0, 2) for z in (-0.5, 0.5)]
    )
    pixels, scale = ShotChooser().shot(frame, size).camera().project(corners, size)
    assert (scale > 0).all()
    assert ((pixels >= 0) & (pixels <= size)).all()
    assert (np.ptp(pixels, axis=0) / size).max() > 0.4


@pytest.mark.graphics
def test_the_chart_follows_the_counts_and_a_frame_keeps_while_the_stage_goes_on(paint):
    stage = stage_of(crowd(50, (30, 30), "flees = false"))
    stage.step(5)
    calm = stage._performance.frame()
    before = paint(calm, chart=True)[0]
    stage.send({"type": "stimulus", "position": [0, 0], "radius": 50, "emotion": "fear", "intensity": 1})
    stage.step(5)
    afraid = stage._performance.frame()
    assert afraid.crowd.counts[0, 3] == stage.state()["crowd"]["feeling"]["fear"] == 50

    def fearful(picture):
        return (np.asarray(picture) == ImageColor.getrgb(KIND_COLOURS["fear"])).all(2).sum()

    assert fearful(before) == 0
    assert fearful(paint(afraid, chart=True)[0]) > 800
    assert changed_share(before, paint(calm, chart=True)[0]) == 0


@pytest.mark.graphics
def test_render_takes_a_crowd_with_no_cast_and_refuses_an_unknown_colouring(tmp_path):
    (tmp_path / "crowd.toml").write_text(crowd(200, (30, 30), HIDDEN_SADNESS))
    common = "render", "crowd.toml", "-o", "crowd.png", "--size", "320x180", "--no-chart", "--overlay", "--colours"
    assert invoke(*common, "Felt", cwd=tmp_path).returncode == 0
    assert blue_share(Image.open(tmp_path / "crowd.png")) > 0.02
    refused = invoke(*common, "feelt", cwd=tmp_path)
    assert refused.returncode == 2
    assert "--colours" in refused.stderr
    assert "felt" in refused.stderr


@pytest.mark.graphics
def test_the_overlay_tells_who_caught_what_from_whom_and_what_a_mask_hides():
    stage = stage_of('default_relationship = "friend"\ndefault_model = "contagion"\n' + cast("lisa", "dave"))
    send(stage, "mask", "lisa", emotion="joy", intensity=1)
    look(stage, "lisa", "dave")
    for _ in range(40):
        feel(stage, "dave", "sadness", 0.9)
        stage.step(1.5)
        if (frame := stage._performance.frame()).figures[0].caught:
            break
    notes = {word: text.split()[0] for word, text, _ in notes_on(frame.figures[0], frame)}
    assert notes.items() >= {"caught": "sadness", "from": "Dave"}.items()
    assert "feels" in notes
    assert notes.get("shows") == "joy" or notes.get("leaks") == "sadness"
    plain = replace(frame, figures=tuple(replace(each, caught=None, mask=None) for each in frame.figures))
    with Renderer(SIZE, overlay=True) as renderer:
        told, untold = renderer.draw(frame), renderer.draw(plain)
    assert blue_share(told) > blue_share(untold) + 0.001


@pytest.mark.process
@pytest.mark.parametrize("writable", [True, False])
def test_the_window_bakes_emotions_elsewhere_unless_they_cannot_be_kept(tmp_path, monkeypatch, writable):
    monkeypatch.setenv("GREENROOM_CACHE", (empty_cache if writable else full_cache)(tmp_path))
    forget_bakes()
    angry, everyone = frame_of(crowd(5, (5, 5), "emotions = { anger = 1 }")).crowd, np.arange(5)
    with closing(ClipBaker()) as clip_baker:
        assert clip_baker.posable(angry, everyone) is None
        first = wait_for(lambda: clip_baker.posable(angry, everyone), "a stand-in")
        assert first is angry or (first.motion.label == NEUTRAL_INDEX).all()
        wait_for(lambda: clip_baker.posable(angry, everyone) is angry, "anger")
    if writable:
        monkeypatch.setattr(baking, "bake_takes", lambda *_: pytest.fail("it baked in this process"))
    assert np.isfinite(angry.pose().positions).all()
