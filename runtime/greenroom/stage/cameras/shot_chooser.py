"""Chooses each frame's shot. With the `cuts` camera it edits as it goes, from the frames so far."""

from dataclasses import dataclass, replace
from math import dist, inf

from greenroom.base.schema import fold
from greenroom.content.scenes.camera_names import AMONG, CLOSE_UP, CUTS, FACE, FILM, camera_name
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.close_shots import Angle, choose_angle, close_shot, is_clear, is_hidden_from, is_settled
from greenroom.stage.cameras.crowd_shots import among, overview
from greenroom.stage.cameras.face_shot import face_shot
from greenroom.stage.cameras.floor_in_use import FloorInUse
from greenroom.stage.cameras.reactions import Reactions
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.cameras.tableau import tableau
from greenroom.stage.cameras.viewpoint import viewpoint_shot
from greenroom.stage.frames.frame import Figure, Frame, Speech

SHORTEST_SHOT = 1.8  # seconds
LONGEST_STEP = 1.0  # seconds between frames that still belong to one sequence

_LINGER = 1.4  # on a shot, after the reason for it has ended
_WORTH_A_CUT = 0.7  # what must be left of a line
_LINE_BEFORE_REACTION = 0.55  # the share of a line that is heard on its speaker
_LULL = 1.3  # of silence, after which no reply is expected
_LONGEST_AWAY = 14.0  # from the tableau, before the next cut goes back to it
_PAIR_APART = 1.45  # metres, at most, between the two in a two-shot
_INSEPARABLE = 0.6  # Two who stand closer than this share a shot, or one would be cut in half.
_CROSSING = 0.9  # Someone with so many metres to walk is worth the tableau.
_CHORUS = 3  # So many speaking at once are shown together.
_USUAL_SHAPE = 16, 9
_HEAD_ON = Angle(0.0, 0.0, clear=True)


@dataclass(frozen=True, slots=True)
class _Setup:
    """Whom a shot is of, and from where. With no subjects it is the tableau."""

    subjects: tuple[str, ...] = ()
    angle: Angle = _HEAD_ON


class ShotChooser:
    """Chooses the shot for each frame, and decides when to cut.

    Give it consecutive frames. After a jump in time it starts afresh, as it does for a lone frame.
    """

    def __init__(self, camera: str | None = None) -> None:
        """`camera` overrides each frame's own. A close-up may name someone who has yet to join."""
        self.camera = None if camera is None else camera_name(camera, [camera.partition(":")[2] or "NAME"])
        self._setup, self._floor = _Setup(), FloorInUse()
        self._reactions: Reactions | None = None
        self._time = self._cut_at = self._wanted_at = self._wide_at = self._heard_at = self._set_since = 0.0
        self._yaw = 0.0  # of the latest shot from a character's viewpoint

    def shot(self, frame: Frame, size: Size, bubbles: bool = True) -> Shot:
        if frame.set_since != self._set_since:
            self._set_since, self._floor, self._reactions = frame.set_since, FloorInUse(), None
        return replace(self._shot(frame, size, bubbles), take=frame.set_since)

    def _shot(self, frame: Frame, size: Size, bubbles: bool) -> Shot:
        if frame.viewpoint:
            shot = viewpoint_shot(frame.viewpoint, size, self._yaw)
            self._yaw = shot.yaw
            return shot
        camera, stands = self.camera or frame.camera, self._floor.follow(frame.figures, frame.time)
        if camera in (CUTS, FILM):
            setup = self._edit(frame)
        else:
            self._reactions = None
            if camera.startswith(FACE) and (row := _row_of(frame, camera.removeprefix(FACE))) is not None:
                return face_shot(frame.figures[row], size)
            setup = _close_up(frame, camera.removeprefix(CLOSE_UP)) if camera.startswith(CLOSE_UP) else _Setup()
        if not setup.subjects and frame.crowd:
            return (among if camera == AMONG else overview)(frame.crowd, frame.figures, size)
        if not setup.subjects:
            return tableau(frame.figures, size, bubbles, frame.table, stands)
        rows = _rows(frame)
        return close_shot(frame, [rows[name] for name in setup.subjects], setup.angle, size, bubbles)

    def _edit(self, frame: Frame) -> _Setup:
        now, rows = frame.time, _rows(frame)
        if self._reactions is None or not 0 <= now - self._time <= LONGEST_STEP:
            self._reactions, self._setup, self._wide_at, self._heard_at = Reactions(frame), _Setup(), now, -inf
            self._cut(self._best_setup(frame, self._reactions, alone=True) or _Setup(), frame)
        self._time = now
        self._reactions.follow(frame)
        subjects = self._setup.subjects
        if not all(name in rows and not frame.figures[rows[name]].leaving for name in subjects):
            self._cut(_Setup(), frame)
        elif now - self._cut_at >= SHORTEST_SHOT:
            best = self._best_setup(frame, self._reactions)
            if subjects and not _still_works(frame, [rows[name] for name in subjects], self._setup.angle):
                self._cut(_Setup(), frame)
            elif best is not None and best.subjects != subjects:
                self._cut(_Setup() if subjects and now - self._wide_at > _LONGEST_AWAY else best, frame)
            elif best is None and subjects and now - self._wanted_at > _LINGER:
                self._cut(_Setup(), frame)
            elif not subjects and (past_the_others := _hidden_speaker(frame, self._setup)):
                self._cut(past_the_others, frame)
        for name in self._setup.subjects:
            self._reactions.mark_seen(name)
            if frame.figures[rows[name]].speech or any(each.speech for each in frame.unseen):
                self._wanted_at = now
        if not self._setup.subjects:
            self._wide_at = now
        return self._setup

    def _cut(self, setup: _Setup, frame: Frame) -> None:
        """The tableau gives way to a close-up for as long as it would hide the speaker."""
        wanted = setup if setup.subjects else _hidden_speaker(frame, self._setup) or setup
        if wanted is not self._setup:
            self._setup, self._cut_at, self._wanted_at = wanted, frame.time, frame.time + _LINGER / 2

    def _best_setup(self, frame: Frame, reactions: Reactions, alone: bool = False) -> _Setup | None:
        """What is most worth seeing now, if anything is. A frame that is `alone` always shows its speaker."""
        lines = [(figure.speech, row) for row, figure in enumerate(frame.figures) if figure.speech]
        if len(lines) >= _CHORUS or any(map(_is_crossing, frame.figures)):
            return _Setup()
        speech, speaker = max(lines, key=lambda line: line[0].began, default=(None, 0))
        shown = speech is not None and frame.figures[speaker].name in self._setup.subjects
        self._heard_at = frame.time if speech else self._heard_at
        if (shown and _has_room_for_reaction(speech, frame.time)) or frame.time - self._heard_at > _LULL:
            for row in reactions.unseen(frame):
                if setup := _single(frame, row, frame.figures[row].focus):
                    return setup
        if speech is None:
            return None
        if shown:
            return self._setup
        if not alone and speech.ends - frame.time < _WORTH_A_CUT:
            return None
        partner = speech.to or frame.figures[speaker].focus
        return _pair(frame, speaker, speech.to) or _single(frame, speaker, partner) or _Setup()


def _hidden_speaker(frame: Frame, present: _Setup) -> _Setup | None:
    """A shot of the latest speaker, even one who is walking, if someone hides them in the tableau."""
    lines = [(each.speech, row) for row, each in enumerate(frame.figures) if each.speech and not each.leaving]
    if not lines or len(lines) >= _CHORUS or frame.crowd:
        return None
    speech, row = max(lines, key=lambda line: line[0].began)
    name = frame.figures[row].name
    if present.subjects == (name,) and is_clear(frame, [row], present.angle):
        return present if not is_settled(frame, row) or _is_hidden_in_tableau(frame, row) else None
    if speech.ends - frame.time < _WORTH_A_CUT or not _is_hidden_in_tableau(frame, row):
        return None
    angle = choose_angle(frame, [row], _rows(frame).get(speech.to or ""), on_the_way=True)
    return _Setup((name,), angle) if angle.clear else None


def _is_hidden_in_tableau(frame: Frame, row: int) -> bool:
    """One `cuts` edit serves pictures of every shape, so it judges by the usual one."""
    return is_hidden_from(frame, row, tableau(frame.figures, _USUAL_SHAPE, table=frame.table).camera().eye)


def _still_works(frame: Frame, rows: list[int], angle: Angle) -> bool:
    return all(is_settled(frame, row) for row in rows) and is_clear(frame, rows, angle)


def _is_crossing(figure: Figure) -> bool:
    return not (figure.entering or figure.leaving) and dist(figure.position, figure.place) > _CROSSING


def _has_room_for_reaction(speech: Speech | None, now: float) -> bool:
    """Any later, and the shot would hold over the start of the reply."""
    if speech is None:
        return False
    return speech.began + _LINE_BEFORE_REACTION * (speech.ends - speech.began) < now < speech.ends - SHORTEST_SHOT / 2


def _rows(frame: Frame) -> dict[str, int]:
    return {figure.name: row for row, figure in enumerate(frame.figures)}


def _row_of(frame: Frame, name: str) -> int | None:
    rows = (row for row, figure in enumerate(frame.figures) if fold(figure.name) == fold(name) and not figure.leaving)
    return next(rows, None)


def _close_up(frame: Frame, name: str) -> _Setup:
    row = _row_of(frame, name)
    return _Setup() if row is None else _Setup((frame.figures[row].name,), choose_angle(frame, [row]))


def _single(frame: Frame, row: int, partner: str | None) -> _Setup | None:
    if not is_settled(frame, row):
        return None
    for neighbour, figure in enumerate(frame.figures):
        if neighbour != row and dist(figure.place, frame.figures[row].place) < _INSEPARABLE:
            return _two_shot(frame, sorted((row, neighbour)))
    other = _rows(frame).get(partner or "")
    angle = choose_angle(frame, [row], None if other == row else other)
    return _Setup((frame.figures[row].name,), angle) if angle.clear else None


def _pair(frame: Frame, speaker: int, to: str | None) -> _Setup | None:
    """Only for neighbours, and not when they are the whole cast, whom the tableau shows."""
    rows = sorted({speaker, _rows(frame).get(to or "", speaker)})
    return None if len(rows) < 2 or len(frame.figures) == 2 else _two_shot(frame, rows)


def _two_shot(frame: Frame, rows: list[int]) -> _Setup | None:
    first, second = (frame.figures[row] for row in rows)
    if dist(first.place, second.place) > _PAIR_APART or not all(is_settled(frame, row) for row in rows):
        return None
    angle = choose_angle(frame, rows)
    return _Setup((first.name, second.name), angle) if angle.clear else None
