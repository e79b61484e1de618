"""Stage directions inside a line. They are not spoken, and a few of them say how the line is, or whom it is for."""

import re

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import Marks

_ACTIONS = {
    "joy": "laughs laughing smiles smiling grins grinning giggles giggling chuckles",
    "sadness": "cries crying sobs sobbing weeps weeping tearful",
    "anger": "shouts shouting yells yelling snaps furiously",
    "fear": "trembles trembling nervous nervously",
    "gloating": "sneers sneering smirks smirking",
    "surprise": "gasps gasping",
    "embarrassment": "blushes blushing",
}
_MEANING = {word: label for label, words in _ACTIONS.items() for word in words.split()}
_SILENT = {
    "pause",
    "beat",
    "sighs",
    "sighing",
    "whispers",
    "whispering",
    "quietly",
    "softly",
    "aside",
    "nods",
    "shrugs",
}
_BRACKETS = re.compile(
    r"(?:\[([^\[\]]{0,5000})\]|\(([^()]{1,60})\)|(?<![*\w])\*([^\W\d_](?:[^*]{0,2000}[^*\s])?)\*(?![*\w]))"
    r"([.,;:!?](?= |$))?"
)
_ENDS_A_CLAUSE = tuple('.,;:!?\u2026\u2014-"\u201d*)]')
_SOUND = re.compile(
    r"music|applause|laughter|silence|noise|inaudible|crosstalk|door|phone|bell|footsteps|\w{4,}ing"
    r"|(groan|cough|scream|scoff|grunt|sniff|sniffle|clear|slam|ring|play|mutter|exhale|inhale|knock|cheer)s"
)
_ADDRESS = re.compile(r"\bto (.{1,40}?)(?:[,;(]|$)", re.IGNORECASE)
_MOST_WORDS = 4


def is_sound(text: str) -> bool:
    """Tells [LAUGHS] and [Door slams] from [Lisa]."""
    words = text.casefold().split()
    return any(word in _MEANING or word in _SILENT or _SOUND.fullmatch(word) for word in words)


def separate(text: str, vocabulary: Vocabulary, marks: Marks) -> tuple[str, list[tuple[int, str]]]:
    """The words to speak, and each direction with the number of characters that are spoken before it."""
    text = " ".join(text.replace("\u200e", "").split())
    spoken, directions, place = "", list[tuple[int, str]](), 0
    for found in _BRACKETS.finditer(text) if marks != "nothing" else ():
        if not (found[3] or marks != "stars") or not _is_direction(found, vocabulary):
            continue
        spoken = f"{spoken} {text[place : found.start()].strip()}".strip()
        directions.append((len(spoken), found[1] or found[2] or found[3] or ""))
        if found[4] and spoken and not spoken.endswith(_ENDS_A_CLAUSE):  # The mark after it ends the words before it.
            spoken += found[4]
        place = found.end()
    return f"{spoken} {text[place:].strip()}".strip(), directions


def _is_direction(found: re.Match[str], vocabulary: Vocabulary) -> bool:
    """Round brackets hold one only at the start, or if it is plain. Stars within a sentence are emphasis."""
    inside, text = found[2] or found[3], found.string
    if inside is None or inside.casefold() in _SILENT or inside.casefold() in _MEANING:
        return True
    if found[2]:
        leads = found.start() == 0 and found.end(2) + 1 < len(text) and inside[0].isalpha()
        return leads or _label(inside, vocabulary) is not None
    begins = found.start() == 0 or text[max(0, found.start() - 2) : found.start()].strip().endswith(_ENDS_A_CLAUSE)
    ends = found.end() == len(text) and not found[4]
    acts = re.match(r"[a-z]{3,}(?<![siu])s\b|[a-z]{3,}ing$", inside) is not None
    if " " not in inside:
        return acts and (begins or ends)
    return acts or (begins and not found[4]) or inside.endswith(".")


def emotion_in(directions: list[str], vocabulary: Vocabulary) -> str | None:
    for direction in directions:
        words = re.findall(r"[\w']+", direction.casefold())
        if len(words) <= _MOST_WORDS and not {"not", "no", "never", "isn't", "like"} & set(words):
            for word in words:
                if label := _MEANING.get(word) or _label(word, vocabulary):
                    return label
    return None


def addressee_in(directions: list[str], cast: Roster) -> str | None:
    names = [name for direction in directions for name in _ADDRESS.findall(direction)]
    return next((cast.find(name) for name in names if name in cast), None)


def _label(word: str, vocabulary: Vocabulary) -> str | None:
    return next(filter(None, map(vocabulary.meaning, (word, re.sub("ily$", "y", word), word.removesuffix("ly")))), None)
