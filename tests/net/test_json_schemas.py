import json
import re
import tomllib
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from greenroom import GreenroomError
from greenroom.base.schema import validate
from greenroom.content.protocol.events import EVENTS, REQUESTS, parse_event
from greenroom.content.scenes.scene_files import SceneFile
from greenroom.net.json_schemas import KINDS, json_schema
from places import PAGES, ROOT


@cache
def validator(kind):
    schema = json.loads(json_schema(kind))
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def documented(language):
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("kind", KINDS)
def test_the_published_schemas_are_current(kind):
    published = (ROOT / "schemas" / f"{kind}.schema.json").read_text("utf-8")
    is_current = json.loads(published) == json.loads(json_schema(kind))
    assert is_current, "a model has changed; run `greenroom schema -o schemas` in the repository's root"


def test_built_in_and_documented_scenes_are_valid():
    files = [path.read_text("utf-8") for folder in ("scenes", "examples") for path in (ROOT / folder).rglob("*.toml")]
    scenes = [table for table in map(tomllib.loads, [*files, *documented("toml")]) if "cast" in table]
    scenes = [table for table in scenes if table.keys() <= SceneFile.model_fields.keys()]  # Not games or sweeps.
    assert len(scenes) > 10
    for scene in scenes:
        validator("scene").validate(scene)


def test_built_in_and_documented_events_are_valid():
    scripts = [path.read_text("utf-8") for path in (ROOT / "scenes").rglob("*.jsonl")]
    lines = [
        line for text in (*scripts, *documented("jsonl?")) for line in text.splitlines() if re.match(r"\{.*\}$", line)
    ]
    events = [each for each in map(json.loads, lines) if each.get("type") in EVENTS]
    assert len(events) > 20
    for event in (*events, *({"type": request, "id": 1} for request in REQUESTS)):
        validator("events").validate(event)


def test_shorthands_are_valid():
    validator("scene").validate({"cast": {"a": {"susceptibility": 0.4}}})
    validator("events").validate({"type": "happen", "name": "rain", "affects": "a"})


@pytest.mark.parametrize(
    "event",
    [
        {"type": "emote", "character": "a"},
        {"type": "emotion", "character": "a"},
        {"type": "emotion", "character": "a", "emotion": "sad", "intensity": 1.5},
        {"type": "emotion", "character": "a", "emotion": "sad", "intensty": 0.5},
        {"type": "say", "character": "a" * 41, "text": "Hello"},
        {"type": "look", "character": "a", "target": "b", "seconds": 0},
        {"type": "join", "character": "a", "position": [1]},
    ],
)
def test_bad_events_fail_the_schema_and_the_model_alike(event):
    assert not validator("events").is_valid(event)
    with pytest.raises(GreenroomError):
        parse_event(event)


@pytest.mark.parametrize(
    "text",
    [
        "format = 2",
        "seed = -1",
        "titel = 'x'",
        "[cast.a]\nbase = { joy = 2 }",
        "[cast.a]\nsusceptibility = 7",
        "[clips.a]\nemotions = ['joy']",
        "[clips.a]\nfile = 'a.bvh'\nparts = ['tail']",
    ],
)
def test_bad_scenes_fail_the_schema_and_the_model_alike(text):
    assert not validator("scene").is_valid(tomllib.loads(text))
    with pytest.raises(GreenroomError):
        validate(SceneFile, tomllib.loads(text))


def test_a_look_s_keys_are_checked():
    assert validator("scene").is_valid({"cast": {"a": {"look": {"hair": "bob"}}}})
    assert not validator("scene").is_valid({"cast": {"a": {"look": {"hairs": "bob"}}}})
