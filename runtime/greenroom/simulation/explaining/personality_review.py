"""A character's personality and goals in plain words, for `greenroom check`."""

from collections.abc import Iterator

import numpy as np

from greenroom.content.psychology.personality import LINKS, TRAITS, Goal
from greenroom.content.scenes.scene import Member
from greenroom.mind.mimetic import aspiration, mood, pad
from greenroom.mind.mimetic.psyche import Progress


def describe(member: Member) -> Iterator[str]:
    if (personality := member.personality) is None:
        return
    traits = dict(zip(TRAITS, personality.scores(), strict=True))
    rest = tuple(mood.resting(np.array(personality.scores())).tolist())
    scores = ", ".join(f"{trait} {score:g}" for trait, score in traits.items() if score) or "every trait at 0"
    point = ", ".join(f"{round(each, 2) + 0.0:g}" for each in rest)
    drift = " The traits drift with lasting moods." if personality.drift else ""
    yield f"{member.name} has {scores}, so the resting mood is {pad.octant(rest)} ({point}).{drift}"
    for name, goal in member.goals.items():
        yield f"{member.name} {_goal(name, goal, traits)}."
    for other, attitude in member.attitudes.items():
        opinion = "likes" if attitude.liking > 0 else "dislikes" if attitude.liking < 0 else "is indifferent to"
        yield f"{member.name} {opinion} {other} ({attitude.liking:g}), after {attitude.familiarity:g} minutes together."


def _goal(name: str, goal: Goal, traits: dict[str, float]) -> str:
    worth = aspiration.desirability(goal, Progress(0.0, 0.0, (0.0, 0.0)), traits)
    verb = "wants" if worth > 0 else "dreads" if worth < 0 else "does not care about"
    clauses = [f"{link.replace('_', ' ')} {' and '.join(getattr(goal, link))}" for link in LINKS if getattr(goal, link)]
    clauses += [f"is part of {goal.parent}"] if goal.parent else []
    clauses += [f"is moved by {' and '.join(goal.events)}"] if goal.events else []
    clauses += ["never ends"] if goal.ongoing else []
    numbers = f"desirability {worth:.2g}, likelihood {goal.likelihood:g}"
    return f"{verb} {name} ({numbers})" + (f", which {'; '.join(clauses)}" if clauses else "")
