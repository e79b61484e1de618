import json
import subprocess
import sys

import pytest

from model_server import completion, model_server
from places import ROOT
from running import Wire, invoke, stage_process
from typed_chats import SCENE
from waiting import PATIENCE

EXAMPLES = ROOT / "examples"


@pytest.mark.process
def test_the_agents_example_tells_each_agent_who_feels_what(tmp_path):
    lines = iter(["I am so sad.", "Oh."])
    with (
        model_server(lambda _: completion(next(lines))) as (url, requests),
        stage_process(tmp_path / "log", EXAMPLES / "model_agents.toml", "--headless") as stage,
    ):
        command = [sys.executable, EXAMPLES / "model_agents.py", url, "tiny", "--port", str(stage.port), "--turns", "2"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True)
    assert done.stdout.startswith("amina (sadness): I am so sad.\nkenji")
    told = json.loads(requests[1]["messages"][1]["content"])
    assert told["chat"] == [{"speaker": "amina", "says": "I am so sad."}]
    assert told["feelings"]["amina"]["emotion"] == "sadness"


@pytest.mark.process
def test_a_models_line_is_spoken_and_recorded_and_a_replay_asks_nobody(tmp_path):
    scene, recording = tmp_path / "scene.toml", tmp_path / "take.jsonl"
    scene.write_text(SCENE.format(role="friend"))
    with model_server(lambda _: completion("Be kind, Mayid.")) as (url, requests):
        options = ["--headless", "--record", recording, "--model-url", url, "--model", "tiny", "--model-timeout", 60]
        with stage_process(tmp_path / "log", scene, *options) as stage, Wire(stage.port) as wire:
            wire.send({"type": "subscribe"}, {"type": "say", "character": "mayid", "text": "lisa u r a pig"})
            assert wire.read("line_began")["to"] == "lisa"
            assert wire.read("line_began")["text"] == "Be kind, Mayid."
            wire.read("line_ended")
            stage.process.terminate()
            stage.process.wait(PATIENCE)
        trace = invoke("simulate", recording, "--trace", "-").stdout
    assert len(requests) == 2  # The first is the warm-up.
    assert ",dave,1,mayid,reproach," in trace


def test_half_of_a_models_options_is_refused():
    done = invoke("stage", "--headless", "--port", 0, "--model", "tiny")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--model-url" in done.stderr
