"""Running through a performance to note where everyone is, who speaks to whom and what they feel."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Floats, Ints
from greenroom.base.timing import TICK
from greenroom.content.scenes.camera_names import FILM
from greenroom.motion.body.quaternions import rotate
from greenroom.motion.body.rig import CHEST, EYES, HEAD
from greenroom.simulation.speech.lines import Line
from greenroom.stage.cameras.reactions import strength
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.labels import head_of
from greenroom.stage.recordings.playback import Playback

SAMPLE_TICKS = 3
SAMPLE_SECONDS = SAMPLE_TICKS * TICK

_STEADYING = 0.6  # seconds: the deviation of the blur that takes the acting out of a head's path
_TALKER_WEIGHT = 4
_FORWARD = np.array([0.0, 0.0, 1.0])
_SENTENCE_ENDS, _CLOSERS = tuple(".?!;:\u2026\u2014\u3002\uff01\uff1f"), "\"')\u2019\u201d"
_NOTED = np.dtype(
    [(name, float, 3) for name in ("eyes", "head", "chest")]
    + [(name, float) for name in ("radius", "face_yaw", "strength")]
    + [(name, bool) for name in ("present", "entering", "leaving", "meets_lens", "angry")]
    + [("focus", np.int64)]
)


@dataclass(frozen=True, slots=True)
class SurveyedLine:
    """A line, between people who are given by their columns. Whoever is unseen or unknown is NOBODY."""

    speaker: int
    hearer: int
    began: float  # in samples from the survey's start
    ends: float
    pauses: tuple[float, ...]  # where its later sentences begin


@dataclass(frozen=True, slots=True, eq=False)
class Survey:
    """One sequence, which is a stretch in one set. Arrays are (samples, people), and points add an axis of 3.

    Someone who is absent is noted as they were when last present, or as they first will be.
    """

    start: float  # stage seconds
    end: float
    opening: Frame
    names: tuple[str, ...]
    lines: tuple[SurveyedLine, ...]
    present: Bools
    entering: Bools
    leaving: Bools
    eyes: Floats  # the point between them
    steady_eyes: Floats  # without nods and sways
    heads: Floats  # centres
    chests: Floats
    radii: Floats  # of the heads, with their hair
    face_yaws: Floats  # radians about Y
    meets_lens: Bools  # Such a face turns to whichever camera is in use.
    strengths: Floats  # of what is shown beyond the base mood, 0..1
    angry: Bools

    def __len__(self) -> int:
        return len(self.present)

    def samples(self, first: float, end: float) -> slice:
        """At least one, and none outside the survey."""
        low = min(max(round(first), 0), len(self) - 1)
        return slice(low, min(max(round(end), low + 1), len(self)))


def surveys(playback: Playback, first: int, last: int, camera: str | None) -> Iterator[Survey]:
    """The sequences between two ticks that are the film camera's. `camera` overrides the scene's."""
    if playback.ticks != first:  # A seek makes the playback keep what springs need, which nothing here does.
        playback.seek(first * TICK)
    notes, before = None, None
    for tick in range(first, last):
        scene = playback.model.scene
        if (setting := (playback.simulation.set_tick, scene.set, scene.backdrop, camera or scene.camera)) != before:
            if notes:
                yield notes.survey(tick)
            notes, before = _Notes(playback) if setting[-1] == FILM else None, setting
        if notes:
            notes.take(playback)
        playback.step(TICK)
    if notes:
        yield notes.survey(last)


def blurred(path: Floats, seconds: float) -> Floats:
    """Along the first axis, whose steps are samples."""
    reach = round(3 * seconds / SAMPLE_SECONDS)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) * SAMPLE_SECONDS / seconds) ** 2)
    padded = path[np.clip(np.arange(-reach, len(path) + reach), 0, len(path) - 1)]
    return np.asarray(sum(weight * padded[at : at + len(path)] for at, weight in enumerate(weights / weights.sum())))


class _Notes:
    def __init__(self, playback: Playback) -> None:
        self._first, self._opening = playback.ticks, playback.frame_without_springs()
        self._columns: dict[str, int] = {}
        self._samples: list[tuple[list[int], np.ndarray]] = []
        self._lines: dict[Line, tuple[str, int]] = {}  # with its speaker, and the tick at which it stopped

    def take(self, playback: Playback) -> None:
        for name, line in playback.simulation.lines.speaking.items():
            self._lines[line] = name, playback.ticks + 1
        if (playback.ticks - self._first) % SAMPLE_TICKS == 0:
            self._sample(playback.frame_without_springs())

    def _sample(self, frame: Frame) -> None:
        figures, joints, turns = frame.figures, frame.pose.positions, frame.pose.rotations[:, HEAD]
        columns = [self._columns.setdefault(each.name, len(self._columns)) for each in figures]
        noted = np.zeros(len(figures), _NOTED)
        self._samples.append((columns, noted))
        if not figures:
            return
        offsets, noted["radius"] = zip(*(head_of(each.look) for each in figures), strict=True)
        noted["eyes"] = (joints[:, EYES[0]] + joints[:, EYES[1]]) / 2
        noted["head"], noted["chest"] = joints[:, HEAD] + rotate(turns, np.array(offsets)), joints[:, CHEST]
        x, _, z = rotate(turns, _FORWARD).T
        noted["face_yaw"], noted["present"] = np.arctan2(x, z), True
        noted[["strength", "entering", "leaving", "meets_lens", "angry", "focus"]] = [
            (
                strength(each),
                each.entering,
                each.leaving,
                each.eye_contact is not None and each.eye_contact.head > 0.5,
                each.family == "anger",
                self._columns.get(each.focus or "", NOBODY),
            )
            for each in figures
        ]

    def survey(self, last: int) -> Survey:
        noted = np.zeros((len(self._samples), len(self._columns)), _NOTED)
        for row, (columns, sample) in zip(noted, self._samples, strict=True):
            row[columns] = sample
        present = noted["present"].copy()
        if self._columns:
            latest = np.maximum.accumulate(present * np.arange(len(noted))[:, None])
            noted = np.take_along_axis(noted, np.maximum(latest, present.argmax(axis=0)), axis=0)
        speakers = [self._columns.get(name, NOBODY) for name, _ in self._lines.values()]
        lines = [
            self._surveyed(line, speakers[number], until, speakers[max(number - 1, 0) : number + 2], noted["focus"])
            for number, (line, (_, until)) in enumerate(self._lines.items())
        ]
        return Survey(
            start=self._first * TICK,
            end=last * TICK,
            opening=self._opening,
            names=tuple(self._columns),
            lines=tuple(lines),
            present=present,
            entering=noted["entering"] & present,
            leaving=noted["leaving"] & present,
            eyes=noted["eyes"].copy(),
            steady_eyes=blurred(noted["eyes"], _STEADYING),
            heads=noted["head"].copy(),
            chests=noted["chest"].copy(),
            radii=noted["radius"].copy(),
            face_yaws=noted["face_yaw"].copy(),
            meets_lens=noted["meets_lens"].copy(),
            strengths=noted["strength"] * present,
            angry=noted["angry"].copy(),
        )

    def _surveyed(self, line: Line, speaker: int, until: int, talkers: list[int], focus: Ints) -> SurveyedLine:
        """A line that is to nobody is to whoever its speaker looks at most, favouring the last and next to talk."""
        began, ends = (line.began - self._first) / SAMPLE_TICKS, (until - self._first) / SAMPLE_TICKS
        hearer = self._columns.get(line.say.to or "", NOBODY)
        if line.say.to is None and speaker != NOBODY:
            looks = Counter(focus[max(int(began), 0) : int(ends) + 1, speaker].tolist())
            looks.update(talkers)
            weights = {
                who: count * _TALKER_WEIGHT ** talkers.count(who)
                for who, count in looks.items()
                if who not in (NOBODY, speaker)
            }
            hearer = max(weights, key=weights.__getitem__, default=NOBODY)
        words = zip(pairwise(line.say.text.split()), line.word_times()[1:], strict=False)
        starts = [at for (word, _), at in words if word.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS)]
        pauses = tuple(pause for at in starts if (pause := began + at / SAMPLE_SECONDS) < ends)
        return SurveyedLine(speaker, NOBODY if hearer == speaker else hearer, began, ends, pauses)
