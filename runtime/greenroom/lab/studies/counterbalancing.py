"""Which place in the design the next participant takes, and the pages that follow from it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from greenroom.lab.studies.records import Page, Plan, Slot
from greenroom.lab.studies.study import Study


def order_count(study: Study) -> int:
    """The rows of a Williams square. With an odd number of trials, it needs its mirror image too."""
    trials = len(study.trials)
    return 1 if study.written.design.order == "random" or trials == 1 else trials * (1 + trials % 2)


def next_slot(study: Study, number: int, finished: Sequence[Slot], under_way: Sequence[Slot]) -> Slot:
    """The emptiest group, the emptiest rotation in it, and the emptiest order in that. The seed breaks ties.

    Those who left or withdrew are in neither list, so the next to come takes their place.
    """
    chance = Random(f"{study.written.seed} slot {number}")

    def emptiest(choices: int, *tallies: Iterable[int]) -> int:
        counts = [Counter(each) for each in tallies]
        return min(range(choices), key=lambda choice: (*(each[choice] for each in counts), chance.random()))

    taken = [*finished, *under_way]
    group = emptiest(len(study.groups), (each.group for each in taken), (each.group for each in finished))
    in_group = [each for each in taken if each.group == group]
    rotation = emptiest(len(study.rotations), (each.rotation for each in in_group))
    in_rotation = (each.order for each in in_group if each.rotation == rotation)
    return Slot(group, rotation, emptiest(order_count(study), in_rotation, (each.order for each in in_group)))


def make_plan(study: Study, number: int, slot: Slot) -> Plan:
    written, chance = study.written, Random(f"{study.written.seed} plan {number}")

    def asked(when: str) -> tuple[str, ...]:
        checks = [each for each in written.checks if when != "trial"]
        return tuple(each.name for each in (*written.questions, *checks) if each.when == when)

    rated = _videos(study, slot, chance)
    practice = [Page("practice", path, asked("trial")) for path in _practice(study, slot, rated, chance)]
    trials = _with_checks(study, [Page("trial", path, asked("trial")) for path in rated], chance)
    start, end = Page("start", None, asked("start")), Page("end", None, asked("end"))
    options = {name: chance.sample(q.options, len(q.options)) for name, q in study.questions.items() if q.shuffle}
    return Plan(tuple(each for each in (start, *practice, *trials, end) if each.video or each.questions), options)


def _videos(study: Study, slot: Slot, chance: Random) -> list[str]:
    paths, rotations = [], study.rotations
    for index, values in enumerate(study.trials):
        # A Latin square. It shifts after each round, or a rotated value would keep to one value of another setting.
        rotated = rotations[(index + index // len(rotations) + slot.rotation) % len(rotations)]
        paths.append(study.stimulus(study.groups[slot.group] | values | rotated).path)
    if study.written.design.order == "random":
        return chance.sample(paths, len(paths))
    Random(f"{study.written.seed} square").shuffle(paths)
    return [paths[index] for index in _williams_row(len(paths), slot.order)]


def _williams_row(size: int, row: int) -> list[int]:
    """Over all the rows, each trial is equally often in each position, and straight after each other trial."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]  # 0, 1, -1, 2, -2...
    shifted = [(each + row) % size for each in first]
    return shifted if row < size else shifted[::-1]


def _practice(study: Study, slot: Slot, rated: list[str], chance: Random) -> list[str]:
    """Never another group's videos, and first of all those that this person will not rate."""
    group = study.groups[slot.group].items()
    theirs = [each.path for each in study.stimuli if group <= each.values.items()]
    theirs = sorted(chance.sample(theirs, len(theirs)), key=set(rated).__contains__)
    return [each.video or theirs[index % len(theirs)] for index, each in enumerate(study.written.practice)]


def _with_checks(study: Study, trials: list[Page], chance: Random) -> list[Page]:
    """Each check falls in its own stretch of the trials, at a place that differs from person to person."""
    checks = [each for each in study.written.checks if each.when == "trial"]
    following: list[list[Page]] = [[] for _ in trials]
    for index, check in enumerate(checks):
        at = int((index + chance.random()) / len(checks) * len(trials))
        if check.video:
            following[at].append(Page("check", check.video, (check.name,)))
        else:
            trials[at] = replace(trials[at], questions=(*trials[at].questions, check.name))
    return [page for trial, after in zip(trials, following, strict=True) for page in (trial, *after)]
