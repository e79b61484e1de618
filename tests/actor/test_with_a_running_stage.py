import json
import subprocess
import sys
from pathlib import Path

from displays import PATIENCE
from model_server import completion, model_server
from running import stage_process

EXAMPLES = Path(__file__).parents[2] / "examples"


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
