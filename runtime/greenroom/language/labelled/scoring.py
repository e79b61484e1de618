"""Counting how often readings agree with a conversation's labels."""

from collections import Counter

from greenroom.language.emotions import KIND_OF
from greenroom.language.labelled.conversations import Conversation, LabelledLine
from greenroom.language.readings import Reading


class Tally:
    """For each measure, how many lines it applied to, and how many of those were read rightly."""

    def __init__(self) -> None:
        self.asked, self.right = Counter[str](), Counter[str]()

    def add(self, conversation: Conversation, line: LabelledLine, reading: Reading) -> None:
        """With a cast of two, whom a line is for is no question, so it is not counted."""
        is_open = len(conversation.cast.names) > 2
        is_attack, seems_attack = line.purpose == "attack", reading.purpose == "attack"
        ascribed = _kinds(line.others) == _kinds(reading.others)
        for measure, applies, is_right in (
            ("addressee", is_open, reading.to == line.to),
            ("addressee, of lines for one person", is_open and line.to is not None, reading.to == line.to),
            ("addressee, where the reader gives one", is_open and reading.to is not None, reading.to == line.to),
            ("feeling's class", True, KIND_OF[reading.affect.emotion] == KIND_OF[line.emotion]),
            ("feeling", True, reading.affect.emotion == line.emotion),
            ("act", True, reading.affect.act == line.act),
            ("purpose", True, reading.purpose == line.purpose),
            ("attacks found", is_attack, seems_attack),
            ("findings that are attacks", seems_attack, is_attack),
            ("victim, of attacks found", is_attack and seems_attack, reading.about == line.about),
            ("others' feelings found", bool(line.others), ascribed),
            ("findings of others' feelings that are right", bool(reading.others), ascribed),
        ):
            self.asked[measure] += applies
            self.right[measure] += applies and is_right

    def share(self, measure: str) -> float:
        return self.right[measure] / max(self.asked[measure], 1)

    def __str__(self) -> str:
        return "\n".join(f"  {name:44}{self.share(name):6.1%} of {count:,}" for name, count in self.asked.items())


def _kinds(others: dict[str, str]) -> dict[str, str]:
    return {name: KIND_OF[emotion] for name, emotion in others.items()}
