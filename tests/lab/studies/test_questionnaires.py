"""Reading a study, and refusing a faulty or an edited one before anyone joins."""

import json
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from greenroom.base.errors import GreenroomError
from greenroom.lab.studies.storage import tables
from greenroom.lab.studies.study import load_study, write_default
from greenroom.lab.sweeps.conditions import read_sweep
from running import invoke
from studies import RATING, SAMPLE, sample_copy, session, swept, table

KINDS = {"kind": ["friend", "rival"]}
CHOICE = '[[questions]]\nname = "who"\ntype = "choice"\ntext = "Who?"\noptions = ["Friend", "Foe"]\n'
SLIDER = RATING.replace("scale", "slider")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("", "questions: is required"),
        (f"format = 2\n{RATING}", "line 2: format: format 2 is not one"),
        (f'instuctions = "Hi"\n{RATING}', "line 2: instuctions: .* did you mean 'instructions'"),
        (f'{RATING}instructions = "Hi"', r"line 6: questions\[0\].instructions: unknown key"),
        (RATING * 2, r"line 7: questions\[1\].name: 'rating' is used twice"),
        (RATING.replace("scale", "likert"), r"line 4: questions\[0\].type: should be 'scale'"),
        (RATING.replace("How good?", " "), r"questions\[0\].text: is empty"),
        (RATING.replace("rating", "=1+1"), r"questions\[0\].name: '=1\+1' should be a letter"),
        (f"{RATING}max = 5", r"line 6: questions\[0\].max: has no meaning for the type 'scale'"),
        (f'{RATING}labels = ["a", "b", "c"]', "labels: should name the two ends, or each of the 7 points"),
        (f"{RATING}correct = 8", "correct: should be a number from 1 to 7"),
        (f"{RATING}reverse = true", "reverse: changes only the score of a `category`"),
        (f'{RATING}category = "c"\n{SLIDER.replace("rating", "b")}category = "c"', "needs the same range"),
        (f"{SLIDER}min = 100", "max: should be more than min"),
        (f"{SLIDER}step = 30", "step: should go a whole number of times into 100"),
        (CHOICE.replace("Foe", "friend"), "options: gives an option twice"),
        (f'{CHOICE}correct = "Fiend"', "line 7: .*correct: unknown option 'Fiend'; did you mean 'Friend'"),
        (f'{CHOICE}correct_by = "kinds"', "correct_by: unknown setting of the sweep 'kinds'; did you mean 'kind'"),
        (f'{CHOICE}correct_by = "kind"', "correct: has no right option for 'rival'"),
        (f'{CHOICE}correct_by = "kind"\ncorrect = {{ rivel = "Foe" }}', "did you mean 'rival'"),
        (f'{CHOICE}correct = {{ rival = "Foe" }}', "`correct_by` should name the setting"),
        (RATING + CHOICE.replace("questions", "checks"), r"checks\[0\].correct: is required"),
        (f'[design]\nbetween = ["kin"]\n{RATING}', "line 3: design.between: unknown setting of the sweep 'kin'"),
        (f'[design]\nbetween = ["kind"]\nrotate = ["kind"]\n{RATING}', "design.rotate: names 'kind'"),
        (f"[design]\nonly = {{ seed = [9] }}\n{RATING}", "design.only.seed: unknown value '9'"),
        (f'[recruiting]\ncompletion_url = "javascript:alert(1)"\n{RATING}', "completion_url: .* is not the address"),
        (f'[recruiting]\nid_parameter = "?ID={{ID}}"\n{RATING}', "id_parameter: .* only the name"),
        (f'[[practice]]\nvideo = "none.mp4"\n{RATING}', r"line 3: practice\[0\].video: .*cannot be read"),
        (f'[[practice]]\nvideo = "manifest.json"\n{RATING}', r"practice\[0\].video: That video is damaged"),
    ],
)
def test_a_faulty_questionnaire_is_refused_by_its_field(written, fault, tmp_path):
    with pytest.raises(GreenroomError, match=f"questionnaire.toml.*{fault}"):
        load_study(swept(tmp_path, KINDS, questionnaire=written))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda manifest: manifest["sweep"].clear(), "made no videos"),
        (lambda manifest: manifest["sweep"]["video"].update(kind="gif"), "made GIFs"),
        (lambda manifest: manifest.update(failed={"rival_0": "why"}), "run 'rival_0' failed"),
        (lambda manifest: manifest.update(format=2), "a later Greenroom"),
        (lambda manifest: manifest.pop("runs"), "is not a sweep's manifest"),
        (lambda manifest: manifest["runs"][0].update(seed=3), "lacks some combinations"),
        (lambda manifest: manifest["runs"][0].update(run="gone"), "gone.mp4: cannot be read"),
        (lambda manifest: manifest["runs"][0].update(run="rival_0"), "is not the video that manifest.json describes"),
    ],
)
def test_an_unfit_sweep_is_refused(change, fault, tmp_path):
    manifest = json.loads((swept(tmp_path, KINDS) / "manifest.json").read_text())
    change(manifest)
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(GreenroomError, match=fault):
        load_study(tmp_path)


def test_the_command_refuses_a_fault_before_it_stores_anything(tmp_path):
    assert "holds no finished sweep" in invoke("study", tmp_path).stderr
    assert list(tmp_path.iterdir()) == []
    done = invoke("study", swept(tmp_path, KINDS, questionnaire=f"{RATING}points = 1"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "line 6: questions[0].points" in done.stderr
    assert not (tmp_path / "answers").exists()


def test_the_default_is_written_unless_a_questionnaire_has_another_name(tmp_path):
    (swept(tmp_path, KINDS, questionnaire=None) / "mine.toml").write_text(RATING)
    with pytest.raises(GreenroomError, match=r"mine\.toml: seems to be the study's questionnaire"):
        write_default(tmp_path)
    (tmp_path / "mine.toml").unlink()
    assert write_default(tmp_path)
    assert not write_default(tmp_path)
    assert "ok, a study in which each person rates 2 of 2 videos" in invoke("check", tmp_path).stdout


@pytest.mark.parametrize(
    ("name", "described"),
    [
        ("animation", "each person rates 2 of 12 videos, in one of 2 groups"),
        ("emotions", "each person rates 10 of 80 videos"),
        ("relationships", "each person rates 8 of 32 videos, in one of 2 groups"),
    ],
)
def test_each_built_in_questionnaire_fits_its_sweep(name, described, tmp_path):
    assert invoke("new", tmp_path, "--study", name).returncode == 0
    sweep, conditions = read_sweep(tmp_path / "sweep.toml")
    assert load_study(swept(tmp_path, sweep.vary, sweep.seeds or [0], None)).describe() == described
    assert len({repr((each.scene, each.script)) for each in conditions}) == len(conditions)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("How natural was it?", "How good was it?", r"line 43: questions\[1\].text: has changed"),
        ('between = ["set"]', "", r"design.between: has changed"),
        ("seed = 5", "seed = 6", "line 4: seed: has changed"),
        ("at any time", "never", "line 6: consent: has changed"),
        ("[[practice]]", "[[practice]]\n[[practice]]", r"practice\[1\]: has changed"),
    ],
)
def test_an_edit_is_refused_once_someone_has_joined_and_loses_nothing(old, new, fault, tmp_path):
    folder = sample_copy(tmp_path / "study")
    original = (folder / "questionnaire.toml").read_bytes()
    with session(folder) as running:
        token = running.join("a1")
    edit(folder / "questionnaire.toml", old, new)
    with pytest.raises(GreenroomError, match=f"{fault}, and 1 person has joined"), session(folder):
        pass
    (folder / "questionnaire.toml").write_bytes(original)
    with session(folder) as running:
        assert running.rules.standing(token).state == "started"


def test_a_new_or_a_remade_video_is_refused_once_someone_has_joined(tmp_path):
    with session(swept(tmp_path, KINDS)) as running:
        running.join()
    with pytest.raises(GreenroomError, match="the sweep has changed, in seed"), session(swept(tmp_path, KINDS, (0, 1))):
        pass
    swept(tmp_path, KINDS)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    friend, rival = (run["sha256"] for run in manifest["runs"])
    friend["videos/friend_0.mp4"] = rival["videos/rival_0.mp4"]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    (tmp_path / "videos/friend_0.mp4").write_text("rival_0")
    with pytest.raises(GreenroomError, match=r"friend_0\.mp4: has changed"), session(tmp_path):
        pass


def test_edits_that_leave_the_design_alone_are_taken(tmp_path):
    folder = sample_copy(tmp_path / "study")
    with session(folder):
        pass
    edit(folder / "questionnaire.toml", "seed = 5", "seed = 6")  # Nobody has joined yet.
    with session(folder) as running:
        running.join("a1")
    for old, new in (
        ("C0DE", "NEW"),
        ("two sets", "sets"),
        ('order = "balanced"', "# A comment"),
        ("The res", "A res"),
    ):
        edit(folder / "questionnaire.toml", old, new)
    with session(folder) as running:
        assert len(running.table("participants")) == 1


def test_a_pilot_is_kept_apart_for_each_design(tmp_path):
    with session(swept(tmp_path, KINDS), is_pilot=True) as pilot:
        token = pilot.finish(pilot.join("a1"))
    with session(swept(tmp_path, KINDS, questionnaire=f"{RATING}points = 5"), is_pilot=True) as edited:
        assert edited.table("answers") == []
    with session(swept(tmp_path, KINDS)) as real, session(tmp_path, is_pilot=True) as pilot:
        assert real.rules.standing(token).state == "new"
        real.finish(real.join("a1"))
        assert [[row["pilot"] for row in each.table("answers")] for each in (real, pilot)] == [["0", "0"], ["1", "1"]]
        with pytest.raises(GreenroomError, match="another `greenroom study` is serving it"), session(tmp_path):
            pass


def test_migrations_make_the_tables_that_the_code_expects(tmp_path):
    with session(swept(tmp_path, KINDS)) as running, running.results.store._database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_study_of_format_1_opens_whole_and_goes_on(tmp_path):
    folder = sample_copy(tmp_path / "study")
    (folder / "answers").mkdir()
    with closing(sqlite3.connect(folder / "answers/answers.sqlite")) as database:
        database.executescript((SAMPLE / "answers.sql").read_text("utf-8"))
    with session(folder) as running:
        expected = table((SAMPLE / "answers.csv").read_bytes())
        assert [{key: row[key] for key in expected[0]} for row in running.table("answers")] == expected
        assert [row["status"] for row in running.table("participants")] == ["finished", "under_way", "withdrawn"]
        assert running.rules.standing(running.join("test2")).page.index == 2


@pytest.mark.parametrize(
    ("damage", "fault"),
    [(b"not a database" * 99, "it is damaged .* start again with no answers"), (None, "made by a later Greenroom")],
)
def test_a_database_that_cannot_be_read_is_left_as_it_is(damage, fault, tmp_path):
    with session(swept(tmp_path, KINDS)) as running:
        running.join()
    path = tmp_path / "answers/answers.sqlite"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '99'")
    path.write_bytes(before := damage or path.read_bytes())
    with pytest.raises(GreenroomError, match=fault), session(tmp_path):
        pass
    assert path.read_bytes() == before
