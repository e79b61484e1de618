"""The tables and intervals of a study. Every answer here is made up by the test."""

import pytest
from scipy import stats

from greenroom.lab.studies.messages import Viewing
from greenroom.lab.studies.results.intervals import Interval, difference_interval, mean_interval
from studies import RATING, session, swept

KINDS = {"kind": ["friend", "rival"]}
WHO = '[[questions]]\nname = "who"\ntype = "choice"\ntext = "Who?"\noptions = ["Friend", "Rival", "Neither"]\n'


def numbers(row, *columns):
    return pytest.approx([float(row[each]) for each in columns], abs=1e-6)


def estimates(running, with_failed=True):
    return {(row["measure"], row["condition"]): row for row in running.table("estimates", with_failed)}


def test_intervals_take_the_participant_as_the_unit(tmp_path):
    friend, rival = [3, 4, 4, 5, 3], [3, 5, 6, 6, 4]
    with session(swept(tmp_path, KINDS, range(3), f"[[practice]]\n{RATING}")) as running:
        for theirs in zip(friend, rival, strict=True):
            token = running.join()
            running.send(token, 0, 1)
            means = dict(zip(KINDS["kind"], theirs, strict=True))
            running.finish(token, lambda _, values, means=means: means[values["kind"]] + int(values["seed"]) - 1)
        running.send(unfinished := running.join(), 0, 7)
        running.send(unfinished, 1, 7)
        found = estimates(running)
    assert found["rating", "friend"]["participants"] == "5"
    assert list(stats.ttest_1samp(friend, 0).confidence_interval()) == numbers(found["rating", "friend"], "low", "high")
    difference = numbers(found["rating", "rival"], "difference_low", "difference_high")
    assert list(stats.ttest_rel(rival, friend).confidence_interval()) == difference
    assert found["rating", "rival"]["comparison"] == "paired"


def test_groups_are_compared_by_welchs_interval():
    these, those = [1, 2, 2, 6], [4, 5, 5, 6, 6, 7]
    found, is_paired = difference_interval(dict(enumerate(these)), dict(enumerate(those, 10)), is_share=False)
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_ind(these, those, equal_var=False).confidence_interval()
    )
    assert not is_paired


@pytest.mark.parametrize("right", [0, 7, 10])
def test_one_trial_each_gets_wilsons_interval(right):
    found = mean_interval({person: float(person < right) for person in range(10)}, (0, 1), is_share=True)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(right, 10).proportion_ci(method="wilson"), abs=1e-9)


def test_two_groups_of_one_trial_each_get_newcombes_interval():
    """Newcombe's (1998) first example, 56 of 70 against 48 of 80."""
    these, those = {each: float(each < 56) for each in range(70)}, {100 + each: float(each < 48) for each in range(80)}
    found, _ = difference_interval(these, those, is_share=True)
    assert (found.low, found.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize("scores", [[4], [4, 4, 4]])
def test_scores_with_no_spread_claim_no_certainty(scores):
    assert mean_interval(dict(enumerate(scores)), (1, 7), is_share=False) == Interval(4)


def test_a_choice_with_a_right_answer_gives_accuracy_and_confusions(tmp_path):
    with session(swept(tmp_path, KINDS, (1, 2), f'{WHO}shuffle = true\ncorrect_by = "kind"')) as running:
        for mistake in ("Friend", "Friend", "Neither", "Rival"):
            running.finish(running.join(), lambda _, v, m=mistake: m if v["kind"] == "rival" else "Friend")
        found, answers = estimates(running), running.table("answers")
        confusions = {(row["right_answer"], row["answer"]): row["count"] for row in running.table("confusions")}
    assert [found["who", each]["estimate"] for each in ("", "friend", "rival")] == ["0.625", "1.0", "0.25"]
    assert [confusions["Rival", each] for each in ("Friend", "Rival", "Neither")] == ["4", "2", "2"]
    positions = {(row["participant"], row["option_position"]) for row in answers if row["answer"] == "Friend"}
    assert len(positions) == 4 > len({position for _, position in positions}) > 1


def test_a_category_is_the_mean_of_its_questions_with_some_reversed(tmp_path):
    written = f'{RATING}category = "good"\n{RATING.replace("rating", "bad").replace("good", "bad")}category = "good"\n'
    with session(swept(tmp_path, KINDS, questionnaire=f"{written}reverse = true")) as running:
        running.finish(running.join(), lambda question, _: 2 if "bad" in question.text else 7)
        assert [estimates(running)[each, ""]["estimate"] for each in ("good", "bad")] == ["6.5", "2.0"]


def test_a_failed_check_is_marked_and_left_out_only_on_request(tmp_path):
    check = '[[checks]]\nname = "word"\ntype = "text"\ntext = "Type blue."\ncorrect = "blue"\nwhen = "end"'
    with session(swept(tmp_path, KINDS, questionnaire=RATING + check)) as running:
        for rating, word in ((2, " Blue "), (6, "red")):
            running.finish(running.join(), lambda question, _, a=(rating, word): a[question.type == "text"])
        rows = running.table("answers", with_failed=False)
        assert [(row["failed_checks"], row["correct"]) for row in rows if row["part"] == "check"] == [
            ("0", "1"),
            ("1", "0"),
        ]
        assert [estimates(running, each)["rating", ""]["estimate"] for each in (True, False)] == ["4.0", "2.0"]


@pytest.mark.parametrize(
    ("typed", "cell"),
    [("=1+1", "'=1+1"), ("\t@x", "'@x"), ("a;-b", "a;'-b"), ("-3", "'-3"), ('a,"b"\rc\nd', 'a,"b"\rc\nd')],
)
def test_free_text_stays_text_and_negative_numbers_stay_numbers(typed, cell, tmp_path):
    written = f'{RATING.replace("scale", "slider")}min = -1\n[[questions]]\nname = "why"\ntype = "text"\ntext = "Why?"'
    with session(swept(tmp_path, {"angle": ["-15"]}, questionnaire=written)) as running:
        running.send(running.join(), 0, -1, typed)
        found = [(row["angle"], row["answer"], row["number"]) for row in running.table("answers")]
    assert found == [("-15", "-1", "-1"), ("-15", cell, "")]


def test_the_dictionary_explains_every_column_and_no_stored_value_is_left_out(tmp_path):
    written = f'[design]\nbetween = ["page"]\n{WHO}correct_by = "kind"'
    with session(swept(tmp_path, KINDS | {"page": ["x"]}, questionnaire=written)) as running:
        running.finish(running.join(), lambda *_: "Friend")
        explained = {(row["file"], row["column"]) for row in running.table("columns") if row["meaning"]}
        files = ("answers", "participants", "estimates", "confusions")
        assert explained == {(f"{name}.csv", column) for name in files for column in running.table(name)[0]}
    assert {("answers.csv", each) for each in ("scene.page", *Viewing.model_fields)} <= explained
