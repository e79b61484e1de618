"""The warnings that a script's blocks would get, for `check`."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from greenroom.content.protocol.events import Event
from greenroom.content.scenes.scene import Scene
from greenroom.stage.bml import feedback
from greenroom.stage.performance import Performance


def block_warnings(scene: Scene, script: Sequence[Event], checks_targets: bool = True) -> list[str]:
    if not (blocks := [event for event in script if event.type == "bml"]):
        return []
    realiser, told = Performance.of(scene.model_copy(update={"crowd": None})).realiser, list[Element]()
    for block in blocks:
        realiser.perform_scripted(block, told.append)
    kept = [each for each in told if checks_targets or each.get("type") != "NO_SUCH_TARGET"]
    return list(filter(None, map(feedback.warning_in, kept)))
