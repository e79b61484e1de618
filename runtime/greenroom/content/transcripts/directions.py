"""Stage directions inside a line. They are not spoken, and a few of them say how the line is, or whom it is for."""

import re

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Roster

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
_BRACKETS = re.compile(r"\[([^\[\]]{0,200})\]|\(([^()]{1,60})\)|\*(\w{3,20})\*")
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


def separate(text: str, vocabulary: Vocabulary) -> tuple[str, list[str]]:
    """The words to speak, and the directions. Round brackets hold a direction only at the start, or if it is plain."""
    directions: list[str] = []

    def take(found: re.Match[str]) -> str:
        inside = found[1] or found[2] or found[3] or ""
        leads = found[2] is not None and found.start() == 0 and found.end() < len(text) and inside[0].isalpha()
        plain = inside.casefold() in _SILENT or inside.casefold() in _MEANING
        if found[1] is None and not (leads or plain or (found[2] and _label(inside, vocabulary))):
            return found[0]
        directions.append(inside)
        return " "

    return " ".join(_BRACKETS.sub(take, text).split()), directions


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
