"""Personality, contagion, masks and a crowd in one scene, whose cast changes."""

import gzip
import json

import pytest

from greenroom import GreenroomError, Stage
from greenroom.base import limits
from greenroom.net.address import listen
from greenroom.net.tcp_server import TcpServer
from greenroom.stage.live import LiveStage
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import recorded
from greenroom.stage.recordings.recording import read_recording
from running import Running
from staging import of, send, stage_of
from waiting import wait_for

MARKET = """
set = "market"
default_relationship = "friend"
default_model = "contagion"
emotions.homesick = { family = "sadness" }
cast.a = { personality = { extraversion = 1, drift = true }, goals.home = {} }
cast.b = { goals.trade = {}, mask = { emotion = "joy" } }
crowd = { count = 40, area = [10, 8], emotions = { homesick = [0.1, 0.5] }, mask = {} }
"""


def market_day():
    """The fire touches the goal of someone who has left by then."""
    stage = stage_of(MARKET)
    send(stage, "join", "c", at=0.5, position=[2, 1], personality={})
    send(stage, "leave", "b", at=1)
    stage.send({"type": "stimulus", "at": 9, "position": [3, 3], "radius": 3, "emotion": "fear"})
    stage.send({"type": "happen", "at": 13, "name": "fire", "cause": "c", "effects": {"trade": -1}, "gain": -1})
    return stage


@pytest.mark.slow
def test_snapshots_and_replays_continue_identically_through_joins_and_leaves(tmp_path):
    whole, hopping = market_day(), market_day()
    with recorded(whole._performance, tmp_path / "day.jsonl"):
        whole.step(14)
    playback = Playback(read_recording(tmp_path / "day.jsonl"))
    playback.seek(14)
    assert playback.state() == whole.state()
    for _ in range(4):
        hopping = Stage.restore(hopping.snapshot())
        hopping.step(3.5)
    assert hopping.snapshot() == whole.snapshot()
    assert of(hopping, "a")["memories"]["strongest"][0]["event"] == "fire"


def test_goals_that_are_yet_to_join_do_not_count():
    stage = stage_of("[cast.a]")
    send(stage, "join", "b", at=5, goals={"trade": {}})
    stage.send({"type": "happen", "name": "rain", "effects": {"harvest": 0.5}})
    stage.step(5)
    with pytest.raises(GreenroomError, match="unknown goal 'harvest'"):
        stage.send({"type": "happen", "name": "rain", "effects": {"harvest": 0.5}})


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data["simulation"]["arrays"].update({"feelings.own_intensity": [float("nan"), 0]}),
        lambda data: data["simulation"]["arrays"].update({"moods.swing": [[1e300, 0, 0], [0, 0, 0]]}),
        lambda data: data.update(nanoseconds=10**18),
    ],
)
def test_a_snapshot_with_impossible_numbers_is_refused(damage):
    data = json.loads(gzip.decompress(stage_of(MARKET).snapshot()))
    damage(data)
    with pytest.raises(GreenroomError, match="damaged"):
        Stage.restore(gzip.compress(json.dumps(data).encode()))


def test_a_burst_of_stimuli_is_spread_over_ticks_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STIMULATED_PER_TICK", 10 * 40)
    (tmp_path / "scene.toml").write_text(MARKET)
    live, ticks = LiveStage(tmp_path), []
    live._performance.listeners.append(lambda _: ticks.append([event.radius for event in live._performance.applied]))
    burst = [{"type": "stimulus", "position": [0, 0], "radius": radius, "emotion": "joy"} for radius in range(1, 61)]
    listener = listen("127.0.0.1", 0, None)
    with listener, TcpServer(live, listener), Running(listener.getsockname()[1]).connect() as wire:
        wire.send(*burst)
        wait_for(lambda: sum(map(len, ticks)) == len(burst), "the burst")
    assert [radius for tick in ticks for radius in tick] == list(range(1, 61))
    assert max(map(len, ticks)) <= 30
