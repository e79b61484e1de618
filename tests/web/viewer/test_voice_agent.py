"""docs/guides/voice-agents.md, as written."""

import subprocess
import sys
from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from listening import TAP, heard
from needs import lacking
from places import ROOT
from running import stage_process
from waiting import PATIENCE, wait_for

EXAMPLE = ROOT / "examples" / "voice_agent.py"


@pytest.mark.process
def test_the_example_is_heard_on_a_page_and_learns_what_it_had_said_when_interrupted(open_page, tmp_path):
    if not find_spec("piper"):
        lacking("the extra `voices`")
    with stage_process(tmp_path / "log", EXAMPLE.with_suffix(".toml"), "--headless") as stage, stage.connect() as wire:
        address = stage.process.stdout.readline().decode().split()[-1]
        page = open_page(f"{address}?quality=flat", before=TAP, bypass_csp=True)
        page.get_by_text("Ada").first.click()
        wire.send({"type": "subscribe", "rate": 0.01})
        command = [sys.executable, EXAMPLE, str(stage.port)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:
            try:
                began = wire.read("line_began")
                expect(page.get_by_text("Yes, I can help you with that!")).to_be_attached()
                wait_for(lambda: abs(heard(page, 24_000)[0]).max(initial=0) > 0.1, "her voice")
                wait_for(lambda: stage.state()["time"] > began["time"] + 1, "her first word")
                printed = agent.communicate("\n", timeout=PATIENCE)[0]
            finally:
                agent.kill()
        ended = wire.read("line_ended")
    assert (began["to"], began["emotion"]) == ("you", "joy")
    assert ended["spoken"].startswith("Yes,")
    assert printed.endswith(f"She had said: {ended['spoken']}\n")
