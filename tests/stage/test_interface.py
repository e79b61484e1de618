"""The rules of docs/architecture.md about a running stage, which import-linter cannot see."""

import ast
import threading
from pathlib import Path

import pytest
from pydantic import BaseModel

from greenroom.base import limits
from greenroom.content.protocol.events import parse_event
from greenroom.net.address import listen
from greenroom.net.tcp_server import TcpServer
from greenroom.stage.live import LiveStage
from places import ROOT
from running import Running, feel

PACKAGE = ROOT / "runtime" / "greenroom"
INSIDE = {"simulation", "intake", "_performance", "_lock"}


def test_nothing_outside_the_stage_reaches_into_one():
    outside = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] != "stage"]
    outside.remove(PACKAGE / "api" / "stage.py")  # It is the public face of a performance.
    reaching = [
        f"{path}:{node.lineno}"
        for path in outside
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in INSIDE and ast.unparse(node.value) != "self"
    ]
    assert len(outside) > 300
    assert reaching == []


def test_an_event_passes_through_twelve_files_at_most(tmp_path):
    """A file counts if one of its functions is handed the event, as bytes, text, a table or a model."""
    files, seconds = set(), "987.625"

    def holds_it(value):
        if isinstance(value, list | tuple):
            return any(map(holds_it, value))
        if isinstance(value, bytes | str):
            return seconds in str(value)
        fields = vars(value) if isinstance(value, BaseModel) else value
        return type(fields) is dict and fields.get("seconds") == float(seconds)

    def note(frame, happening, _):
        path = frame.f_code.co_filename
        if happening == "call" and path.startswith(str(PACKAGE)) and any(map(holds_it, frame.f_locals.values())):
            files.add(Path(path).name)

    (tmp_path / "scene.toml").write_text("[cast.lisa]")
    threading.setprofile(note)
    try:
        with listen("127.0.0.1", 0, None) as listener, TcpServer(LiveStage(tmp_path), listener):
            stage = Running(listener.getsockname()[1])
            with stage.connect() as wire:
                wire.send(feel("lisa", "disgust", seconds=float(seconds), intensity=1))
            stage.wait_until_felt("lisa", "disgust")
    finally:
        threading.setprofile(None)
    files.add("tcp_connection.py")  # It reads the bytes itself.
    assert "simulation.py" in files
    assert len(files) <= 12, files


@pytest.mark.parametrize("at", [None, 60])
def test_a_sender_of_many_joins_waits_for_the_next_tick_whenever_they_are_for(at):
    live = LiveStage("brave_face")
    names = [f"guest_{number}" for number in range(limits.CAST_CHANGES_PER_TICK + 1)]
    joins = [parse_event({"type": "join", "character": name, "at": at}) for name in names]
    for join in joins[:-1]:
        assert live.has_room_for(join)
        live.send(join)
    assert not live.has_room_for(joins[-1])
    live._performance.step(0.1)
    assert live.has_room_for(joins[-1])
