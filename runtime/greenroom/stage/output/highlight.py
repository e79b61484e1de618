"""Choosing the moment that best shows a scene in one picture."""

from greenroom.base.timing import TICK, TICKS_PER_SECOND
from greenroom.mind.emotion import HOLD_TICKS
from greenroom.stage.run import Run

_EARLIEST, _LATEST = 2.0, 120.0  # seconds; bodies take a moment to reach their first pose
_AFTERMATH_TICKS = 3 * TICKS_PER_SECOND
_WORTH_OF_SPEECH = 1.0  # as much as one character at full intensity
_WORTH_OF_CROWD = 20.0  # A crowd tells most while an emotion has reached only part of it.


def highlight(performance: Run) -> float:
    """The time at which most is felt, and has been for long enough to show. It uses up the performance."""
    performance.step(_EARLIEST)
    if performance.is_finished and not performance.simulation.state.feelings.own_ticks.any():
        return _EARLIEST
    simulation, interest, left = performance.simulation, {}, _AFTERMATH_TICKS
    while left and performance.time <= _LATEST:
        feelings = simulation.state.feelings
        felt = float(feelings.intensity[feelings.label_age >= HOLD_TICKS].sum())
        if simulation.crowd and simulation.crowd.felt.size:
            felt += _WORTH_OF_CROWD * float(simulation.crowd.felt_intensity.std())
        # Half a second clear of either end, a bubble is neither appearing nor fading.
        lines = simulation.lines.speaking.values()
        speech = any(line.began + HOLD_TICKS / 2 <= simulation.ticks <= line.ends - HOLD_TICKS / 2 for line in lines)
        interest[performance.time] = felt + _WORTH_OF_SPEECH * speech
        left -= performance.is_finished
        performance.step(TICK)
    return max(interest, key=interest.__getitem__)
