"""Every number that a user can give is either refused in words or played with finite results."""

import json
import tempfile
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from functools import cache, reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom import GreenroomError, Stage
from greenroom.base import limits
from greenroom.base.schema import validate
from greenroom.content.animation.clips import Clip
from greenroom.content.appearance.looks import Look
from greenroom.content.protocol.events import parse_event
from greenroom.content.scenes.scene_files import SceneFile
from places import ROOT
from staging import cast, stage_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TINY = 5e-324, 1e-310, 3e-308, 1e-160, 1e-40, 1e-9
HUGE = 1e308, 10**400, 2**64, float("inf"), float("nan")
BOUNDS = 0, 0.01, 0.04, 1, 1.2, 2.2, 3, 32, 40, 60, 70, 100, 180, 360, 600, 1000, 10_000, 1e6, 2**64 - 1
EXTREMES = [sign * each for each in (*TINY, *BOUNDS, *HUGE) for sign in (1, -1)]

TRAITS = dict.fromkeys(["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"], 0.3)
EFFECT = {"likelihood": 0.3, "completion": 0.2, "desirability": 0.1}
CHANNELS = {"body": 0.5, "face": 0.5, "voice": 0.5}
RELATIONSHIP = {"responses": [{"sees": "sad", "feels": "sad", "weight": 0.5}], "intimacy": 0.5, "power": 0.2}
RELATIONSHIP["actions"] = [{"sees": "sad", "does": "comfort", "weight": 0.5}]
PERSON = {
    "personality": TRAITS | {"drift": True},
    "goals": {"win": EFFECT | {"traits": TRAITS, "events": {"x": EFFECT}}},
    "attitudes": {"b": {"liking": 0.5, "familiarity": 20.0}},
    "susceptibility": dict.fromkeys(["happiness", "love", "sadness", "fear", "anger"], 0.9),
    "extroversion": 0.9,
    "channels": CHANNELS,
    "mask": {"emotion": "joy", "intensity": 0.5},
    "base": {"joy": 0.2},
    "look": {"height": 1.7},
    "position": [0.5, 0.3],
    "facing": 20.0,
}
MANNER = {
    "emotions": {"fear": [0.0, 0.8]},
    "mask": {"intensity": [0.0, 0.5]},
    "channels": CHANNELS,
    "presence": 1.0,
    "pace": [0.0, 1.4],
    "facing": 10.0,
    "centre": [0.0, 0.0],
}
RULES = {"sight": 3.0, "earshot": 2.0, "view": 60.0, "neighbours": 4, "transition": 0.8, "rate": 0.1, "calming": 1.5}
RANGES = {"expression_range": 0.5, "intimacy_range": 0.3, "power_range": 0.2}
SCENE = {
    "seed": 1,
    "staging": "natural",
    "places": {"bench": [2.0, 0.5]},
    "obstacles": [{"at": [1.0, 1.0], "size": [0.5, 0.3]}],
    "cast": {"a": PERSON, "b": {"position": [0.0, 0.0]}, "c": {"personality": {}}},
    "relationships": {"a": {"b": RELATIONSHIP}, "b": {"a": RELATIONSHIP | {"model": "contagion", "kind": "pal"}}},
    "kinds": {"pal": RELATIONSHIP},
    "contagion": RANGES | {"round_seconds": 0.3, "decay_seconds": 20.0},
    "mask_weights": [{"felt": "sad", "mask": "joy", "weight": 2.0}],
    "emotions": {"glee": {"family": "happiness", "pad": [0.5, 0.5, 0.5]}},
    "clips": {"own": {"file": "own.toml"}},
    "crowd": MANNER | RULES | {"count": 12, "area": [6.0, 6.0], "groups": {"few": MANNER | {"count": 3}}},
}
SCENE["crowd"]["groups"]["few"]["area"] = [0.01, 0.01]
HAND = {"at": "air", "offset": [16.0, 12.0, 16.0]}
CLIP = {
    "part": "arms",
    "seconds": 1.0,
    "loop_from": 0.0,
    "stroke": 0.4,
    "least_intensity": 0.0,
    "keys": [{"time": 0.0, "left": HAND}, {"time": 0.4, "both": HAND}],
}
HAPPEN = {"type": "happen", "name": "x", "cause": "b", "affects": ["a", "c"]}
TIMING = {"delay": 0.1, "onset": 0.2, "apex": 0.3, "offset": 0.2}
EVENTS = [
    {"type": "join", "character": "d", **PERSON},
    {"type": "relate", "character": "c", "to": "a", **RELATIONSHIP},
    {"type": "look", "character": "b", "target": "a", "seconds": 1.0},
    {"type": "emotion", "character": "b", "emotion": "sad", "intensity": 0.8, "seconds": 1.0, "at": 0.2},
    {"type": "emotion", "character": "c", "emotion": "glee", "intensity": 0.8},
    {"type": "mask", "character": "b", "emotion": "joy", "intensity": 0.5, "mode": "published"},
    {"type": "gesture", "character": "a", "clip": "own", "target": [1.0, 1.0, 1.0], "seconds": 1.0},
    {"type": "move", "character": "a", "to": [1.5, 1.5], "facing": 10.0},
    {"type": "move", "character": "b", "to": "bench", "manner": "run"},
    {"type": "place", "character": "c", "position": [-1.0, 0.0], "facing": 10.0},
    {"type": "say", "character": "b", "text": "Pig", "to": "a", "emotion": "anger", "tone": "insult"}
    | {"intensity": 0.5, "confidence": 0.5, "seconds": 1.0},
    {"type": "say", "character": "c", "text": "Oh", "emotion": "sad", "visemes": [[0.0, "aa"], [0.2, "oh"]]},
    {"type": "say", "character": "a", "text": "Well now", "open": True, "word_times": [0.0, 0.3], "id": 1},
    {"type": "more", "character": "a", "text": " then.", "word_times": [0.1], "end": True},
    {"type": "gesture", "character": "b", "clip": "nod", "during": 1, "word": 1},
    {"type": "look", "character": "c", "target": "a", "after": 1},
    {"type": "action_units", "character": "a", "units": 12, "intensity": 0.5} | TIMING,
    {"type": "express", "character": "b", "face": "joy", "body": "glee", "intensity": 0.5} | TIMING,
    {"type": "gaze", "character": "c", "gaze_yaw": 5.0, "gaze_pitch": 5.0}
    | {"head_yaw": 5.0, "head_pitch": 5.0, "head_roll": 5.0},
    {"type": "stimulus", "position": [0.0, 0.0], "radius": 3.0, "emotion": "fear", "intensity": 0.8},
    HAPPEN | {"name": "y", "praise": 0.5, "at": 0.4},
    HAPPEN | {"name": "z", "cause": "cave", "gain": 0.5, "prospect": 0.5, "appeal": 0.5, "at": 0.6},
    HAPPEN | {"position": [0.0, 0.0], "effects": {"win": EFFECT}, "at": 0.8},
    HAPPEN | {"name": "y", "at": 1.0},
]
USUAL = json.loads(json.dumps({"scene": SCENE, "clip": CLIP, "events": EVENTS}))  # No part is shared.


def places_in(data, place=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places_in(data[key], (*place, key))
    elif type(data) in (int, float):
        yield place


PLACES = list(places_in(USUAL))


def changed(numbers):
    data = deepcopy(USUAL)
    for (*above, key), number in numbers.items():
        reduce(getitem, above, data)[key] = number
    return data


@cache
def accepted_at(place):
    """The extremes that its schema takes. Any refusal must be a GreenroomError."""
    data, found = changed({}), []
    table = reduce(getitem, place[:-1], data)
    for number in EXTREMES:
        table[place[-1]] = number
        with suppress(GreenroomError):
            if place[-1] == "height":
                validate(Look, table)
            elif place[0] == "events":
                parse_event(data["events"][place[1]])
            else:
                validate(SceneFile if place[0] == "scene" else Clip, data[place[0]])
            found.append(number)
    return [each for each in found if place[-1] != "count" or each <= 100]  # A million people take too long.


def play(numbers, posed=False):
    """Says whether the scene was accepted. Posing takes a second."""
    data = changed(numbers)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.toml").write_text(tomlkit.dumps(data["scene"]))
        Path(folder, "own.toml").write_text(tomlkit.dumps(data["clip"]))
        try:
            stage = Stage.load(folder)
        except GreenroomError:
            return False
    for event in data["events"]:
        with suppress(GreenroomError):
            stage.send(event)
    for seconds in (0.15, 0.5, 0.6):
        stage.step(seconds)
        json.dumps(stage.state(), allow_nan=False)
        if posed:
            pose = stage.pose(crowd=True)
            assert np.isfinite(pose.positions).all()
            assert np.isfinite(pose.rotations).all()
    assert Stage.restore(stage.snapshot()).state() == stage.state()
    return True


def numeric_keys(schema):
    for table in (schema, *schema["$defs"].values()):
        for key, field in table.get("properties", {}).items():
            if any(f'"type": "{kind}"' in json.dumps(field) for kind in ("number", "integer")):
                yield key


def test_these_tests_reach_every_numeric_key_of_scenes_and_events():
    schemas = [json.loads(path.read_bytes()) for path in (ROOT / "schemas").glob("*.json")]
    missed = {key for schema in schemas for key in numeric_keys(schema)} - {key for place in PLACES for key in place}
    assert missed == {"start", "end", "readiness"}  # Of imported motion and role cards, which need files of their own.
    assert play({})


@pytest.mark.slow
@pytest.mark.parametrize("tiny", TINY)
@pytest.mark.parametrize("parts", ["events", "scene", "events scene clip"])
def test_every_number_may_be_tiny_at_once(parts, tiny):
    places = [place for place in PLACES if place[0] in parts and tiny in accepted_at(place)]
    assert play(dict.fromkeys(places, tiny), posed="clip" in parts and tiny == 1e-310)


@pytest.mark.slow
@settings(max_examples=25)
@given(st.data())
@pytest.mark.thorough
def test_any_accepted_mix_of_tiny_and_huge_numbers_plays(data):
    places = data.draw(st.lists(st.sampled_from(PLACES), min_size=8, max_size=40, unique=True))
    play({place: data.draw(st.sampled_from(accepted_at(place))) for place in places})


@pytest.mark.parametrize("key", ["praise", "gain", "prospect", "appeal"])
def test_an_event_too_slight_to_feel_leaves_a_personality_calm(key):
    stage = stage_of(cast("b") + "[cast.a.personality]\n")
    stage.step(5)
    stage.send(HAPPEN | {"affects": ["a"], key: 1e-310})
    stage.step(2)
    assert "NaN" not in json.dumps(stage.state())
    assert Stage.restore(stage.snapshot()).state() == stage.state()


@pytest.mark.parametrize(
    "huge", [*HUGE, limits.STEP_SECONDS + 1, 10**5000, Fraction(10**400), np.float32(3e38)], ids=lambda _: ""
)
def test_a_huge_argument_is_refused_in_words(huge):
    stage = stage_of(cast("a"))
    with pytest.raises(GreenroomError, match="finite number of seconds"):
        stage.step(huge)
    with pytest.raises(GreenroomError, match="seed"):
        Stage.load("school_gate", huge)
    with pytest.raises(GreenroomError, match="seconds"):
        stage.send({"type": "emotion", "character": "a", "emotion": "joy", "seconds": huge})


@pytest.mark.parametrize("tiny", [*TINY, Fraction(1, 10**400), np.float16(1e-7)], ids=lambda _: "")
def test_a_tiny_step_passes_no_tick(tiny):
    stage = stage_of(cast("a"))
    stage.step(tiny)
    assert stage.state()["time"] < 1e-6
