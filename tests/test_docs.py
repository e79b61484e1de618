"""The manual's examples run, and its links lead somewhere."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest
from PIL import Image
from typer.main import get_command

from greenroom import Stage
from greenroom.base.schema import validate
from greenroom.cli.app import app
from greenroom.content.animation.clips import Clip
from greenroom.content.protocol.events import EVENTS, parse_event
from greenroom.lab.studies.questionnaire import Questionnaire
from greenroom.lab.studies.study import load_study, write_default
from greenroom.lab.sweeps.conditions import read_sweep
from greenroom.stage.checking.inspection import inspect
from places import PAGES, ROOT
from running import greenroom, stage_process
from staging import stage_of
from waiting import PATIENCE


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [text for named, text in fenced if re.fullmatch(language, named)]


def examples(language, wanted=lambda text: True):
    found = [
        pytest.param(page, text, id=page.stem) for page in PAGES for text in blocks(page, language) if wanted(text)
    ]
    assert found
    return found


def save_files(page, folder):
    """Write the files that a page tells its reader to save."""
    told = re.findall(
        r"\sas\s`([\w.]+)`:\n\n```\w+\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    for name, text in told:
        (folder / name).write_text(text, encoding="utf-8")


def run_python(*arguments, cwd):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True, timeout=PATIENCE).stdout


def commands_in(text):
    lines = re.findall(r"^(?:\$ )?(?:greenroom|scripts/run) (.+)", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def is_sweep(text):
    return "scene" in tomllib.loads(text)


def is_questionnaire(text):
    return "questions" in tomllib.loads(text)


@pytest.mark.parametrize(("page", "text"), examples("toml", is_questionnaire))
def test_example_questionnaires_are_sound(page, text):
    assert validate(Questionnaire, {"consent": "An example may leave this out."} | tomllib.loads(text)).questions


@pytest.mark.parametrize(
    ("page", "text"), examples("toml", lambda text: not (is_sweep(text) or is_questionnaire(text)))
)
def test_example_files_are_sound(page, text, tmp_path):
    """An example may leave out its cast, and the files that it names."""
    save_files(page, tmp_path)
    written = tomllib.loads(text)
    related = {name for who, others in written.get("relationships", {}).items() for name in (who, *others)}
    cast = "".join(f"\n[cast.{name}]" for name in related - written.get("cast", {}).keys())
    (tmp_path / "example.toml").write_text(text + cast, encoding="utf-8")
    for name in re.findall(r'"([\w/]+\.(?:vrm|glb|jpg|png))"', text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        if name.endswith(("jpg", "png")):
            Image.new("RGB", (4, 4)).save(tmp_path / name)
        else:
            shutil.copy(ROOT / "tests/fixtures/avatar/boxes.glb", tmp_path / name)
    (finding,) = inspect([str(tmp_path / "example.toml")])
    assert finding.fault is None
    if finding.summary.startswith("ok, a scene"):
        stage = Stage.load(tmp_path / "example.toml")
        stage.step(1)
        assert stage.state()["characters"].keys() == related | written.get("cast", {}).keys()


@pytest.mark.parametrize(("page", "text"), examples("toml", is_sweep))
def test_example_sweeps_make_conditions(page, text, tmp_path):
    save_files(page, tmp_path)
    (tmp_path / "study.toml").write_text(text)
    assert len(read_sweep(tmp_path / "study.toml")[1]) > 1


@pytest.mark.parametrize(
    ("page", "text"), examples("json", lambda text: re.match(rf'{{"type": "({"|".join(EVENTS)})"', text))
)
def test_example_events_are_sound(page, text):
    for event in map(json.loads, text.splitlines()):
        assert parse_event(event).type == event["type"]


@pytest.mark.parametrize("text", blocks("docs/reference/clips.md", "toml"))
def test_example_clips_play(text, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    part = validate(Clip, tomllib.loads(text)).part
    stage = stage_of(f"[cast.a]\n[clips.mine]\nfile = '{tmp_path / 'mine.toml'}'")
    stage.send({"type": "gesture", "character": "a", "clip": "mine"})
    stage.step(1)
    assert stage.state()["characters"]["a"]["clips"][part] == "mine"
    assert stage.pose().positions.max() < 2


@pytest.mark.parametrize("code", blocks("docs/reference/python.md", "python"))
def test_python_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert names["stage"].state()["time"] > 0


@pytest.mark.parametrize(("page", "text"), examples("sh|console|", commands_in))
def test_example_commands_parse(page, text):
    for words in filter(None, commands_in(text)):
        command = get_command(app)
        if words[0] not in command.commands and "scripts/run" in text:
            words = ["stage", *words]
        while hasattr(command, "commands"):
            command, words = command.commands[words[0]], words[1:]
        assert not command.make_context("greenroom", words).args


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    waiting, missing = [("greenroom", get_command(app))], []
    while waiting:
        name, command = waiting.pop()
        waiting += [(f"{name} {key}", each) for key, each in getattr(command, "commands", {}).items()]
        spellings = [[name], *([*each.opts, *each.secondary_opts] for each in command.params if each.opts[0][0] == "-")]
        missing += [(name, each[0]) for each in spellings if not any(re.search(rf"{one}\b", manual) for one in each)]
    assert missing == []


@pytest.mark.graphics
@pytest.mark.process
def test_the_first_scene_goes_as_written(tmp_path):
    page = "docs/tutorials/first-scene.md"
    commands = {words[0]: words for text in blocks(page, "sh") for words in commands_in(text)}
    for name in ("new", "check", "render", "simulate"):
        assert greenroom(*commands[name], cwd=tmp_path).returncode == 0
    assert Image.open(tmp_path / "scene.png").size == (640, 360)
    trace = (tmp_path / "scene.csv").read_text()
    assert re.search(r",elise,\d,\w*,(sadness|pity),", trace)
    assert re.search(r",sam,\d,\w*,gloating,", trace)
    with stage_process(tmp_path / "log", tmp_path / "my-scene", "--headless") as stage, stage.connect() as wire:
        assert greenroom(*commands["send"], "--port", stage.port).returncode == 0
        wire.send(json.loads(blocks(page, "json")[0]) | {"id": 1})
        assert wire.read() == {"type": "ok", "id": 1}


@pytest.mark.process
@pytest.mark.thorough
def test_the_developers_tutorial_goes_as_written(tmp_path):
    page = "docs/tutorials/developers.md"
    save_files(page, tmp_path)
    visitor_prints, game_prints = blocks(page, "text")
    greeting, theft = re.findall(r"^echo '(.*)' \| greenroom send -$", "".join(blocks(page, "sh")), re.MULTILINE)
    with stage_process(tmp_path / "log", tmp_path / "stall.toml", "--headless") as stage:
        assert greenroom("send", "-", "--port", stage.port, stdin=greeting).returncode == 0
        stage.wait_until_felt("nora", "joy")
        printed = run_python("visitor.py", stage.port, cwd=tmp_path)
        # How the others respond depends on the tick at which the visitor arrives.
        assert set(re.findall("visitor .*", visitor_prints)) <= set(printed.splitlines())
        assert greenroom("send", "-", "--port", stage.port, stdin=theft).returncode == 0
        stage.wait_until_felt("nora", "anger")
    assert run_python("game.py", cwd=tmp_path) == game_prints


@pytest.mark.graphics
@pytest.mark.process
@pytest.mark.thorough
def test_the_researchers_tutorial_goes_as_written(tmp_path):
    page = "docs/tutorials/researchers.md"
    save_files(page, tmp_path)
    stimuli = tmp_path / "stimuli.toml"
    stimuli.write_text(stimuli.read_text().replace("fps = 12", "fps = 1").replace("640x360", "160x90"))  # To be quick.
    for words in commands_in("".join(blocks(page, "sh"))):
        quick = ["--fps", "1"] if words[0] == "render" else []
        assert greenroom(*words, *quick, cwd=tmp_path).returncode == 0

    trace = (tmp_path / "news.csv").read_text()
    assert trace == (tmp_path / "results/traces/kind-friend_seed-1.csv").read_text()
    dave = [row for row in csv.DictReader(trace.splitlines()) if row["character"] == "dave"]
    rows = {(row["time"], row["focus"], row["shown_emotion"], f"{float(row['shown_intensity']):.2f}") for row in dave}
    quoted = re.findall(
        r"^\| ([\d.]+) \| (\w*) ?\| (\w+) \| ([\d.]+) \|$", (ROOT / page).read_text("utf-8"), re.MULTILINE
    )
    assert quoted
    assert set(quoted) <= rows
    summary = csv.DictReader((tmp_path / "results/summary.csv").read_text().splitlines())
    shown = {(row["relationships.dave.lisa.kind"], row["most_shown"]) for row in summary if row["character"] == "dave"}
    assert shown == {("friend", "sadness"), ("stranger", "pity"), ("bully", "gloating")}
    assert (tmp_path / "news.vtt").exists()
    assert len(list((tmp_path / "stimuli/videos").glob("*.mp4"))) == 3
    assert write_default(tmp_path / "stimuli")
    with (tmp_path / "stimuli/questionnaire.toml").open("a") as questionnaire:
        questionnaire.write(*filter(is_questionnaire, blocks(page, "toml")))
    assert load_study(tmp_path / "stimuli").describe() == "each person rates 3 of 3 videos"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_every_page_is_linked_from_another():
    links = [(page, name) for page in PAGES for name in re.findall(r"\]\(([\w./-]+\.md)", page.read_text("utf-8"))]
    assert set(PAGES[1:]) - {(page.parent / name).resolve() for page, name in links} == set()
