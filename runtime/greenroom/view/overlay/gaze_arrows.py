"""The overlay's arrows, which arch from each head to the one that it looks at."""

from collections.abc import Sequence

import numpy as np

from greenroom.motion.body.quaternions import length, unit
from greenroom.stage.frames.labels import accent
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import WHITE, channels
from greenroom.view.overlay.projection import ScreenFigure


def draw_gaze_arrows(canvas: Canvas, screen_figures: Sequence[ScreenFigure], scale: float) -> None:
    by_name = {each.figure.name: each for each in screen_figures}
    for looker in screen_figures:
        seen = by_name.get(looker.figure.focus or "")
        if seen is None:
            continue
        span = seen.head - looker.head
        # Rightward arrows arch higher, so that a mutual gaze shows as two.
        rise = looker.radius * (2.0 if span[0] > 0 else 0.8) + (0.26 if span[0] > 0 else 0.24) * float(length(span))
        control = np.array([looker.head[0] + span[0] / 2, min(looker.head[1], seen.head[1]) - rise])
        start = looker.head + unit(control - looker.head) * looker.radius
        tip = seen.head + unit(control - seen.head) * seen.radius * 1.1
        heading = unit(tip - control)
        neck = tip - heading * 17 * scale
        for colour, edge in ((channels(WHITE, 0.9), 3 * scale), (channels(accent(looker.figure.look, 0.46)), 0.0)):
            canvas.stroke(np.array([start, control, neck + heading]), (2 * scale + edge, 5 * scale + edge), colour)
            head = np.linspace(neck - heading * edge / 2, tip + heading * edge, 3)
            canvas.stroke(head, (16 * scale + 1.8 * edge, 0), colour)
