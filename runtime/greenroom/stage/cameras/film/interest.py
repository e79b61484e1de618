"""What an audience wants to see at each moment, and the moments at which a cut feels natural.

Wants are costs for each second that they go unmet. A cut's cost is in the same unit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Floats, Ints
from greenroom.stage.cameras.film.survey import SAMPLE_SECONDS, Survey, SurveyedLine

PEAK = 0.65  # the strength of feeling that earns a close-up (Leake and others, 2017)

_SECOND = 1 / SAMPLE_SECONDS  # in samples
_SPEAKER = (0.0, 0.4, 0.5, 2.5, 6.0), (0.9, 0.9, 2.2, 2.0, 1.0)  # seconds into a line, and the wish to see its speaker
_SHORT_LINE = 1.5 * _SECOND
_HEARER = (0.0, 3.0, 7.0), (0.15, 0.2, 0.55)
_HEARER_OF_UNSEEN, _LAST_SPEAKER, _WALKER = 1.2, 0.3, 0.9
_REACTING, _BYSTANDER, _SPEAKER_IN_REACTION = 2.2, 1.1, 0.45  # The last is a share of the usual.
_REACTION_SECONDS, _REACTION_LEAD = 2.0, 1.0
_BETWEEN_CUTAWAYS, _AFTER_A_CUTAWAY = 6.5 * _SECOND, 3.5 * _SECOND  # of a speech, at least
_ADDRESSED, _ALREADY_IN_SHOT = 0.4, 1.0  # what being spoken to is worth, as a strength; metres from the speaker
_MOVED, _RISE, _RISE_SECONDS = 0.45, 0.25, 1.5  # A reaction reaches a strength, by rising so much in such a time.
_ESTABLISHING, _ESTABLISHING_SECONDS = 8.0, 2.4
_CLOSING, _CLOSING_SECONDS = 1.0, 1.8
_AFTER_A_WALK, _WALK_SEEN = (
    ((0.0, 1.0, 2.5), (0.3, 1.4, 4.0)),
    2.1 * _SECOND,
)  # by its length in metres, and for how long
_COMING_OR_GOING, _DURING_A_WALK, _REMINDER = 5.5, 0.3, 1.7
_TOGETHER, _QUICK_PAIR = 1.0, 3.4 * _SECOND  # The second is for two lines.
_REMINDER_SECONDS = 50.0  # without a wide shot, after which one is wanted
_SILENCE, _SILENCE_SECONDS = 0.5, 2.0
_WALKING_SPEED, _WALK_METRES = 0.3, 1.0
_WINGS = 1.6  # metres from their place, beyond which those who come and go need not be in a wide shot
_LEAD = 2 / 3  # samples by which a cut at least leads or trails the start of a line
_AT_LINE, _TRAILING, _AT_ACTION, _AT_PAUSE, _ANYWHERE = 0.0, 0.05, 0.2, 0.25, 1.0
_ANYWHERE_EVERY = 3  # samples


@dataclass(frozen=True, slots=True, eq=False)
class Interest:
    """The wants of one survey. Arrays are (samples, people) unless they say otherwise."""

    faces: Floats  # to see each face
    wide: Floats  # (samples,), to see everyone
    together: Floats  # (samples,), to see those who are talking in one picture
    speaking: Bools
    reacting: Bools
    walking: Bools
    in_scene: Bools  # present, and not in the wings
    pairs: Ints  # (samples, 2), the speaker and hearer of the line that is under way, about to begin or last heard
    cuts: Floats  # (samples,), the cost of a cut just before each; infinite where none is tried


def interest_in(survey: Survey) -> Interest:
    shape = survey.present.shape
    speaking, reacting, walking = np.zeros((3, *shape), bool)
    wants = Interest(
        np.zeros(shape),
        np.zeros(len(survey)),
        np.zeros(len(survey)),
        speaking,
        reacting,
        walking,
        survey.present.copy(),
        np.full((len(survey), 2), NOBODY),
        np.where(np.arange(len(survey)) % _ANYWHERE_EVERY, np.inf, _ANYWHERE),
    )
    _want(wants.wide, survey.samples(0, _ESTABLISHING_SECONDS * _SECOND), _ESTABLISHING)
    _want(wants.wide, survey.samples(len(survey) - _CLOSING_SECONDS * _SECOND, len(survey)), _CLOSING)
    _allow_cut(wants, _ESTABLISHING_SECONDS * _SECOND, _AT_PAUSE)
    for number, line in enumerate(survey.lines):
        following = survey.lines[number + 1].began if number + 1 < len(survey.lines) else len(survey)
        _note_line(survey, wants, line, following)
    for line in survey.lines:
        _note_blow(survey, wants, line)
        _note_cutaways(survey, wants, line)
    for who in range(shape[1]):
        _note_walks(survey, wants, who)
        _note_reactions(survey, wants, who)
    _note_quick_exchanges(survey, wants)
    _note_reminders(survey, wants)
    wants.faces[~survey.present] = 0
    # An audience attends to one face at a time, so the lesser wants fade beside the greatest.
    wants.faces[:] *= (wants.faces / np.maximum(wants.faces.max(axis=1, keepdims=True, initial=0), 1e-9)) ** 1.5
    for line in survey.lines:  # A cut on the very first sound of a line is mechanical.
        wants.cuts[max(floor(line.began - _LEAD + 1e-6) + 1, 0) : max(ceil(line.began + _LEAD - 1e-6), 0)] = np.inf
    return wants


def runs(flags: Bools) -> Iterator[tuple[int, int]]:
    """The first and the end of each stretch that is true."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _note_line(survey: Survey, wants: Interest, line: SurveyedLine, following: float) -> None:
    span = survey.samples(line.began, line.ends)
    seconds = (np.arange(span.start, span.stop) - line.began) * SAMPLE_SECONDS
    lead = floor(line.began - _LEAD + 1e-6)
    wants.pairs[survey.samples(lead, max(following, line.ends))] = line.speaker, line.hearer
    if line.speaker != NOBODY:
        # A cut may trail the start of a line, unless that is most of it.
        seconds += _SPEAKER[0][2] * (line.ends - line.began < _SHORT_LINE)
        wants.speaking[span, line.speaker] = True
        _want(wants.faces[:, line.speaker], span, np.interp(seconds, *_SPEAKER))
        _want(wants.faces[:, line.speaker], survey.samples(line.ends, line.ends + _SECOND), _LAST_SPEAKER)
    if line.hearer != NOBODY:
        wish = _HEARER_OF_UNSEEN if line.speaker == NOBODY else np.interp(seconds, *_HEARER)
        _want(wants.faces[:, line.hearer], span, wish)
    if following - line.ends > 2 * _SILENCE_SECONDS * _SECOND:
        _want(wants.wide, survey.samples(line.ends + _SILENCE_SECONDS * _SECOND, following), _SILENCE)
    _allow_cut(wants, lead, _AT_LINE)
    _allow_cut(wants, ceil(line.began + _LEAD - 1e-6), _TRAILING)
    for pause in (*line.pauses, line.ends + 1):
        _allow_cut(wants, pause - 0.5, _AT_PAUSE)


def _note_blow(survey: Survey, wants: Interest, line: SurveyedLine) -> None:
    """We want to see how someone takes an angry line, even if they take it calmly."""
    said = survey.samples(line.began, line.ends), line.speaker
    if NOBODY not in (line.speaker, line.hearer) and (survey.angry[said] & (survey.strengths[said] > PEAK)).any():
        _note_reaction(survey, wants, line.hearer, _heard_out(line))


def _note_cutaways(survey: Survey, wants: Interest, line: SurveyedLine) -> None:
    """A long speech goes to its listeners in turn, at the ends of sentences, beginning with whoever feels most."""
    last, seen = line.began, np.zeros(len(survey.names))
    for pause in line.pauses if line.speaker != NOBODY else ():
        if pause - last < _BETWEEN_CUTAWAYS or line.ends - pause < _AFTER_A_CUTAWAY:
            continue
        span = survey.samples(pause, pause + _REACTION_SECONDS * _SECOND)
        listens = (wants.in_scene[span] & ~wants.speaking[span]).all(axis=0)
        apart = np.linalg.norm(survey.eyes[span.start] - survey.eyes[span.start, line.speaker], axis=1)
        worth = survey.strengths[span].mean(axis=0) - seen + _ADDRESSED * (np.arange(len(seen)) == line.hearer)
        if listens.any():
            who = int(np.argmax(np.where(listens, worth - (apart < _ALREADY_IN_SHOT), -np.inf)))
            _note_reaction(survey, wants, who, pause, is_chosen=True)
            last, seen[who] = pause, seen[who] + _ADDRESSED


def _heard_out(line: SurveyedLine) -> float:
    """When the picture may leave a speaker for whoever the line strikes."""
    return max(line.ends - _REACTION_LEAD * _SECOND, min(line.began + _REACTION_SECONDS * _SECOND, line.ends))


def _note_walks(survey: Survey, wants: Interest, who: int) -> None:
    floor_path = survey.steady_eyes[:, who, ::2]
    speeds = np.linalg.norm(np.diff(floor_path, axis=0, append=floor_path[-1:]), axis=1) * _SECOND
    comes, goes = survey.entering[:, who], survey.leaving[:, who]
    for first, end in runs(((speeds > _WALKING_SPEED) | comes | goes) & survey.present[:, who]):
        path, span = floor_path[first:end], slice(first, end)
        from_start, from_end = (np.linalg.norm(path - path[at], axis=1) for at in (0, -1))
        if from_start.max() < _WALK_METRES:
            continue
        wants.walking[span, who] = speeds[span] > _WALKING_SPEED
        wants.in_scene[span, who] &= ~(comes[span] & (from_end > _WINGS) | goes[span] & (from_start > _WINGS))
        _want(wants.faces[:, who], span, _WALKER * (wants.in_scene[span, who] | ~goes[span]))
        _want(wants.wide, span, _DURING_A_WALK * wants.in_scene[span, who])
        # An exit is seen as it begins, and any other walk as it ends, so that we learn where everyone now is.
        seen_from = first + int(np.argmax(from_start > 0.1)) if goes[span].any() else end + 1 - _WALK_SEEN
        seen = survey.samples(seen_from, seen_from + _WALK_SEEN)
        # A walk across the room can wait for a line that is deeply felt, but an entrance or an exit cannot.
        at_peak = (wants.speaking[seen] & (survey.strengths[seen] > PEAK)).any(axis=1)
        wish = np.interp(from_start.max() * ~at_peak, *_AFTER_A_WALK)
        _want(wants.wide, seen, _COMING_OR_GOING if (comes | goes)[span].any() else wish)
        for moment in (first + 1, seen_from, end + 1):
            _allow_cut(wants, moment, _AT_ACTION)
    # Someone who is simply there, or gone, changes the scene as much as one who walks.
    for at in np.flatnonzero(np.diff(survey.present[:, who]) & ~comes[1:] & ~goes[:-1]).tolist():
        _want(wants.wide, survey.samples(at + 1, at + 1 + _WALK_SEEN), _COMING_OR_GOING)


def _note_reactions(survey: Survey, wants: Interest, who: int) -> None:
    strengths, lag = survey.strengths[:, who], round(_RISE_SECONDS * _SECOND)
    earlier = strengths[np.maximum(np.arange(len(survey)) - lag, 0)]
    for first, _ in runs((strengths >= _MOVED) & (strengths - earlier >= _RISE)):
        if wants.speaking[survey.samples(first - 1, first + 2), who].any():
            continue
        # What caused it is heard out first, or nearly so.
        causes = [_heard_out(line) for line in survey.lines if line.began <= first < line.ends]
        moment = min(max([first, *causes]), first + 2 * _REACTION_SECONDS * _SECOND)
        if strengths[survey.samples(moment, moment + _SECOND)].min() >= _MOVED - _RISE / 2:
            _note_reaction(survey, wants, who, moment)


def _note_reaction(survey: Survey, wants: Interest, who: int, moment: float, is_chosen: bool = False) -> None:
    span = survey.samples(moment, moment + _REACTION_SECONDS * _SECOND)
    # Once the next line has begun, its speaker matters more.
    begins = np.diff(wants.speaking[span], axis=0, prepend=wants.speaking[span][:1]) & wants.speaking[span]
    span = slice(span.start, span.stop - int(np.logical_or.accumulate(begins.any(axis=1)).sum()))
    is_addressed = is_chosen or who in wants.pairs[span.start]
    if is_addressed:
        wants.faces[span] *= np.where(wants.speaking[span], _SPEAKER_IN_REACTION, 1)
    wants.reacting[span, who] = True
    _want(wants.faces[:, who], span, _REACTING if is_addressed else _BYSTANDER)
    _allow_cut(wants, moment, _AT_ACTION)
    _allow_cut(wants, span.stop, _AT_PAUSE)


def _note_quick_exchanges(survey: Survey, wants: Interest) -> None:
    """Three lines that come too fast to cut between."""
    for first, second, third in zip(survey.lines, survey.lines[1:], survey.lines[2:], strict=False):
        alternates = first.speaker != second.speaker != third.speaker and NOBODY not in (first.speaker, second.speaker)
        if alternates and third.began - first.began < _QUICK_PAIR:
            _want(wants.together, survey.samples(first.began, min(third.ends, third.began + _SECOND)), _TOGETHER)


def _note_reminders(survey: Survey, wants: Interest) -> None:
    """A wide shot now and then, at a calm line."""
    wanted = np.maximum.accumulate((wants.wide >= _REMINDER) * np.arange(len(survey)))
    reminded = 0.0
    for line in survey.lines:
        span = survey.samples(line.began, line.began + 3 * _SECOND)
        is_due = line.began - max(reminded, wanted[span.stop - 1]) > _REMINDER_SECONDS * _SECOND
        if is_due and survey.strengths[span].max(initial=0) < PEAK:
            _want(wants.wide, span, _REMINDER)
            reminded = line.began


def _want(wants: Floats, span: slice, amount: Floats | float) -> None:
    wants[span] = np.maximum(wants[span], amount)


def _allow_cut(wants: Interest, moment: float, cost: float) -> None:
    if 0 <= (sample := round(moment)) < len(wants.cuts):
        wants.cuts[sample] = min(wants.cuts[sample], cost)
