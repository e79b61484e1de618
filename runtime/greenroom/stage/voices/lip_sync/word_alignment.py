"""Finding where a line's words fall in its sound, by a Viterbi search through the shapes that their spelling gives."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from greenroom.motion.clips.speech_tracks import REST, VOWELS, Visemes, spelled_seconds, spelled_sounds
from greenroom.stage.voices.lip_sync.hearing import STEP_SECONDS, Singles
from greenroom.stage.voices.lip_sync.shape_model import SHAPES

Numbers = NDArray[np.intp]
UNSPELLED = len(SHAPES)  # stands for any sound of a number, or of a word in another script
_PAUSE = SHAPES.index(REST)
# Each sound is two states, and a pause may follow each word. Costs are natural logarithms of odds.
_SKIP_COST, _PAUSE_COST = 1.5, 4.0  # of half a sound, and of a pause where there is no punctuation
_VOWEL_STEPS, _CONSONANT_STEPS, _UNSPELLED_STEPS = 3, 2, 6  # A state that lasts longer costs more with every step.
_LINGERING_COST, _MOST_LINGERING = 0.4, 5  # steps; past these, a pause would be a cheaper way to hold a voice
_MOVING_COST = 0.8  # of each new state; without it, a search that cannot hear ahead runs ahead
_OTHER_VOWEL, _OTHER_STOP, _OTHER_SOUND = 0.3, 0.07, 0.02  # the odds of hearing these in place of what is spelled
_ENDING_REWARD, _LAST_ENDING_REWARD = 15.0, 200.0  # for using up the text, in a piece with its own and in the last
_UNREACHED = -1e9
_FASTEST, _SPARE_SECONDS = 2.5, 2.0  # Words beyond these, against the spelling's pace, are out of a piece's reach.
_WORDS_KEPT = 3  # behind the one being said, in case the search changes its mind
_MOST_CHOICES = 60_000_000  # steps x states
_MOST_WORDLESS_STEPS = 15  # After so much voice with no text for it, the text is not keeping ahead of the sound.


class Aligned(NamedTuple):
    """What the text says about one piece of sound."""

    shapes: Numbers  # (steps,), each a place in SHAPES, or UNSPELLED
    first_steps: Numbers  # (words,), of those that begin in it


@dataclass(slots=True)
class WordAlignment:
    """The search so far, which goes on from piece to piece. A snapshot holds it as JSON."""

    placed: int = 0  # words that have been given a time
    first: int = 0  # the word with which the states begin
    scores: list[float] = field(default_factory=lambda: [0.0])  # of the best path to each state
    stays: list[int] = field(default_factory=lambda: [0])  # the steps for which that path has been in it
    wordless_steps: int = 0

    @property
    def is_lost(self) -> bool:
        return self.wordless_steps > _MOST_WORDLESS_STEPS

    def follow(self, chances: Singles, words: list[str], may_end: bool, is_last: bool) -> Aligned | None:
        """`words` are all of the line's so far. It is None if the piece is too long to search."""
        reach = _FASTEST * len(chances) * STEP_SECONDS + _SPARE_SECONDS
        ahead = accumulate(map(spelled_seconds, words[self.placed :]), initial=0.0)
        last = self.placed + sum(1 for _ in takewhile(lambda start: start < reach, ahead))
        states = _states(tuple(words[self.first : last]))
        if len(states.shapes) * len(chances) > _MOST_CHOICES:
            return None
        scores, stays, moves = self._search(np.log(chances @ _spelling_odds()), states)
        ending = scores.copy()
        ending[-2:] += (last >= len(words)) * (_LAST_ENDING_REWARD if is_last else _ENDING_REWARD * may_end)
        path = _traced(moves, int(ending.argmax()))

        first_steps = np.searchsorted(path, states.word_starts[self.placed - self.first :])
        first_steps = first_steps[first_steps < len(path)]
        self.placed += len(first_steps)
        is_wordless = (path == len(states.shapes) - 1) & (chances[:, _PAUSE] < 1 / 2)
        self.wordless_steps = int(is_wordless.sum()) + (0 if len(first_steps) else self.wordless_steps)
        self._keep(ending if may_end else scores, stays, states)
        return Aligned(states.shapes[path], first_steps)

    def _search(self, fits: Singles, states: "_States") -> tuple[NDArray[np.float64], Numbers, NDArray[np.int8]]:
        count = len(states.shapes)
        scores, stays = np.full(count, _UNREACHED), np.zeros(count, np.intp)
        scores[: len(self.scores)], stays[: len(self.stays)] = self.scores[:count], self.stays[:count]
        ways, moves = np.full((3, count), -np.inf), np.empty((len(fits), count), np.int8)
        for step, fit in enumerate(fits):
            ways[0] = scores - _LINGERING_COST * np.minimum(np.maximum(stays - states.usual_steps, 0), _MOST_LINGERING)
            ways[1, 1:] = scores[:-1] - states.entry_costs[1:]
            ways[2, 2:] = scores[:-2] - states.entry_costs[2:] - states.skip_costs[1:-1]
            moves[step] = move = ways.argmax(axis=0)
            scores, stays = ways.max(axis=0) + fit[states.shapes], stays * (move == 0) + 1
        return scores, stays, moves

    def _keep(self, scores: NDArray[np.float64], stays: Numbers, states: "_States") -> None:
        dropped = max(self.placed - _WORDS_KEPT - self.first, 0)
        start = states.word_starts[dropped] - 1 if dropped else 0
        self.first += dropped
        self.scores = np.maximum(scores[start:] - scores[start:].max(), _UNREACHED).tolist()
        self.stays = stays[start:].tolist()


def word_times_in(visemes: Visemes, words: list[str]) -> list[float]:
    """When each word begins, where the shapes are known and end at rest."""
    starts, shapes = zip((-STEP_SECONDS, REST), *visemes, strict=True)
    middles = np.arange(STEP_SECONDS / 2, starts[-1] + STEP_SECONDS, STEP_SECONDS)
    known = np.array([SHAPES.index(shape) for shape in shapes])[np.searchsorted(starts, middles) - 1]
    aligned = WordAlignment().follow(np.eye(len(SHAPES), dtype=np.float32)[known], words, may_end=True, is_last=True)
    times = (aligned.first_steps * STEP_SECONDS).tolist() if aligned else []
    return [*times, *[starts[-1]] * (len(words) - len(times))]


class _States(NamedTuple):
    shapes: Numbers
    usual_steps: Singles
    entry_costs: Singles
    skip_costs: Singles
    word_starts: Numbers  # (words,), the first state of each


@lru_cache(maxsize=32)
def _states(words: tuple[str, ...]) -> _States:
    rows, starts = [(_PAUSE, np.inf, 0.0, 0.0)], []
    for word in words:
        starts.append(len(rows))
        is_unspelled = any(letter.isalnum() and not _is_latin(letter) for letter in word)
        sounds = spelled_sounds(word)
        for sound in (sound for sound in sounds if sound != REST):
            steps = _UNSPELLED_STEPS if is_unspelled else _VOWEL_STEPS if sound in VOWELS else _CONSONANT_STEPS
            rows += [
                (UNSPELLED if is_unspelled else SHAPES.index(sound), steps, _MOVING_COST, _SKIP_COST + _MOVING_COST)
            ] * 2
        rows.append((_PAUSE, np.inf, 0.0 if REST in sounds or len(rows) == starts[-1] else _PAUSE_COST, 0.0))
    shapes, usual_steps, entry_costs, skip_costs = np.array(rows, np.float32).T
    return _States(shapes.astype(np.intp), usual_steps, entry_costs, skip_costs, np.array(starts, np.intp))


def _is_latin(letter: str) -> bool:
    return letter.isalpha() and letter < "\u0250"


def _traced(moves: NDArray[np.int8], state: int) -> Numbers:
    path = np.empty(len(moves), np.intp)
    for step in reversed(range(len(moves))):
        path[step] = state
        state -= int(moves[step, state])
    return path


@cache
def _spelling_odds() -> Singles:
    """(heard, spelled): how well each shape that is heard bears out each that is spelled. Spelling is a poor guide."""
    odds = np.full((len(SHAPES), len(SHAPES) + 1), _OTHER_SOUND, np.float32)
    vowels, stops = ([SHAPES.index(shape) for shape in shapes] for shapes in (VOWELS, ("mbp", "fv", "th", "nn")))
    odds[np.ix_(vowels, vowels)], odds[np.ix_(stops, stops)], odds[:, UNSPELLED] = (
        _OTHER_VOWEL,
        _OTHER_STOP,
        _OTHER_VOWEL,
    )
    odds[:, _PAUSE], odds[_PAUSE], odds[_PAUSE, stops] = 0.003, 0.01, 0.1
    np.fill_diagonal(odds, 1.0)
    return odds
