"""A command in a message works when it is pasted into the terminal from which Greenroom was started."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from greenroom.base.command_lines import command_line, install_line
from places import ROOT
from running import greenroom

BARE_PATH = "/usr/bin:/bin"
pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")


@pytest.mark.process
def test_a_hint_works_where_greenroom_is_not_on_the_path(tmp_path):
    made = greenroom("new", "it's mine", cwd=tmp_path, PATH=BARE_PATH)
    hint = made.stderr.splitlines()[-1].replace(" stage ", " check ")  # which ends by itself
    pasted = subprocess.run(hint, shell=True, cwd=tmp_path, env=os.environ | {"PATH": BARE_PATH}, capture_output=True)
    assert pasted.returncode == 0, pasted.stderr


def test_the_command_is_named_as_it_was_reached(monkeypatch):
    monkeypatch.delenv("GREENROOM_LAUNCHER", raising=False)
    monkeypatch.delenv("UV_RUN_RECURSION_DEPTH", raising=False)
    monkeypatch.setenv("PATH", str(scripts := Path(sys.executable).parent))
    assert command_line("stage", "my scene") == "greenroom stage 'my scene'"
    monkeypatch.setenv("UV_RUN_RECURSION_DEPTH", "1")
    assert shlex.split(command_line("stage")) == [str(scripts / "greenroom"), "stage"]
    monkeypatch.setenv("GREENROOM_LAUNCHER", "/my work/scripts/run")
    assert command_line("stage") == "'/my work/scripts/run' stage"


def test_an_extra_is_installed_from_the_checkout_and_never_by_name():
    words = shlex.split(install_line("voices"))
    assert (sys.executable in words, words[-1]) == (True, f"{ROOT.resolve()}[voices]")


def test_no_message_spells_out_a_command_to_run():
    spelt = re.compile(r"""(with|run|in|Try|See|example):? `?(greenroom [a-z]+|pip install)""")
    found = [
        f"{path.name}: {line.strip()}"
        for path in (ROOT / "runtime").rglob("*.py")
        for line in path.read_text("utf-8").splitlines()
        if spelt.search(line) and not line.lstrip().startswith(('"""', "#"))
    ]
    assert found == []
