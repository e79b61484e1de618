"""Readings that are given and not read, so that a test can hand on a right one or a wrong one."""

from greenroom.language.readings import Affect, Reading

MANNERS = {
    "attack": ("disliking", "insult"),
    "banter": ("joy", "statement"),
    "protest": ("anger", "insult"),
    "defend": ("reproach", "command"),
    "comfort": ("pity", "encouragement"),
    "apologise": ("remorse", "statement"),
    "report": ("sadness", "statement"),
    "ask_help": ("neutral", "question"),
    "distress": ("sadness", "statement"),
    "none": ("neutral", "statement"),
}


def given(speaker, purpose, about=None, *, to=None, named=False, sure=0.9, of_whom=0.9, text="words"):
    emotion, act = MANNERS[purpose]
    affect = Affect(emotion, 0.6, 0.8, -0.5 if act == "insult" else 0.0, "neutral", act, ())
    return Reading(speaker, text, affect, to or about, of_whom, named, purpose, sure, about, of_whom)
