"""`sweep` and `render` from Python, as the manual's page on stimuli uses them."""

import json
import re

import pandas as pd
import pytest
from jupyter_client.manager import start_new_kernel

from greenroom import GreenroomError, sweep
from greenroom.stage.output.frame_columns import frame_columns
from places import ROOT
from waiting import PATIENCE

PAGE = (ROOT / "docs/guides/stimuli.md").read_text("utf-8")


@pytest.fixture
def folder(tmp_path):
    """The page's files, made quick."""
    for name, text in re.findall(r"\sas\s`([\w.]+)`:\n\n```\w+\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE):
        quick = text.replace("480x480", "64x64").replace("fps = 25", "fps = 2").replace("[-20, 0, 20]", "[-20]")
        (tmp_path / name).write_text(quick)
    return tmp_path


@pytest.mark.graphics
@pytest.mark.process
@pytest.mark.thorough
def test_a_notebook_shows_progress_and_gets_tables_whose_conditions_differ_only_as_asked(folder, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(folder / "ipython"))
    (cell,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    cell += "import asyncio, greenroom\nasyncio.get_running_loop()\n"
    cell += 'greenroom.render("face.toml", "still.png", at=2, size=(64, 64), data="still.csv")'
    outputs = []
    manager, client = start_new_kernel(startup_timeout=PATIENCE, cwd=str(folder))
    try:
        reply = client.execute_interactive(cell, timeout=PATIENCE, output_hook=outputs.append)["content"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["status"] == "ok", reply.get("evalue")
    bars = [each["content"]["data"] for each in outputs if each["msg_type"].endswith("display_data")]
    assert [each["text/plain"][:17] for each in bars[:3]] == [f"Running: {done}/2 runs" for done in range(3)]
    assert "<progress" in bars[-1]["text/html"]
    assert pd.read_csv(folder / "still.csv").au12_left.tolist() == [1]

    results = sweep(folder / "smiles.toml", folder / "smiles")  # From a script, with nothing left to do.
    runs = pd.DataFrame(results.runs)
    assert runs["events.look.gaze_yaw"].tolist() == [-20, -20]
    assert all(path.is_file() for column in ("trace", "video", "captions", "frames") for path in runs[column])
    assert len(runs.merge(pd.read_csv(results.summary), on=["run", "seed", "events.look.gaze_yaw"])) == 2
    assert len(json.loads(results.manifest.read_text())["runs"]) == 2
    polite, felt = map(pd.read_csv, runs.frames)
    assert pd.read_csv(results.columns).column.tolist() == felt.columns.tolist()
    assert [name for name in felt if not felt[name].equals(polite[name])] == ["au06_left", "au06_right"]
    assert felt.gaze_yaw.tolist() == [-20] * 8
    assert felt.au12_right.tolist() == [0, 0, 0, 1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"procesess": 2}, "did you mean 'processes'"), ({"processes": 99}, "^processes: "), ({"redo": 1}, "^redo: ")],
)
def test_a_bad_option_is_named_as_python_spells_it(folder, options, message):
    with pytest.raises(GreenroomError, match=message):
        sweep(folder / "smiles.toml", folder / "smiles", **options)
    assert not (folder / "smiles").exists()


def test_a_value_that_an_event_cannot_take_is_refused_before_anything_runs(folder):
    file = folder / "smiles.toml"
    file.write_text(file.read_text().replace("[-20]", "[-20, 50]"))
    with pytest.raises(GreenroomError, match=r"gaze_yaw = 50: .*face\.jsonl, line 1: gaze_yaw: needs the eyes"):
        sweep(file, folder / "smiles")
    assert not (folder / "smiles").exists()


def test_the_manual_names_every_column_of_the_data():
    page = (ROOT / "docs/guides/frame-data.md").read_text("utf-8")
    names = [each.column for each in frame_columns(["NAME"]) if not each.column.startswith("au")]
    assert [name for name in names if f"`{name}`" not in page] == []
