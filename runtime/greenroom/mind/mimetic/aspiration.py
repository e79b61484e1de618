"""Aspiration: the likelihood, completion and desirability of goals, and their links (Stertz 2017, section 4.2.5)."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from greenroom.content.psychology.personality import TRAITS, Effect, Goal
from greenroom.mind.mimetic.pad import clip
from greenroom.mind.mimetic.psyche import Progress

# The share of a change that each link passes on: of likelihood, and of completion.
_SHARES = {"leads_to": (0.8, 0.0), "supports": (0.5, 0.5), "hinders": (-0.5, -0.5), "contradicts": (-1.0, 0.0)}
_DOUBT = 0.01  # Only news of a goal itself makes it certain.
_LEAST_NEWS = 0.2  # An outcome is felt even when it was all but certain.
_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Change:
    """How far one event moved one goal's likelihood and completion."""

    goal: str
    desirability: float
    likelihood: float
    completion: float
    outcome: str | None  # If this change settled it.

    @property
    def value(self) -> float:
        """GAMYGDALA's utility x change of likelihood (Popescu et al. 2014), with completion counted alike."""
        return self.desirability * (self.likelihood + self.completion)


def revised(progress: Mapping[str, Progress], goals: Mapping[str, Goal]) -> dict[str, Progress]:
    """For an edited scene. A goal starts again if its opening numbers were edited."""
    kept = {}
    for name, goal in goals.items():
        authored = (goal.likelihood, goal.completion)
        same = name in progress and progress[name].authored == authored
        kept[name] = progress[name] if same else Progress(*authored, authored)
        if goal.ongoing:
            kept[name].status = "open"
    return kept


def desirability(goal: Goal, progress: Progress, traits: Mapping[str, float]) -> float:
    by_nature = sum(getattr(goal.traits, trait) * traits[trait] for trait in TRAITS)
    return clip(goal.desirability + by_nature + progress.shift)


def advance(
    progress: Mapping[str, Progress],
    goals: Mapping[str, Goal],
    traits: Mapping[str, float],
    effects: Mapping[str, Effect],
    certain: bool,
) -> list[Change]:
    """Apply one event's effects and follow the links. Each goal moves once, by the shortest path, so cycles end."""
    changes: list[Change] = []
    waiting = deque((name, effect, certain) for name, effect in effects.items())
    reached = set(effects)
    while waiting:
        name, effect, direct = waiting.popleft()
        likelihood, completion, outcome = _move(progress[name], goals[name], effect, direct)
        if likelihood or completion or outcome:
            changes.append(
                Change(name, desirability(goals[name], progress[name], traits), likelihood, completion, outcome)
            )
            for other, passed in _passed_on(changes[-1], goals):
                if other not in reached and progress[other].status == "open":
                    reached.add(other)
                    waiting.append((other, passed, False))
        if not waiting and (parent := _lowest_parent(changes, goals, reached)):
            reached.add(parent)
            waiting.append((parent, _of_children(parent, changes, progress, goals), False))
    return changes


def _move(progress: Progress, goal: Goal, effect: Effect, direct: bool) -> tuple[float, float, str | None]:
    """The changes of likelihood and completion as they are felt, and the outcome if there is a new one."""
    progress.shift = clip(progress.shift + effect.desirability, -2, 2)
    outcome, way = effect.outcome, effect.likelihood + effect.completion
    if progress.status != "open":
        contrary = outcome != progress.status if outcome else way * (1 if progress.status == "happened" else -1) < 0
        if not (direct and contrary):
            return 0.0, 0.0, None
        progress.status = "open"
    was, had = progress.likelihood, progress.completion
    doubt = 0.0 if direct else _DOUBT
    progress.likelihood = clip(was + effect.likelihood, min(doubt, was), max(1 - doubt, was))
    progress.completion = clip(had + effect.completion, 0.0, max(1 - doubt, had))
    if goal.ongoing and not outcome:
        return effect.likelihood, effect.completion, None
    if direct and not outcome:
        rose = ((effect.likelihood, progress.likelihood), (effect.completion, progress.completion))
        if any(change > 0 and value > 1 - _ROUNDING for change, value in rose):
            outcome = "happened"
        elif effect.likelihood < 0 and progress.likelihood < _ROUNDING:
            outcome = "ruled_out"
    if outcome is None:
        return progress.likelihood - was, progress.completion - had, None
    if goal.ongoing:
        progress.likelihood, progress.completion = was, had
    elif outcome == "happened":
        progress.likelihood, progress.completion, progress.status = 1.0, 1.0, outcome
    else:
        progress.likelihood, progress.status = 0.0, outcome
    return (max(1 - was, _LEAST_NEWS) if outcome == "happened" else -max(was, _LEAST_NEWS)), 0.0, outcome


def _passed_on(change: Change, goals: Mapping[str, Goal]) -> Iterator[tuple[str, Effect]]:
    goal = goals[change.goal]
    opposed = [name for name, other in goals.items() if change.goal in other.contradicts or name in goal.contradicts]
    for link, (of_likelihood, of_completion) in reversed(_SHARES.items()):
        for other in opposed if link == "contradicts" else getattr(goal, link):
            if link == "contradicts" and change.outcome == "happened":
                yield other, Effect(outcome="ruled_out")
            else:
                yield (
                    other,
                    Effect(likelihood=of_likelihood * change.likelihood, completion=of_completion * change.completion),
                )


def _lowest_parent(changes: list[Change], goals: Mapping[str, Goal], reached: set[str]) -> str | None:
    """Parents move last and from the bottom up, so that each sees all that has happened to its children."""

    def depth(name: str | None) -> int:
        return 0 if name is None else 1 + depth(goals[name].parent)

    parents = [parent for change in changes if (parent := goals[change.goal].parent) and parent not in reached]
    return max(parents, key=depth, default=None)


def _of_children(
    parent: str, changes: list[Change], progress: Mapping[str, Progress], goals: Mapping[str, Goal]
) -> Effect:
    """A parent takes an equal share of each child's change, and is settled once all its children agree."""
    children = [progress[name] for name, goal in goals.items() if goal.parent == parent]
    status, *others = {child.status for child in children}
    if status != "open" and not others:
        return Effect(outcome=status)
    moved = [change for change in changes if goals[change.goal].parent == parent]
    gap = sum(child.completion for child in children) / len(children) - progress[parent].completion
    # Its completion follows theirs, but never against the news.
    agrees = gap * sum(change.likelihood + change.completion for change in moved) > 0
    return Effect(likelihood=clip(sum(change.likelihood for change in moved) / len(children)), completion=gap * agrees)
