"""A scene's relationships in plain words, and warnings of those whose emotions would never die down."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise

import numpy as np

from greenroom.content.psychology.relationships import Relationship, Response
from greenroom.content.scenes.scene import Scene
from greenroom.mind.emotion import NEUTRAL_BELOW
from greenroom.simulation.explaining import contagion_review, personality_review, staging_review
from greenroom.simulation.model import Model

_MOST_OF_A_KIND = 10  # warnings
_SATURATED = 0.995
_MOST_ECHOES = 1000
_Showing = tuple[int, int]  # a character and a label


@dataclass(frozen=True, slots=True)
class Concern:
    """A warning about a scene, with the relationships and characters that cause it."""

    message: str
    pairs: tuple[tuple[str, str], ...] = ()  # Who responds, and to whom.
    characters: tuple[str, ...] = ()  # Whose base emotions or positions play a part.


def describe(scene: Scene) -> Iterator[str]:
    """Who responds to whom, and then the weights of each kind in use."""
    names = [member.name for member in scene.cast]
    kinds: list[str | None] = []
    for member in scene.cast:
        if member.base:
            base = " and ".join(f"{label} {strength:g}" for label, strength in member.base.items())
            yield f"{member.name} always feels {base}."
        yield from personality_review.describe(member)
        for other, relationship in scene.relationships.get(member.name, {}).items():
            kinds.append(relationship.kind if relationship.model == "respond" else None)
            yield _sentence(member.name, other, relationship, scene)
            if deeds := staging_review.describe_pair(other, relationship, scene):
                yield f"{member.name} {deeds}."
    if len(kinds) < len(names) * (len(names) - 1):
        if (usual := scene.usual_relationship()) != Relationship():
            yield _sentence("Everyone", "anyone else" if kinds else "everyone else", usual, scene)
            kinds.append(usual.kind if usual.model == "respond" else None)
        else:
            yield "Nobody responds to anyone else." if kinds else "Nobody responds to anyone: add [relationships]."
    for kind in filter(None, dict.fromkeys(kinds)):
        yield f"{_with_article(kind).capitalize()} {_weights(scene.kinds[kind].responses) or 'feels nothing'}."
    used = [each.kind for others in scene.relationships.values() for each in others.values()]
    for kind in filter(None, dict.fromkeys([*used, *kinds])):
        if deeds := staging_review.describe_kind(kind, scene):
            yield f"{_with_article(kind).capitalize()} {deeds}."
    yield from contagion_review.describe(scene)


def _sentence(name: str, other: str, relationship: Relationship, scene: Scene) -> str:
    if relationship.model == "contagion":
        return contagion_review.describe_pair(name, other, relationship, scene)
    kind, own = relationship.kind, _weights(relationship.responses)
    if kind is None and not own:
        return f"{name} does not respond to {other}."
    how = "; ".join(filter(None, [scene.kinds[kind].description if kind else "", own]))
    return f"{name} responds to {other}{f' as {_with_article(kind)}' if kind else ''}{f': {how}' if how else ''}."


def _weights(responses: Iterable[Response]) -> str:
    def words(response: Response) -> str:
        amount = "less " if response.weight < 0 else "no " if response.weight == 0 else ""
        return f"{amount}{response.feels} at {response.sees} ({response.weight:g})"

    listed = ", ".join(map(words, responses))
    return listed and f"feels {listed}"


def _with_article(kind: str) -> str:
    return f"{'an' if kind.startswith(tuple('aeiou')) else 'a'} {kind}"


def warnings(model: Model) -> list[str]:
    return [*(concern.message for concern in concerns(model)), *contagion_review.warnings(model)]


def concerns(model: Model) -> list[Concern]:
    """Judged at the worst, with each character's gaze held on the one that it echoes."""
    if not model.names and model.crowd:
        return []
    if not model.names:
        return [Concern("the scene has no cast; add a table such as [cast.lisa], or send a join event")]
    loops = () if model.scene.uses("attitudes") else _endless_loops(model)  # Attitudes pass on no echo.
    unused = (Concern(message, pairs) for message, pairs in staging_review.unused_actions(model.scene))
    buried = (Concern(message, characters=names) for message, names in staging_review.inside_obstacles(model))
    groups = loops, _saturations(model), unused, buried
    return [concern for group in groups for concern in islice(group, _MOST_OF_A_KIND)]


def _endless_loops(model: Model) -> Iterator[Concern]:
    """Only the label shown is passed on, so an echo lasts only around a loop in which every weight is 1."""
    temperament, labels = model.temperament, model.vocabulary.labels
    undamped = [np.argwhere(matrix >= 1).tolist() for matrix in temperament.matrices]
    causes: dict[_Showing, list[_Showing]] = {}
    for watcher, watched in np.argwhere(temperament.matrix_of).tolist():
        for seen, felt in undamped[temperament.matrix_of[watcher, watched]]:
            causes.setdefault((watcher, felt), []).append((watched, seen))
    while loop := _a_loop(causes):
        members = dict.fromkeys(character for character, _ in loop)
        steps = " feeds ".join(f"{model.names[character]}'s {labels[label]}" for character, label in loop)
        yield Concern(
            f"a loop never calms while they watch each other: {steps}, each with weight 1; lower one of those weights",
            tuple((model.names[watcher], model.names[watched]) for (watched, _), (watcher, _) in pairwise(loop)),
        )
        for (watcher, _), seen in causes.items():
            if watcher in members:
                seen[:] = [each for each in seen if each[0] not in members]


def _a_loop(causes: dict[_Showing, list[_Showing]]) -> list[_Showing]:
    try:
        TopologicalSorter(causes).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def _saturations(model: Model) -> Iterator[Concern]:
    """Find where each pair settles under mutual gaze, starting from their base emotions alone."""
    temperament = model.temperament
    has_base, responds = np.asarray(temperament.base.any(1)), temperament.matrix_of > 0
    pairs = np.argwhere(np.triu((has_base | has_base[:, None]) & (responds | responds.T)))
    base, matrix = temperament.base[pairs], temperament.matrix_of[pairs, pairs[:, ::-1]]
    felt = base
    for _ in range(_MOST_ECHOES):
        passed_on = base if model.scene.uses("attitudes") else felt
        seen, strength = passed_on.argmax(2)[:, ::-1], passed_on.max(2, keepdims=True)[:, ::-1]
        response = temperament.matrices[matrix, seen] * strength * (strength >= NEUTRAL_BELOW)
        before, felt = felt, (felt + np.clip(base + response, 0, 1)) / 2  # Halfway, as responses fade in.
        if np.allclose(before, felt, rtol=0, atol=1e-6):
            break
    saturated = (felt >= _SATURATED) & (base < _SATURATED)
    for pair in np.flatnonzero(saturated.any((1, 2))):
        side, label = np.argwhere(saturated[pair])[0]
        name, other = model.names[pairs[pair, side]], model.names[pairs[pair, 1 - side]]
        yield Concern(
            f"{name}'s {model.vocabulary.labels[label]} saturates at 1 with no event at all while {name} and {other} "
            "watch each other; lower their base emotions or the weights between them",
            tuple(each for each, number in (((name, other), side), ((other, name), 1 - side)) if matrix[pair, number]),
            tuple(model.names[each] for each in pairs[pair] if has_base[each]),
        )
