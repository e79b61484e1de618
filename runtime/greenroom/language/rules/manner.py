"""Reading a line's speech act (such as a threat or a question), its politeness and its emphasis."""

from greenroom.language.readings import Act, Politeness
from greenroom.language.rules.rule_book import Cue
from greenroom.language.words.normalising import Line
from greenroom.language.words.sentences import Sentence

_ACTS: tuple[Act, ...] = ("threat", "insult", "encouragement", "affection", "command")  # The first found wins.
_STRESSES = {
    "capitals": 0.15,
    "exclamation": 0.08,
    "repeated punctuation": 0.08,
    "stretched letters": 0.1,
    "repetition": 0.1,
}
_DEGREES = {"<very>": ("intensifier", 0.1), "<big>": ("size", 0.1), "<slightly>": ("hedge", -0.2)}
_CONTEMPT = ("size, as contempt", 0.05)
_REQUESTS = frozenset({"would", "could", "can", "will"})


def act_of(line: Line, cues: list[Cue]) -> Act:
    found = {cue.rule.act for cue in cues}
    if act := next((each for each in _ACTS if each in found), None):
        return act
    if any(sentence.is_command or _is_request(sentence) for sentence in line.sentences):
        return "command"
    return "question" if any(sentence.is_question for sentence in line.sentences) else "statement"


def politeness_of(line: Line, cues: list[Cue]) -> Politeness:
    found = {cue.rule.politeness for cue in cues}
    if "rude" in found or _has(line, "<swearing>") or is_curt(line):
        return "rude"
    return "polite" if "polite" in found or _is_softened(line) or _has(line, "<courtesy>") else "neutral"


def is_curt(line: Line) -> bool:
    """A demand with no softener, which the paper takes as a sign of rudeness. "Turn left" is not one."""
    orders = [sentence for sentence in line.sentences if sentence.is_command]
    return not _is_softened(line) and any(_is_demand(sentence) for sentence in orders)


def is_courteous_request(line: Line) -> bool:
    return all(map(_is_request, line.sentences)) and not line.stresses and not line.faces


def emphasis(line: Line, cue: Cue | None) -> dict[str, float]:
    """What raises or lowers the intensity, and by how much."""
    found = {stress: worth for stress, worth in _STRESSES.items() if stress in line.stresses}
    if cue:
        sentence = line.sentences[cue.sentence]
        symbols = {symbol for at in cue.span for symbol, _ in sentence.symbols[at]}
        found.update(degree for symbol, degree in _DEGREES.items() if symbol in symbols)
        if "<little>" in symbols and cue.rule.act == "insult":
            found.pop("hedge", None)  # "A little bully" is not "a little".
            found.update([_CONTEMPT])
        elif "<little>" in symbols and cue.rule.act == "affection":
            found.pop("hedge", None)
    return found


def _has(line: Line, symbol: str) -> bool:
    return any(sentence.has(at, symbol) for sentence in line.sentences for at in range(len(sentence.keys)))


def _is_softened(line: Line) -> bool:
    return _has(line, "<softener>") or any(map(_is_request, line.sentences))


def _is_request(sentence: Sentence) -> bool:
    return any(
        sentence.keys[at] in _REQUESTS
        and sentence.has(at + 1, "you")
        and sentence.has(at + 2, "please", "kindly", "mind", "<bare_verb>")
        and not sentence.has(at + 2, "like", "believe", "imagine", "be", "see", "hear", "have", "marry", "tell")
        for at in sentence.openings
        if at < len(sentence.keys)
    )


def _is_demand(sentence: Sentence) -> bool:
    keys = sentence.keys
    for_me = any(
        sentence.has(at, "give", "bring", "get", "fetch", "hand") and sentence.has(at + 1, "me")
        for at in sentence.openings
    )
    return for_me or keys[0] == "you" or (keys[-1] == "now" and "!" in sentence.ending)
