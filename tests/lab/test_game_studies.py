import csv

import pytest
from PIL import Image

from greenroom.games.trader.content import CONTENT
from greenroom.lab.game_studies import following, thesis, thesis_report


@pytest.mark.slow
def test_the_thesis_playthroughs_are_plotted_and_kindness_outdoes_cruelty(tmp_path, monkeypatch):
    assert len(thesis.PLAYTHROUGHS) == 9
    two = {name: thesis.PLAYTHROUGHS[name] for name in ("Unselfish", "Cruel")}
    monkeypatch.setattr(thesis_report, "PLAYTHROUGHS", two)
    monkeypatch.setattr(CONTENT, "journey_seconds", 1)  # The same moves, with shorter waits between them.
    monkeypatch.setattr(thesis, "_THINKING", 0)
    summary = thesis_report.write(tmp_path, runs=1, seed=0)
    with (tmp_path / "mood.csv").open() as file:
        rows = list(csv.DictReader(file))
    sweet, cruel = ([float(row["pleasure"]) for row in rows if row["playthrough"] == name] for name in two)
    assert sum(cruel) < 0 < sum(sweet)
    assert "lets it go" in summary
    assert "not possible" not in (tmp_path / "responses.csv").read_text()
    with Image.open(tmp_path / "mood.png") as picture:
        assert picture.width > 600


@pytest.mark.slow
def test_ben_follows_joe_more_than_ace_does_and_only_by_contagion(tmp_path):
    summary = following.write(tmp_path, runs=2, seed=0)
    with (tmp_path / "following.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["fight"] == "False"]

    def follows(hero, contagion):
        return sum(row[hero] == row["joe"] for row in rows if row["contagion"] == contagion)

    assert follows("ben", "True") >= follows("ace", "True") + 5
    assert follows("ben", "False") == 0
    assert "All nine events" in summary
