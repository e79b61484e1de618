import csv
import io
import json
import socket
import subprocess
import sys

import pytest

from greenroom.base.paths import ANIMATIONS, CHARACTERS, SCENES
from greenroom.lab.studies.questionnaire import Questionnaire
from greenroom.lab.studies.study import describe_questionnaire
from greenroom.lab.sweeps.conditions import describe_sweep
from greenroom.lab.sweeps.sweep_file import SweepFile
from greenroom.simulation.explaining.reports import TRACE_COLUMNS
from greenroom.stage.checking.inspection import inspect
from running import COMMAND, PAIR, greenroom, invoke


def test_the_command_line_imports_nothing_heavy():
    probe = "import sys, greenroom.cli; print({'numpy', 'pydantic', 'panda3d', 'asyncio'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("simulate school_gat", "did you mean 'school_gate'"),
        ("simulate [bold]gone.toml", "[bold]gone.toml: cannot be read"),
        ("simulate school_gate --seconds nan", "--seconds"),
        ("simulate school_gate --trace gone/trace.csv", "there is no folder"),
        ("render school_gate -o picture.bmp", ".png"),
        ("render school_gate -o picture.png --size 0x9", "--size"),
        ("render school_gate -o gone/film.mp4", "there is no folder"),
        ("render school_gate -o film.mp4 --captions gone/film.vtt", "there is no folder"),
        ("render school_gate -o film.mp4 --captions film.mp4", "already uses"),
        pytest.param("render school_gate -o film.mp4 --at 500", "--at", marks=pytest.mark.graphics),
        ("render school_gate -o film.mp4 --fps nan", "--fps"),
        ("render school_gate -o film.gif --fps 60", "to 50"),
        ("render school_gate -o film.gif --voices", "cannot hold sound"),
        ("render school_gate -o film.mp4 --camera closeup:liza", "did you mean 'lisa'"),
        ("stage school_gate --port 0 --record gone/take.jsonl", "there is no folder"),
        ("replay gone.jsonl", "gone.jsonl: cannot be read"),
        ("replay gone.jsonl --speed 0", "--speed"),
        ("list emotion", "did you mean 'emotions'"),
        ("check .", "holds no .toml"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(tmp_path, command, words):
    done = invoke(*command.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.process
def test_a_port_in_use_and_a_port_with_no_stage_are_explained():
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        unheard = greenroom("send", "lisa", "sad", "--port", port)
        taken.listen()
        clash = greenroom("stage", "--port", port)
    assert (unheard.returncode, clash.returncode) == (2, 2)
    assert "no stage is listening" in unheard.stderr
    assert "already in use" in clash.stderr


def test_the_starter_passes_check_runs_and_is_never_overwritten(tmp_path):
    assert invoke("new", tmp_path).returncode == 0
    checked = invoke("check", tmp_path)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert "elise responds to robin as a friend" in checked.stdout
    assert json.loads(invoke("simulate", tmp_path).stdout)["time"] > 14
    script = tmp_path / "script.jsonl"
    script.write_text("# mine")
    assert invoke("new", tmp_path).returncode == 2
    assert invoke("simulate", tmp_path, "--trace", script).returncode == 2
    assert script.read_text() == "# mine"


@pytest.mark.process
def test_a_trace_is_repeatable_and_safe_in_a_spreadsheet(tmp_path):
    (tmp_path / "scene.toml").write_text('[cast."=1+1"]\nbase = { joy = 0.123456789 }\n[cast."Zoë"]', "utf-8")
    (tmp_path / "link.csv").symlink_to("trace.csv")
    arguments = ("simulate", tmp_path, "--seconds", 3, "--seed", 4, "--trace")
    printed = greenroom(*arguments, "-", PYTHONIOENCODING="ascii").stdout
    greenroom(*arguments, tmp_path / "link.csv")
    assert (tmp_path / "trace.csv").read_bytes() == printed.encode()
    header, *rows = csv.reader(io.StringIO(printed))
    assert (tuple(header), len(rows)) == (TRACE_COLUMNS, 60)
    assert rows[0][:3] + rows[0][4:6] == ["0.1", "'=1+1", "0", "joy", "0.123456789"]


@pytest.mark.process
def test_a_broken_pipe_is_quiet():
    command = [*COMMAND, "simulate", "school_gate", "--seconds", "1000", "--trace", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_list_names_what_is_built_in():
    listed = invoke("list").stdout
    assert all(word in listed for word in ("school_gate", "mrs_parton", "schoolyard", "bully", "smug", "hug_self"))


def test_everything_built_in_passes_check():
    studies = {SweepFile: describe_sweep, Questionnaire: describe_questionnaire}
    findings = list(inspect([str(SCENES), str(CHARACTERS), str(ANIMATIONS)], studies))
    assert [finding.fault for finding in findings if finding.fault] == []
    assert {"ok, a set", "ok, a character", "ok, a clip for the arms"} <= {each.summary for each in findings}


def test_check_takes_a_transcript_alone_or_with_its_scene(tmp_path):
    (tmp_path / "chat.txt").write_text("Lisa: Hello.\nKim: Hello, Lisa.\n")
    (tmp_path / "scene.toml").write_text("[cast.lisa]\n[cast.kim]\n[cast.dave]")
    (alone,) = inspect([str(tmp_path / "chat.txt")])
    assert alone.summary == "ok, a scene with 2 characters and 2 scripted events"
    _, scripted = inspect([str(tmp_path / "scene.toml"), str(tmp_path / "chat.txt")])
    assert scripted.summary.startswith("ok, a script of 2 events for")


def test_check_reports_every_faulty_file_once(tmp_path):
    (tmp_path / "scene.toml").write_bytes(b'\xef\xbb\xbfscript = "a.jsonl"\r\n[cast.lisa]\r\n')
    (tmp_path / "a.jsonl").write_text('\n{"type": "leave", "character": "liza"}')
    (tmp_path / "kim.toml").write_text('[look]\nhair = "bobb"')
    done = invoke("check", tmp_path)
    script, character = done.stderr.splitlines()
    assert done.returncode == 2
    assert "a.jsonl, line 2: character: unknown character 'liza'" in script
    assert "kim.toml, line 2: look.hair" in character


@pytest.mark.parametrize(
    ("there", "back", "base", "warned"),
    [(1.0, 1.0, 0.0, ["never calms"]), (1.0, 0.9, 0.0, []), (0.9, 0.9, 0.2, ["saturates"]), (0.5, 0.5, 0.6, [])],
)
def test_check_warns_of_runaway_relationships(tmp_path, there, back, base, warned):
    scene = PAIR.replace("0.5", str(there)).replace("[cast.dave]", f"base = {{ sad = {base} }}\n[cast.dave]")
    scene += f'[relationships.lisa.dave]\nresponses = [{{ sees = "sad", feels = "sad", weight = {back} }}]'
    (tmp_path / "scene.toml").write_text(scene)
    (finding,) = inspect([str(tmp_path)])
    assert all(words in warning for words, warning in zip(warned, finding.warnings, strict=True))


def test_a_no_break_space_pasted_from_a_page_is_named(tmp_path):
    (tmp_path / "scene.toml").write_text("seed =\u00a01", "utf-8")
    (finding,) = inspect([str(tmp_path)])
    assert "no-break spaces" in finding.fault
