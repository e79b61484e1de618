import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from places import ROOT
from running import PAIR, feel, greenroom, lines, stage_process
from waiting import PATIENCE, wait_for

EXAMPLES = ROOT / "examples"


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.toml").write_text(PAIR)
    return tmp_path / "scene.toml"


@pytest.fixture
def log(tmp_path):
    return tmp_path / "stage.log"


def test_an_event_from_another_process_changes_the_state_and_the_window(scene, log, tmp_path, display):
    """The paused window is compared with the same moment rendered with and without the event, so sway cancels out."""
    with stage_process(log, scene, DISPLAY=display.name) as stage, stage.connect() as wire:
        window = display.window()
        wire.send({"type": "subscribe", "rate": 0.01})
        wire.read("state")
        assert greenroom("send", "-", "--port", stage.port, stdin=json.dumps(feel(intensity=1))).returncode == 0
        felt_at = wire.read("emotion_changed")["time"]
        wait_for(lambda: stage.state()["time"] > felt_at + 2, "the pose")
        display.xdotool("key", "space")

        def paused_state():
            before = stage.state()
            time.sleep(0.5)
            return before == stage.state() and before

        state = wait_for(paused_state, "the pause")
        assert state["characters"]["lisa"]["shown"] == {"emotion": "sadness", "intensity": 1}

        def rendered(*events):
            script, picture = tmp_path / "script.jsonl", tmp_path / "picture.png"
            script.write_bytes(lines(*events))
            size = "{}x{}".format(*display.picture(window).size)
            done = greenroom("render", scene, "--script", script, "--at", state["time"], "--size", size, "-o", picture)
            assert done.returncode == 0, done.stderr
            with Image.open(picture) as image:
                return np.asarray(image, int)

        sad, calm = rendered(feel(intensity=1, at=felt_at)), rendered()
        telling = np.abs(sad - calm).max(2) > 48
        assert telling.sum() > 1000

        def looks_sad():
            seen = np.asarray(display.picture(window), int)
            return np.abs(seen - sad)[telling].mean() < np.abs(seen - calm)[telling].mean() / 3

        wait_for(looks_sad, "the window to show the event")
    assert stage.process.returncode == 0


@pytest.mark.process
def test_a_saved_weight_changes_the_response_and_a_broken_save_keeps_the_scene(scene, log):
    with stage_process(log, scene, "--headless") as stage, stage.connect() as wire:
        wire.send(feel(intensity=1), {"type": "look", "character": "dave", "target": "lisa", "seconds": 1000})
        stage.wait_until_felt("dave", "sadness", 0.2)
        scene.write_text(PAIR.replace('feels = "sadness", weight = 0.5', 'feels = "gloating", weight = 0.9'))
        stage.wait_until_felt("dave", "gloating", 0.2)
        scene.write_text(PAIR.replace("0.5", "5"))
        wait_for(lambda: "scene.toml, line 5" in log.read_text(), "the error")
        stage.wait_until_felt("dave", "gloating", 0.8)
        assert stage.felt("lisa", "sadness") == 1


@pytest.mark.process
def test_with_no_display_the_demo_serves_the_examples_until_interrupted(log):
    def run(example):
        command = [sys.executable, EXAMPLES / example, str(stage.port)]
        return subprocess.check_output(command, text=True, timeout=PATIENCE)

    with stage_process(log) as stage:
        assert "Serving headless" in log.read_text()
        assert "lisa shows sadness" in run("follow_responses.py")
        run("send_emotion.py")
        stage.wait_until_felt("lisa", "sadness", 0.9)
        stage.process.send_signal(signal.SIGINT)
        assert stage.process.wait(PATIENCE) == 0


@pytest.mark.process
def test_send_reports_what_the_stage_says(scene, log):
    with stage_process(log, scene, "--headless", GREENROOM_TOKEN="secret") as stage:

        def send(*arguments, token="secret", stdin=""):
            return greenroom("send", *arguments, "--port", stage.port, "--token", token, stdin=stdin)

        sent = greenroom(
            "send", "lisa", "sad", 0.4, "--port", stage.port, GREENROOM_TOKEN="secret", PYTHONPROFILEIMPORTTIME="1"
        )
        assert sent.returncode == 0
        assert "pydantic" not in sent.stderr
        refused, unknown = send("lisa", "sad", token="wrong"), send("liza", "sad")
        forwarded = send("-", stdin='# note\n{broken\n{"type": "state"}')
    assert (refused.returncode, unknown.returncode, forwarded.returncode) == (2, 2, 2)
    assert "token" in refused.stderr
    assert "did you mean 'lisa'" in unknown.stderr
    assert forwarded.stderr.startswith("error: line 2: not valid JSON")
    assert json.loads(forwarded.stdout)["characters"]["lisa"]["felt"] == {"sadness": 0.4}
