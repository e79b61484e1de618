"""What a clause asks for, before its pronouns are resolved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from greenroom.content.animation.tags import Acting, acting_of, is_action, is_tag
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary
from greenroom.content.transcripts.directions.clauses import CALLS, IMPLIED, UNKNOWN, Clause
from greenroom.content.transcripts.directions.words import PEOPLE, direction_words, form_of

NOTHING = "nothing"  # It is understood, and there is nothing to act.
ENTRANCES = ("enter", "open_door")
_STATES = {
    "seated": "sitting",
    "sitting": "sitting",
    "standing": "standing",
    "kneeling": "kneeling",
    "holding": "holding",
}
_DEGREES = frozenset(["a", "little", "bit", "in", "with", "great", "sudden", "some", "is", "looks", "seems"])
_COMPANIONS = re.compile(rf"(?:with|(?:followed|accompanied|attended) by) ({PEOPLE})(?![\d+'])")
_CARRIED = re.compile(r"(?:with|carrying|holding) ((?:a|an|the|his|her) \w+(?: \w+)?)")
_MOST_WORDS_OF_FEELING = 2


@dataclass(frozen=True, slots=True)
class Deed:
    """One thing that a clause's subject does. `does` is that of a rule in directions.toml, or one of a few more."""

    does: str
    whom: str = ""  # the words for another person
    thing: str = ""  # the words for a place or a prop
    runs: bool = False
    acting: Acting | None = None


def deeds_of(clause: Clause, before: Deed | None, vocabulary: Vocabulary) -> list[Deed]:
    """None of them, if it is not understood. `before` is the first deed of the latest clause that had any."""
    patterns, text = direction_words().patterns, " ".join(clause.words)
    if patterns["silence"].fullmatch(text) and clause.is_real:
        return [Deed("pause")]
    if patterns["delivery"].fullmatch(text):
        return [Deed(NOTHING)]
    if not clause.is_real or clause.subject.words == UNKNOWN:
        return []
    deeds = list(_actions(clause, before, vocabulary))
    if (deeds or not clause.words) and not any(deed.acting and deed.acting.emotion for deed in deeds):
        deeds += _feeling(clause.adverbs, vocabulary)
        deeds.sort(key=lambda deed: deed.does in ("leave", "slip_away", "follow"))
    lists = direction_words().lists
    is_plain = not clause.words and all(word in lists["adverbs"] | lists["voicing"] for word in clause.adverbs)
    return deeds or [Deed(NOTHING)] * is_plain


def _actions(clause: Clause, before: Deed | None, vocabulary: Vocabulary) -> Iterator[Deed]:
    known, words = direction_words(), clause.words
    while words[1:] and words[0] in ("is", "are", "discovered") and words[1] in (*_STATES, "discovered"):
        words = words[1:]
    if not words:
        return
    if words[0] in ("is", "are") and words[1:] and form_of(words[1]) == "participle":
        deed = _by_rule(words[1], " ".join(words[2:]))
        yield from [deed] if deed and deed.does == "enter" else ()  # Someone who "is going out" may yet be stopped.
        return
    verb, rest = _STATES.get(words[0], "exit" if words[0] == "exeunt" else words[0]), " ".join(words[1:])
    text = " ".join(words)
    if verb == "to" and clause.subject.words == IMPLIED and (found := known.patterns["whom"].match(rest)):
        yield Deed("address", found["whom"])
    elif before and before.does in ("enter", "leave") and (found := _COMPANIONS.match(text)):
        yield Deed("bring_in" if before.does == "enter" else "take_out", found[1])
    elif before and before.does == "enter" and (found := _CARRIED.match(text)) and prop_in(found[1]):
        yield Deed("take", thing=found[1])
    elif form_of(verb) == "plain" and not (clause.takes_plain_verb or verb in CALLS):
        yield from _feeling_alone(words, vocabulary)
    elif deed := _by_rule(verb, rest):
        yield deed
        if deed.does in ("enter", "leave") and (found := _COMPANIONS.search(rest)):
            yield Deed("bring_in" if deed.does == "enter" else "take_out", found[1])
        elif deed.does == "enter" and (found := _CARRIED.search(rest)) and prop_in(found[1]):
            yield Deed("take", thing=found[1])
    elif verb in CALLS and clause.names_subject:
        yield Deed("leave" if verb == "exit" else "enter")
    else:
        yield from _by_tag(words, clause.adverbs, vocabulary) or _feeling_alone(words, vocabulary)


def _by_rule(verb: str, rest: str) -> Deed | None:
    known = direction_words()
    for rule in known.rules.get(verb, ()):
        for pattern in rule.patterns:
            if found := pattern.match(rest):
                named = {key: words for key, words in found.groupdict().items() if words}
                deed = Deed(rule.does, named.get("whom", ""), named.get("thing", ""))
                if rule.does not in ("take", "put_down", "give") or deed.thing == "it" or prop_in(deed.thing):
                    return replace(deed, runs=rule.verb in known.lists["running"])
    return None


def _by_tag(words: list[str], adverbs: list[str], vocabulary: Vocabulary) -> list[Deed]:
    """The tag must be the whole of what is done: "claps" is one, and "claps him on the back" is not."""
    known = direction_words()
    bare = [word for word in words if word not in ("his", "her", "their", "my")]
    length = 2 if len(bare) > 1 and is_tag(" ".join(bare[:2])) else 1
    rest = bare[length:]
    if not is_action(words[0]) or not is_tag(" ".join(bare[:length])):
        return []
    if rest and rest[0] not in ("at", "to", "in", "with", "for", "goodbye", "hello", "yes", "back", "a"):
        return []
    acting = acting_of(" ".join([*bare[:length], *adverbs]), vocabulary, ())
    found = known.patterns["whom"].match(" ".join(words[-2:]).removeprefix("at ").removeprefix("to "))
    whom = found["whom"] if found and words[-2:-1] in (["at"], ["to"]) else ""
    return [Deed("act", whom, acting=acting) if acting and (acting.clip or acting.emotion) else Deed(NOTHING)]


def _feeling_alone(words: list[str], vocabulary: Vocabulary) -> list[Deed]:
    """Such as "puzzled", "a little sad" or "in despair"."""
    named = [word for word in words if word not in _DEGREES]
    if not 0 < len(named) <= _MOST_WORDS_OF_FEELING or any(word.endswith("like") for word in words):
        return []
    is_whole = all(_feeling([word], vocabulary) for word in named)
    return _feeling([word for word in words if word not in ("is", "looks", "seems")], vocabulary) if is_whole else []


def _feeling(words: list[str], vocabulary: Vocabulary) -> list[Deed]:
    acting = acting_of(" ".join(words), vocabulary, ()) if words else None
    if acting is None or acting.emotion is None:
        return []
    return [
        Deed(NOTHING) if acting.emotion == NEUTRAL else Deed("act", acting=acting.model_copy(update={"clip": None}))
    ]


def prop_in(thing: str) -> str | None:
    """By its last word, as a coffee table is no cup."""
    return direction_words().props.get(thing.rpartition(" ")[2])
