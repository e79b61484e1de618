"""Who is shown what, and in which order."""

from collections import Counter
from itertools import pairwise

import pytest

from greenroom.lab.studies.counterbalancing import make_plan, next_slot, order_count
from greenroom.lab.studies.study import load_study
from studies import RATING, session, swept

BETWEEN = '[design]\nbetween = ["group"]\n'
CHECK = '[[checks]]\nname = "{}"\ntype = "scale"\ntext = "Choose 2."\ncorrect = 2\n'


def plans(study, people):
    slots = []
    for number in range(1, people + 1):
        slots.append(next_slot(study, number, slots, []))
    return [make_plan(study, number, slot) for number, slot in enumerate(slots, 1)]


def shown(study, plan, part="trial"):
    return [study.videos[page.video].values for page in plan.pages if page.part == part]


def groups(running, *states):
    return Counter(row["group"] for row in running.table("participants") if row["status"] in states)


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6])
def test_each_video_is_equally_often_in_each_position_and_after_each_other(size, tmp_path):
    study = load_study(swept(tmp_path, {"kind": list("abcdef"[:size])}))
    orders = [[each["kind"] for each in shown(study, plan)] for plan in plans(study, order_count(study))]
    positions = Counter(each for order in orders for each in enumerate(order))
    neighbours = Counter(each for order in orders for each in pairwise(order))
    assert (len(positions), len(neighbours)) == (size * size, size * (size - 1))
    assert len(set(positions.values())) == len(set(neighbours.values())) == 1


def test_a_mixed_design_shows_every_video_equally_often_in_every_position(tmp_path):
    vary = {"group": ["x", "y"], "kind": ["a", "b"], "news": ["good", "bad"]}
    study = load_study(swept(tmp_path, vary, (1, 2), f'{BETWEEN}rotate = ["seed"]\n{RATING}'))
    everyone = [shown(study, plan) for plan in plans(study, 16)]
    for theirs in everyone:
        assert len({each["group"] for each in theirs}) == 1
        assert len({(each["kind"], each["news"]) for each in theirs}) == 4
        assert len({(each["news"], each["seed"]) for each in theirs}) == 4  # A seed does not keep to one story.
    seen = Counter((place, *each.values()) for theirs in everyone for place, each in enumerate(theirs))
    assert list(seen.values()) == [1] * 64


def test_the_seed_decides_the_assignment(tmp_path):
    def assigned(seed):
        vary = {"group": ["x", "y", "z"], "kind": list("abcd")}
        return plans(load_study(swept(tmp_path, vary, questionnaire=f"seed = {seed}\n{BETWEEN}{RATING}")), 6)

    assert assigned(1) == assigned(1) != assigned(2)


def test_a_random_order_shows_each_video_once(tmp_path):
    study = load_study(swept(tmp_path, {"kind": list("abcd")}, questionnaire=f'[design]\norder = "random"\n{RATING}'))
    orders = {"".join(each["kind"] for each in shown(study, plan)) for plan in plans(study, 30)}
    assert {"".join(sorted(order)) for order in orders} == {"abcd"}
    assert len(orders) > 4


def test_practice_is_an_unrated_video_of_the_same_group_and_checks_are_spread_out(tmp_path):
    written = f'{BETWEEN}rotate = ["seed"]\n[[practice]]\n{RATING}{CHECK.format("early")}{CHECK.format("late")}'
    study = load_study(swept(tmp_path, {"group": ["x", "y"], "kind": list("abcd")}, (1, 2), written))
    places = set()
    for plan in plans(study, 16):
        (practice,), rated = shown(study, plan, "practice"), shown(study, plan)
        assert practice not in rated
        assert practice["group"] == rated[0]["group"]
        places |= {(name, at) for at, page in enumerate(plan.pages) for name in page.questions if name != "rating"}
    assert places == {("early", 1), ("early", 2), ("late", 3), ("late", 4)}


def test_groups_end_level_though_one_of_them_keeps_losing_people(tmp_path):
    with session(swept(tmp_path, {"group": ["x", "y"]}, questionnaire=BETWEEN + RATING)) as running:
        losses = ["leaves", "withdraws"] * 3
        while groups(running, "finished").total() < 8:
            token = running.join()
            if running.rules.video(token, 0).values["group"] == "y" or not losses:
                running.finish(token)
            elif losses.pop() == "withdraws":
                running.rules.withdraw(running.finish(token))
            running.now += 601
        assert groups(running, "finished") == {"1": 4, "2": 4}
        assert groups(running, "left", "withdrawn") == {"1": 6}


def test_people_who_arrive_together_are_spread_over_the_groups(tmp_path):
    with session(swept(tmp_path, {"group": ["x", "y", "z"]}, questionnaire=BETWEEN + RATING)) as running:
        for _ in range(9):
            running.join()
        assert groups(running, "under_way") == {"1": 3, "2": 3, "3": 3}


@pytest.mark.parametrize(("replaces", "sizes"), [("true", [1, 3]), ("false", [2, 2])])
def test_those_who_fail_a_check_are_replaced_only_on_request(replaces, sizes, tmp_path):
    written = f"{BETWEEN}[recruiting]\nreplace_failed = {replaces}\n{RATING}{CHECK.format('check')}"
    with session(swept(tmp_path, {"group": ["x", "y"]}, questionnaire=written)) as running:
        for answer in (2, 7, 7, 7):
            running.finish(running.join(), lambda *_, answer=answer: answer)
        assert sorted(groups(running, "finished").values()) == sizes
