"""Sending BML to a stage with no socket, and reading what comes back."""

from greenroom.content.bml.documents import find_blocks
from greenroom.content.bml.parsing import parse_block
from staging import cast, stage_of

PLACES = "[places]\nbluebox = [-3, 1.4, 2]\nspot = [2, 2]\n"


def bml_stage(settings="", names=("lisa", "dave"), seed=1):
    return stage_of(settings + PLACES + cast(*names), seed)


def block(behaviours, name="b", **attributes):
    written = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f'<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="{name}"{written}>{behaviours}</bml>'


class Sender:
    """`told` holds each piece of feedback, with the time of the tick at which it came."""

    def __init__(self, stage, xml):
        self.told, run = [], stage._performance
        for _, element in find_blocks(xml):
            run.realiser.perform(parse_block(element), lambda told: self.told.append((run.ticks / 10, told)))

    def of(self, kind):
        return [told for _, told in self.told if told.tag == kind]

    @property
    def warnings(self):
        return [(told.get("id"), told.get("type")) for told in self.of("warningFeedback")]

    @property
    def predicted(self):
        """By "behaviour:point", in seconds from the block's start."""
        times = {}
        for element in [each for told in self.of("predictionFeedback") for each in told[1:]]:
            name = element.get("id").partition(":")[2]
            times |= {f"{name}:{key}": float(value) for key, value in element.items() if key in POINTS}
            times |= {f"{name}:{mark.get('id')}": float(mark.get("time")) for mark in element.iter("sync")}
        return times

    @property
    def passed(self):
        """By id, the stage's time when each piece of progress came."""
        return {told.get("id"): time for time, told in self.told if told.tag.endswith("Progress")}


POINTS = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "attackPeak", "relax", "end")


def played(xml, stage=None):
    stage = stage or bml_stage()
    sender = Sender(stage, xml)
    while not stage._performance.is_finished:
        stage.step(0.5)
    return sender
