"""Choosing one layout for a whole text, by how many turns each reader finds in it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from greenroom.base import limits
from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import BACK_MATTER, FRONT_MATTER, LineError, Remark, Transcript
from greenroom.content.transcripts.layouts import (
    chat_logs,
    headed,
    plain,
    plays,
    program_logs,
    screenplays,
    subtitles,
    tabbed_logs,
    tables,
    talkbank,
)
from greenroom.content.transcripts.layouts.notices import without_reactions
from greenroom.content.transcripts.layouts.respelling import respelled

_BOOK_START = re.compile(r"\*\*\* ?START OF TH\w+ PROJECT GUTENBERG")
_BOOK_END = re.compile(r"\*\*\* ?END OF TH\w+ PROJECT GUTENBERG|End of (?:the )?Project Gutenberg")
_WIDEST_WRAPPED = 100  # characters
_TABLE_OPENING = 10_000
# What a turn counts for, if its name recurs and if it does not. A name that comes once may be a title or a remark.
_NAME_AND_COLON, _SPEECH = (1.0, 0.75), (0.7, 0.35)
_HEADERS = {"block": (12.0, 12.0), "certain": (4.0, 4.0), "timed": (0.95, 0.6), "bare": (0.45, 0.0)}
_UNDATED_TO_DATED = 3  # A message may hold a list with colons.


def read_layout(marked_text: str, ending: str, cast: Roster | None) -> Transcript:
    """The text still holds its left-to-right marks. `cast` is None when the transcript decides who is there."""
    marked_text = _without_fence(marked_text)
    text = marked_text.replace(chat_logs.MARK, "")
    if not text.strip():
        return Transcript("an empty file")
    if ending in (".srt", ".vtt", ".sbv") or subtitles.has_timings(text):
        return subtitles.read_subtitles(text, cast)
    raw = text.split("\n")
    sample = raw[: limits.LAYOUT_LINES]
    if ending == ".cha" or talkbank.is_talkbank(sample):
        return talkbank.read_talkbank(raw, cast)
    if program_logs.is_game_log(sample):
        return program_logs.read_game_log(raw)
    if program_logs.is_viber_export(sample):
        return program_logs.read_viber_export(raw)
    if tabbed_logs.is_tabbed_log(sample) and not tables.has_headings(text[:_TABLE_OPENING]):
        return tabbed_logs.read_tabbed_log(raw)
    if ending in (".csv", ".tsv") or tables.is_table(text[:_TABLE_OPENING]):
        return tables.read_table(text)
    if ending == ".fountain":
        if not screenplays.speakers([line.strip() for line in sample]):
            raise _nobody_speaks(raw, "write each name in capitals, with the words on the next line")
        return screenplays.read_screenplay(raw)
    outside = _blank_around_book(raw)
    found = _best_reader(respelled(raw), marked_text, ending == ".docx" and not _is_wrapped(raw), cast)()
    found.skipped += outside
    if not found.cues and not any(each.reason != FRONT_MATTER for each in found.skipped):
        raise _nobody_speaks(raw)
    return found


def _without_fence(text: str) -> str:
    """What is copied from a chat with a language model, or from Markdown, may bring its code fence."""
    fence = re.match(r"(\s*)```\w*\n", text)
    if not fence or not text.rstrip().endswith("\n```") or text.count("```") != 2:
        return text
    return fence[1] + "\n" + text[fence.end() :].rstrip().removesuffix("```")


def _is_wrapped(lines: list[str]) -> bool:
    """Plain text pasted into Word has a paragraph for each line, and empty ones between the real paragraphs."""
    sample = lines[: limits.LAYOUT_LINES]
    runs_on = any(before[-1:].isalpha() and after[:1].islower() for before, after in pairwise(sample))
    return runs_on and "" in sample[:-1] and max(map(len, sample)) <= _WIDEST_WRAPPED


def _best_reader(
    raw: list[str], marked_text: str, has_paragraphs: bool, cast: Roster | None
) -> Callable[[], Transcript]:
    lines = [" ".join(line.split()) for line in raw]
    raw_sample, sample = raw[: limits.LAYOUT_LINES], lines[: limits.LAYOUT_LINES]
    kept = without_reactions(sample)
    # The colons of an emoji's code mark no speaker.
    turns = plain.find_turns([each if kept[n] == sample[n] else kept[n] for n, each in enumerate(raw_sample)], cast)
    named = sum(_NAME_AND_COLON[not is_sure] for is_sure in turns.values())

    def read_log() -> Transcript:
        return chat_logs.read_chat_log([" ".join(line.split()) for line in marked_text.split("\n")], cast)

    # Of equals, the earlier wins.
    votes: list[tuple[float, Callable[[], Transcript]]] = [
        (_score_of_log(sample, turns), read_log),
        (named, partial(plain.read_plain, raw, cast)),
        (_score(screenplays.speakers(sample), _SPEECH), partial(screenplays.read_screenplay, raw)),
        (_score(plays.speakers(raw_sample, has_paragraphs), _SPEECH), partial(plays.read_play, raw, has_paragraphs)),
    ]
    for form in headed.FORMS:
        score = _score(headed.speakers(kept, form), _HEADERS[form.evidence])
        votes.append((score, partial(headed.read_headed, lines, form)))
    score, reader = max(votes, key=lambda vote: vote[0])
    if not score and len(raw) > limits.LAYOUT_LINES:
        raise _nobody_speaks(raw)
    return reader if score else partial(plain.read_plain, raw, cast)


def _score(names: list[str], weights: tuple[float, float]) -> float:
    return sum(count * weights[count == 1] for count in Counter(names).values())


def _score_of_log(lines: list[str], turns: dict[int, bool]) -> float:
    """The plain reader finds dated lines too, so a log has only to outnumber the others, and then has their votes."""
    dated = chat_logs.find_messages(lines)
    undated = turns.keys() - dated
    if not dated:
        return 0
    if min(undated, default=len(lines)) < min(dated):
        is_log = len(dated) > len(undated)
    else:
        is_log = len(dated) * _UNDATED_TO_DATED >= sum(turns[number] for number in undated)
    return len(dated | turns.keys()) if is_log else 0


def _blank_around_book(lines: list[str]) -> list[Remark]:
    """Project Gutenberg's header and licence."""
    start = next((index + 1 for index, line in enumerate(lines) if _BOOK_START.match(line)), 0)
    end = next((index for index, line in enumerate(lines) if index >= start and _BOOK_END.match(line)), len(lines))
    skipped = []
    for kind, outside in ((FRONT_MATTER, range(start)), (BACK_MATTER, range(end, len(lines)))):
        for index in outside:
            if lines[index].strip():
                skipped.append(Remark(index + 1, lines[index].strip(), kind))
            lines[index] = ""
    return skipped


def _nobody_speaks(lines: list[str], fix: str = 'write each line as "Name: what they say"') -> LineError:
    first = next((number for number, line in enumerate(lines, 1) if line.strip()), 1)
    return LineError(first, f"nobody speaks here or below; {fix}")
