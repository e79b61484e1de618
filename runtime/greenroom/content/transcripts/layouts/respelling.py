"""Texts that mark their speakers in a way of their own, rewritten as `Name: words`. Each line keeps its number."""

import re
from collections import Counter
from itertools import pairwise

from greenroom.base import limits

_NUMBERED = re.compile(r" *(\d{1,4})(?:\s(.*))?")
_QUESTION_OR_ANSWER = re.compile(r"\s*([QA])(?:\.\s+|\s{2,})(\S.*)")
_CAPITALS = r"[A-Z][A-Z'.-]{1,20}(?: [A-Z][A-Z'.-]{0,20}){0,3}(?<!\.)"
_NAME_AND_GAP = re.compile(rf"({_CAPITALS})(?:, (\[[^\]]{{1,80}}\]))?(?: {{2,}}(\S.*)| *)")
_NO_NAMES = ("ACT", "SCENE", "INT", "EXT", "PROLOGUE", "EPILOGUE")
_LEAST_NUMBERED, _LEAST_SPEECHES = 5, 3


def respelled(lines: list[str]) -> list[str]:
    for respell in (_without_line_numbers, _with_questions_and_answers, _with_colons_for_gaps):
        lines = respell(lines)
    return lines


def _without_line_numbers(lines: list[str]) -> list[str]:
    """Courts and researchers number every line, from 1 again on each page."""
    filled = [line for line in lines[: limits.LAYOUT_LINES] if line.strip()]
    numbers = [int(found[1]) for line in filled if (found := _NUMBERED.fullmatch(line))]
    in_step = sum(after == before + 1 for before, after in pairwise(numbers))
    if len(numbers) < _LEAST_NUMBERED or 4 * (in_step + 1) < 3 * len(filled):
        return lines
    return [(found[2] or "").strip() if (found := _NUMBERED.fullmatch(line)) else line for line in lines]


def _with_questions_and_answers(lines: list[str]) -> list[str]:
    """One such line may be an initial, or an item of a list."""
    turns = Counter(found[1] for line in lines[: limits.LAYOUT_LINES] if (found := _QUESTION_OR_ANSWER.fullmatch(line)))
    if min(turns["Q"], turns["A"]) < 2:
        return lines
    return [f"{found[1]}: {found[2]}" if (found := _QUESTION_OR_ANSWER.fullmatch(line)) else line for line in lines]


def _with_colons_for_gaps(lines: list[str]) -> list[str]:
    """The Folger Shakespeare has two spaces after a name, or else the speech beneath it."""
    sample = lines[: limits.LAYOUT_LINES]
    names = [found for line in sample if (found := _speech(line))]
    with_gaps = [found[1] for found in names if found[3]]
    if len(with_gaps) < _LEAST_SPEECHES or len(set(with_gaps)) == len(with_gaps) or 4 * len(with_gaps) < len(names):
        return lines
    if sum(bool(re.match(r"[^:]{1,40}: ", line)) for line in sample) > len(names):
        return lines
    # All else is indented, so that a colon in the verse begins no speech.
    return [
        f"{found[1]} {found[2] or ''}: {found[3] or ''}" if (found := _speech(line)) else f"    {line}"
        for line in lines
    ]


def _speech(line: str) -> re.Match[str] | None:
    found = _NAME_AND_GAP.fullmatch(line)
    return found if found and found[1].split()[0].rstrip(".") not in _NO_NAMES else None
