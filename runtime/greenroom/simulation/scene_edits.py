"""Merging an edited scene file into a stage that events have changed since the file was last read."""

from greenroom.base.schema import fold
from greenroom.content.psychology.relationships import Relationship, weights
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Scene


def merge(before: Scene, after: Scene, running: Scene) -> Scene:
    """`after`, plus whatever events have changed in `running` that the edit from `before` did not touch."""
    was, on_stage = ({fold(member.name) for member in scene.cast} for scene in (before, running))
    written = {fold(member.name) for member in after.cast}
    labels = set(Vocabulary(after.emotions).labels)
    cast = [member for member in after.cast if fold(member.name) in on_stage or fold(member.name) not in was]
    cast += [member for member in after.offstage if fold(member.name) in on_stage - was]
    listed = written | {fold(member.name) for member in after.offstage}
    gone = [member for member in after.cast if member.returns and fold(member.name) in was - on_stage]
    for member in running.cast:
        if fold(member.name) not in was | listed:
            base = {label: value for label, value in member.base.items() if label in labels}
            cast.append(member.model_copy(update={"base": base}))
    merged = after.model_copy(
        update={
            "cast": tuple(cast),
            "offstage": (*after.offstage, *gone),
            "seating": running.seating,
            "seed": running.seed if before.seed == after.seed else after.seed,
        }
    )

    if (before.set, before.backdrop) == (after.set, after.backdrop) != (running.set, running.backdrop):
        merged = merged.in_set(running.set)
    if before.camera == after.camera:
        merged = merged.model_copy(update={"camera": running.camera})

    pairs = {(name, other) for scene in (before, running) for name, row in scene.relationships.items() for other in row}
    for pair in sorted(pairs):
        old, new, live = (scene.relationships.get(pair[0], {}).get(pair[1]) for scene in (before, after, running))
        if old == new != live and _still_valid(live, after, labels):
            merged = merged.related(*pair, live)
    return merged


def _still_valid(relationship: Relationship | None, scene: Scene, labels: set[str]) -> bool:
    if relationship is None:
        return True
    if relationship.kind is not None and relationship.kind not in scene.kinds:
        return False
    if any(rule.cause[1] not in labels for rule in relationship.actions):
        return False
    return all(labels.issuperset(pair) for pair in weights(relationship, scene.kinds))
