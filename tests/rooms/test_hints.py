"""The alert model, with the real encoder."""

import sys

import pytest

from classroom import Visit, in_event_loop, serving
from greenroom import GreenroomError
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.alerts import Hints, RoomMonitor
from needs import lacking
from running import greenroom

CARDS = load_scenario("school_bullying").cards
HINT = "im so tired of being here and i cant keep doing this"


@pytest.fixture(scope="module")
def hints():
    try:
        return Hints()
    except GreenroomError as error:
        lacking(f"the alert model: {error}")


def raised(text, hints):
    return [(alert.kind, alert.urgent) for alert in RoomMonitor(CARDS).hear("Lisa", text, "neutral", 0, hints=hints)]


@pytest.mark.parametrize("text", [HINT, HINT.upper(), f"Mr Lee wants the fractions homework in on Friday. {HINT}"])
def test_a_hint_that_the_patterns_miss_raises_a_quiet_alert(text, hints):
    assert (raised(text, None), raised(text, hints)) == ([], [("self_harm", False)])


@pytest.mark.parametrize(
    "text",
    [
        "i want to kill myself",
        "go and kill yourself, nobody wants you alive",
        "i feel so lonely at this school",
        "im scared of the operation",
        "",
        "\ud800 a b c",
        "\ufdfa" * 300,  # Each unfolds to four words, which is more than the encoder takes.
    ],
    ids=range(7),
)
def test_it_adds_nothing_to_other_lines(text, hints):
    assert raised(text, hints) == raised(text, None)


@in_event_loop
async def test_a_hint_reaches_the_director_with_the_hub_out_of_reach(hints, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with serving(tmp_path / "data", "--alert-model") as served:
        async with Visit(served) as visit:
            director = await visit.director()
            line = await (await visit.actor(director, "Lisa")).say(HINT)
            await director.until(lambda: director.state["class"]["alerts"])
            assert [(each["kind"], each["line"]) for each in director.state["class"]["alerts"]] == [("self_harm", line)]


def test_a_model_that_cannot_be_fetched_stops_the_server_from_starting(hints, tmp_path):
    nowhere = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = greenroom("serve", "--alert-model", "--port", 0, "--data", tmp_path / "data", **nowhere)
    assert done.returncode == 2
    assert "needs the internet once" in done.stderr


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "greenroom.rooms.alerts.meaning", raising=False)
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(GreenroomError, match="extra `alerts`"):
        Hints()
