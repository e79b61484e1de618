"""Noticing the strong reactions that deserve a cut."""

from greenroom.stage.frames.frame import Figure, Frame

_STRONG, _CALM = 0.45, 0.3  # Between the two nothing changes, so a wavering intensity counts once.
_SUSTAINED = 0.5  # seconds that a reaction lasts before it is believed
_STALE = 4.0


class Reactions:
    """Tracks who has had a strong emotional reaction lately, and whether a shot has shown it yet."""

    def __init__(self, frame: Frame) -> None:
        """Whatever is strong in this first frame counts as believed already."""
        self._onsets: dict[str, tuple[str, float]] = {}  # by name: the emotion's family, and when it became strong
        self._seen: set[str] = set()
        self._note(frame, frame.time - _SUSTAINED)

    def follow(self, frame: Frame) -> None:
        self._note(frame, frame.time)

    def mark_seen(self, name: str) -> None:
        if name in self._onsets:
            self._seen.add(name)

    def unseen(self, frame: Frame) -> list[int]:
        """The figures with a fresh reaction that has not been shown, strongest first."""
        fresh = [
            index
            for index, figure in enumerate(frame.figures)
            if figure.name in self._onsets and figure.name not in self._seen and figure.speech is None
            if _SUSTAINED - 1e-6 <= frame.time - self._onsets[figure.name][1] <= _STALE
        ]
        return sorted(fresh, key=lambda index: -strength(frame.figures[index]))

    def _note(self, frame: Frame, time: float) -> None:
        before, self._onsets = self._onsets, {}
        for figure in frame.figures:
            earlier = before.get(figure.name)
            if earlier and earlier[0] == figure.family and strength(figure) > _CALM:
                self._onsets[figure.name] = earlier
            elif strength(figure) >= _STRONG:
                self._onsets[figure.name] = figure.family, time
                self._seen.discard(figure.name)
        self._seen &= self._onsets.keys()


def strength(figure: Figure) -> float:
    """A base mood is no reaction, however strong."""
    _, own, response = figure.terms
    return 0.0 if figure.family == "neutral" else min(figure.shown[1], own + response)
