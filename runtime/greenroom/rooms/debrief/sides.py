"""One character's side of a scene: the lines that were aimed at them, and what they showed after each."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.language import reader
from greenroom.language.readings import Reading
from greenroom.language.words.cast import Cast
from greenroom.rooms.debrief.played import PlayedScene
from greenroom.rooms.debrief.reviews import Review, commonest

_LIKELY = 0.6  # A guess at a person is shown from this confidence.
_REACTION_TICKS = 5 * TICKS_PER_SECOND
_LEAST_REACTION_TICKS = 2 * TICKS_PER_SECOND
_JUST_BEFORE_TICKS = 2
_MAIN_FEELINGS = 3


@dataclass(frozen=True, slots=True)
class Aim:
    """Whom a line was said to, and whom it was about."""

    to: str | None
    is_named: bool  # Otherwise `to` is a guess, as `about` always is.
    about: str | None


def aims_of(played: PlayedScene) -> list[Aim]:
    """One for each line. After a restart it has to read them again, so run it in another process."""
    cards = played.scenario.cards
    cast = Cast.of(played.roles, {name: (*card.called, *card.role.called) for name, card in cards.items()})
    history: list[Reading] = []
    aims = []
    for line in played.lines:
        reading = line.reading or reader.read_line(line.text, line.role or "", cast, history)
        history = reader.remembered(history, reader.with_feeling(reading, line.emotion))
        to = line.addressee or (reading.to if reading.to_confidence >= _LIKELY else None)
        # A pupil's line is stored with the reader's guess as its addressee, but the AI actor knows whom it answers.
        is_named = (reading.is_named and reading.to == to) or (line.player == "ai" and bool(line.addressee))
        is_about = reading.purpose != "none" and min(reading.purpose_confidence, reading.about_confidence) >= _LIKELY
        aims.append(Aim(to, is_named, reading.about if is_about else None))
    return aims


def side_of(role: str, played: PlayedScene, aims: list[Aim], review: Review) -> dict[str, Any]:
    vocabulary, shown = Vocabulary(played.scene.emotions), review.shown_by_tick(role)
    return {
        "role": role,
        "feelings": [
            {"emotion": emotion, "family": vocabulary.family(emotion), "seconds": seconds}
            for emotion, seconds in commonest(shown)[:_MAIN_FEELINGS]
        ],
        "aimed": list(_aimed_at(role, played, aims, review, vocabulary)),
        "deeds": [{**deed._asdict(), "time": time} for deed, time in review.deeds.items() if deed.target == role],
    }


def _aimed_at(
    role: str, played: PlayedScene, aims: list[Aim], review: Review, vocabulary: Vocabulary
) -> Iterator[dict[str, Any]]:
    """A line has no `felt` if what the role showed just then was a response to someone else."""
    shown, causes, starts = review.shown_by_tick(role), review.causes[role], [line.tick for line in played.lines]
    for line, aim in zip(played.lines, aims, strict=True):
        if line.role == role or role not in (aim.to, aim.about):
            continue
        # What they show once another line has begun may be due to that one.
        following = bisect_right(starts, line.tick + _LEAST_REACTION_TICKS)
        end = min([line.tick + _REACTION_TICKS, len(shown), *starts[following : following + 1]])
        seen = Counter(shown[tick] for tick in range(line.tick, end) if causes[tick] in (None, line.role))
        emotion = next((each for each, ticks in seen.most_common() if ticks >= _LEAST_REACTION_TICKS), None)
        felt = emotion and {
            "emotion": emotion,
            "family": vocabulary.family(emotion),
            "still": emotion == shown[max(line.tick - _JUST_BEFORE_TICKS, 0)],
        }
        how = "about" if aim.to != role else "to" if aim.is_named else "probably_to"
        yield {"line": line.id, "aim": how, "felt": felt}


def watched_by(role: str, played: PlayedScene, aims: list[Aim]) -> list[tuple[float, str]]:
    """From each time on, whom that role faces: whoever spoke last, or whom they are speaking to."""
    others = ((line, aim.to if line.role == role else line.role) for line, aim in zip(played.lines, aims, strict=True))
    return [(line.tick / TICKS_PER_SECOND, other) for line, other in others if other and other != role]
