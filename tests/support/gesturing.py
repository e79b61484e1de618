"""Sending timed gestures, and seeing which ones a speaker makes."""

from greenroom.base.timing import TICK
from greenroom.content.animation.gestures import STROKE, usual_times
from greenroom.content.protocol.timed_acting import TimedGesture


def perform(stage, character, gesture, start, times=None, **fields):
    times = tuple(start + time for time in times or usual_times(gesture, fields.get("repetitions", 1)))
    event = TimedGesture(type="timed_gesture", character=character, gesture=gesture, times=times, **fields)
    stage._performance.send(event)
    return times


def made(stage, character, seconds):
    """The gestures from words whose strokes are reached, by the number of the word and their name."""
    simulation, found = stage._performance.simulation, {}
    for _ in range(round(seconds / TICK)):
        stage.step(TICK)
        for each in simulation.gestures.get(character, ()):
            if each.word is not None and each.cut is None and 0 <= each.times[STROKE] - stage._performance.time < TICK:
                found[each.word, each.name] = each
    return found
