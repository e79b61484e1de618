"""docs/guides/agents.md, as written."""

import subprocess
import sys
from contextlib import ExitStack

import pytest

from places import ROOT
from running import stage_process
from waiting import wait_for

EXAMPLE = ROOT / "examples" / "chatting_program.py"


@pytest.mark.process
def test_three_programs_get_bodies_and_answer_each_other(tmp_path):
    with stage_process(tmp_path / "log", EXAMPLE.with_suffix(".toml"), "--headless") as stage, ExitStack() as stack:

        def start(name, *arguments):
            command = [sys.executable, EXAMPLE, name, *arguments, "--port", str(stage.port)]
            program = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(program.kill)
            wait_for(lambda: name in stage.state()["characters"], f"{name} to walk on")
            return program

        _, cy, _ = start("Bo", "Ada"), start("Cy", "Bo"), start("Ada", "Cy", "--opens")
        stage.wait_until_felt("Bo", "sadness", 0.2)
        assert cy.stdout.readline().startswith(b"Cy: Don't worry, Bo")
