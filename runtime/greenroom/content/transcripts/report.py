"""Telling the user how a transcript was read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from greenroom.base.command_lines import command_line
from greenroom.base.errors import quote
from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import Direction, Remark, Transcript
from greenroom.content.transcripts.pace import faults_of_pace, kind_of_times

_EXAMPLES, _DOUBTS, _MOST_LISTED = 3, 5, 200
_TIMES = {
    "elapsed": "Each line comes at the time written.",
    "gaps": "Its times are times of day, which give the gaps between lines.",
    "unused": "Its times were taken for times of day, to the minute, so the lines follow at speaking pace.",
    "none": "It has no times, so the lines follow at speaking pace.",
}


def describe(transcript: Transcript) -> list[str]:
    """Its layout, who speaks how often, and all that is not spoken."""
    names = Roster(cue.speaker for cue in reversed(transcript.cues))
    turns = Counter(names.find(cue.speaker) for cue in transcript.cues if cue.text)
    sentences = [
        f"Layout: {transcript.layout}. {_TIMES[kind_of_times(transcript.cues)]}",
        "Speakers, with their turns: " + "; ".join(f"{name} {count:,}" for name, count in turns.most_common()) + ".",
    ]
    unspoken: defaultdict[str, list[Direction | Remark]] = defaultdict(list)
    for direction in transcript.directions:
        unspoken["Not spoken, as " + ("scene headings" if direction.is_heading else "directions")].append(direction)
    for remark in transcript.skipped:
        unspoken[f"Skipped, as {remark.reason}"].append(remark)
    sentences += [f"{kind} ({len(entries):,}): {_examples(entries)}." for kind, entries in unspoken.items()]
    return sentences if unspoken else [*sentences, "Nothing was skipped."]


def list_not_acted(remarks: Sequence[Remark]) -> list[str]:
    listed = [f"Line {each.line}, not acted: {quote(each.text)} {each.reason}." for each in remarks[:_MOST_LISTED]]
    if rest := remarks[_MOST_LISTED:]:
        listed.append(f"{len(rest):,} more are not acted, as far as line {rest[-1].line}; a draft shows them all.")
    return listed


def count_not_acted(path: Path, remarks: Sequence[Remark]) -> list[str]:
    """A warning, to follow the file's name."""
    if len(remarks) > 1:
        check = command_line("check", path)
        return [f": {len(remarks):,} directions or parts of them are not acted; `{check}` lists them"]
    return [f", line {each.line}: {quote(each.text)} {each.reason}, and is not acted" for each in remarks]


def warnings(transcript: Transcript, keeps_times: bool) -> list[str]:
    """Each follows the file's name."""
    found = [f", line {each.line}: {quote(each.text)} {each.reason}" for each in transcript.doubts[:_DOUBTS]]
    if rest := transcript.doubts[_DOUBTS:]:
        found.append(f": {len(rest):,} more lines are in doubt: {_examples(rest)}")
    if keeps_times and (faults := faults_of_pace(transcript.cues)):
        found.append(f": its times leave {', and '.join(faults)}; render with --close-gaps to go at speaking pace")
    return found


def _examples(entries: Sequence[Direction | Remark]) -> str:
    entries = sorted(entries, key=lambda each: each.line)
    shown = "; ".join(f"line {each.line}, {quote(each.text)}" for each in entries[:_EXAMPLES])
    return shown + (f"; and others as far as line {entries[-1].line}" if len(entries) > _EXAMPLES else "")
