"""What the context network is told of the line itself."""

import numpy as np
from numpy.typing import ArrayLike

from greenroom.base.arrays import Floats
from greenroom.language.analysis import Analysis
from greenroom.language.emotions import KIND_OF, KINDS
from greenroom.language.heads import ACTS, EMOTIONS, HEADS
from greenroom.language.rules import manner
from greenroom.language.rules.rule_book import deciding_cue
from greenroom.language.words.cast import titles_in_use

IN_KIND = np.array([[KIND_OF[label] == kind for kind in KINDS] for label in EMOTIONS], np.float32)
YOU = {"you", "your", "yours", "yourself"}
HE_OR_SHE = {"he", "him", "his", "she", "her", "hers", "himself", "herself"}
_LEAST_CHANCE = 1e-4
_SOURCES_WHEN_ALONE = np.array([0.1, 1, 3, 0.3])  # These undo how much of each the encoder last learnt from.
_STRESSES = ("capitals", "exclamation", "repeated punctuation", "stretched letters", "repetition")
_WORD_SETS = (
    YOU,
    HE_OR_SHE,
    {"they", "them", "their"},
    {"i", "me", "my"},
    {"we", "us", "our"},
    {"everybody", "anybody", "guys", "all", "both", "lads", "people", "somebody"},
    {"haha", "lol", "lmao"},
    {"yes", "no", "ok", "sure", "fine", "thanks"},
    {"and", "but", "so", "also", "or", "because", "like"},
)


def line_features(analysis: Analysis, is_alone: bool) -> Floats:
    """The first are logarithms of chances, which the network only adjusts: feelings, acts, purposes and classes.

    A line with no speaker may be a comment or a subtitle, and is read partly as the labellers of those would.
    """
    chances, line = analysis.chances, analysis.line
    kinds = chances["feeling"] @ IN_KIND
    by_source = np.array([kinds, *(chances[source] for source in HEADS["source"][1:])])
    logs = np.log(np.concatenate([chances["feeling"], chances["act"], chances["purpose"]]) + _LEAST_CHANCE)
    sources = chances["source"] * _SOURCES_WHEN_ALONE
    other_habits = np.log((sources @ by_source / sources.sum() + _LEAST_CHANCE) / (kinds + _LEAST_CHANCE))
    words = [word for sentence in line.sentences for word in sentence.words]
    cue = deciding_cue(analysis.cues)
    ruled = KIND_OF[cue.emotion] if cue and cue.emotion else None
    plain = [
        is_alone,
        *(kind == ruled for kind in KINDS),
        len(cue.span) / len(words) if cue else 0,
        *(any(each.rule.act == act and not each.discount for each in analysis.cues) for act in ACTS),
        any(each.discount for each in analysis.cues),
        manner.is_curt(line),
        *(stress in line.stresses for stress in _STRESSES),
        *(not wanted.isdisjoint(words) for wanted in _WORD_SETS),
        *(not wanted.isdisjoint(words[:1]) for wanted in _WORD_SETS),
        not titles_in_use().isdisjoint(words),
        bool(line.faces),
        any("?" in sentence.ending for sentence in line.sentences),
        1 / (1 + len(words)) ** 0.5,
        1 - chances["ascribed"][EMOTIONS.index("neutral")],
    ]
    heads = (chances[head] for head in ("feeling", "act", "purpose", "strength", "hearer", "about", "ascribed_to"))
    parts: list[ArrayLike] = [
        logs,
        other_habits * is_alone,
        by_source.ravel(),
        chances["source"] * is_alone,
        *heads,
        plain,
    ]
    return np.concatenate(parts, dtype=np.float32)
