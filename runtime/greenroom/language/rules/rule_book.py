"""Applies the rules in data/rules, and decides which of their matches count."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from greenroom.language.readings import Act, Politeness
from greenroom.language.rules.patterns import Match, Pattern
from greenroom.language.words.lexicon import DATA, NAME, read_data
from greenroom.language.words.normalising import Line
from greenroom.language.words.sentences import Sentence

_NEGATION_REACH, _DISBELIEF_REACH = 3, 6
_LONGEST_QUOTE = 8
_AFTER_BUT = 0.12  # What follows "but" outranks what came before it.
_BELIEFS = frozenset({"think", "believe", "say", "saying", "said", "mean", "reckon"})


@dataclass(frozen=True, slots=True)
class Rule:
    """What the reader concludes when one of a rule's patterns matches. data/rules/README.md explains the fields."""

    name: str
    confidence: float
    emotion: str | None = None
    intensity: float = 0.6
    act: Act | None = None
    politeness: Politeness | None = None
    denies: bool = False
    despite: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Cue:
    """One match of a rule in a line, with its rank among the others and any reason why it does not count."""

    rule: Rule
    emotion: str | None
    sentence: int
    span: range
    rank: float
    discount: str | None  # why it does not count, if it does not
    quote: str

    def __str__(self) -> str:
        aside = f" does not count: {self.discount}" if self.discount and not self.rule.denies else ""
        return f"{self.rule.name} ({self.quote}){aside}"


class RuleBook:
    """All the reader's rules, with their patterns indexed so that only the likely ones are tried on a sentence."""

    def __init__(self) -> None:
        self.patterns: list[tuple[Rule, Pattern]] = []
        self._by_symbol: dict[str, list[int]] = {}
        for path in sorted((DATA / "rules").glob("*.toml")):
            for fields in read_data(f"rules/{path.name}")["rule"]:
                texts = fields.pop("patterns").strip().splitlines()
                rule = Rule(**fields)
                self.patterns += [(rule, Pattern(text)) for text in texts]
        for number, (_, pattern) in enumerate(self.patterns):
            for symbol in pattern.needs[-1]:
                self._by_symbol.setdefault(symbol, []).append(number)

    def matches(self, sentence: Sentence) -> Iterator[tuple[Rule, Match]]:
        present = {symbol for symbols in sentence.symbols for symbol, _ in symbols}
        for number in sorted({each for symbol in present for each in self._by_symbol.get(symbol, ())}):
            rule, pattern = self.patterns[number]
            if not any(map(present.isdisjoint, pattern.needs)):
                yield from ((rule, match) for match in pattern.find(sentence))


@cache
def rule_book() -> RuleBook:
    return RuleBook()


def find_cues(line: Line) -> list[Cue]:
    """The strongest first. A cue is dropped if it shares a word with a stronger one that does not count."""
    found = [
        _cue(rule, match, sentence, number)
        for number, sentence in enumerate(line.sentences)
        for rule, match in rule_book().matches(sentence)
    ]
    cues: list[Cue] = []
    silenced: set[tuple[int, int]] = set()
    for cue in sorted(found, key=lambda cue: (-cue.rank, -len(cue.span))):
        places = {(cue.sentence, at) for at in cue.span}
        if silenced.isdisjoint(places):
            cues.append(cue)
            if cue.discount:
                silenced |= places
    return cues


def deciding_cue(cues: list[Cue]) -> Cue | None:
    """The strongest that counts and names a feeling."""
    return next((cue for cue in cues if cue.emotion and not cue.discount), None)


def doubt_about(sentence: Sentence, match: Match, despite: Sequence[str] = ()) -> str | None:
    """Why a match may not be meant as it stands."""
    return next((name for name, applies in _DOUBTS.items() if name not in despite and applies(sentence, match)), None)


def _cue(rule: Rule, match: Match, sentence: Sentence, number: int) -> Cue:
    discount = rule.name if rule.denies else doubt_about(sentence, match, rule.despite)
    after_but = "but" in sentence.keys[max(0, match.start - 4) : match.start] and not discount
    rank = rule.confidence + _AFTER_BUT * after_but
    words = sentence.words[match.start : match.end]
    quote = " ".join(words[:_LONGEST_QUOTE]).replace(" ,", ",").replace(NAME, "NAME") + " ..." * (
        len(words) > _LONGEST_QUOTE
    )
    return Cue(rule, rule.emotion or match.emotion, number, range(match.start, match.end), rank, discount, quote)


def _is_negated(sentence: Sentence, match: Match) -> bool:
    before = sentence.clause_before(match.start)
    if sentence.has(match.start, "i", "we", "you", "he", "she", "they", "it", "that", NAME):
        # A new subject ends a negation's reach, unless it follows "I do not think".
        near = [at for at in before[:2] if sentence.keys[at] in _BELIEFS]
        return any(sentence.has(at, "<negator>") for at in before[:4] if near and at < near[0])
    bare_no = (0,) if sentence.keys[0] == "no" and not sentence.has(match.start, "thanks", "thank") else ()
    negated = any(sentence.has(at, "<negator>") for at in before[:_NEGATION_REACH] if at not in bare_no)
    return negated or _is_disbelieved(sentence, before)


def _is_disbelieved(sentence: Sentence, before: range) -> bool:
    """As in "I do not think this is a good idea", but not "I do not think I have ever had such a good idea"."""
    for at in before[:_DISBELIEF_REACH]:
        if sentence.has(at, "ever", "so", "how", "more", "<joiner>"):
            return False
        if at and sentence.has(at, "think", "reckon", "sure", "convinced") and sentence.has(at - 1, "<not>"):
            return True
    return False


def _is_conditional(sentence: Sentence, match: Match) -> bool:
    if any(sentence.has(at, "<if>") for at in sentence.clause_before(match.start)):
        return True
    if match.start and sentence.has(0, "<if>") and not sentence.has(match.start, "<you>"):
        return True
    after = sentence.clause_after(match.end)
    return not sentence.has(match.start, "you") and any(sentence.has(at, "if", "unless") for at in after)


def _is_questioned(sentence: Sentence, match: Match) -> bool:
    before = sentence.clause_before(match.start)
    if any(sentence.has(at, "<auxiliary>") and at in sentence.openings for at in before) and sentence.is_question:
        return True
    return sentence.ending == "?" and match.end >= len(sentence.keys) - 1 and not sentence.has(0, "why", "how")


def _is_reported(sentence: Sentence, match: Match) -> bool:
    reports = [at for at in range(max(1, match.start - 4), match.start) if sentence.has(at, "<reports>")]
    return any(not sentence.has(at - 1, "i", "just", "everybody", "am") for at in reports)


_DOUBTS: dict[str, Callable[[Sentence, Match], bool]] = {
    "negated": _is_negated,
    "conditional": _is_conditional,
    "questioned": _is_questioned,
    "reported": _is_reported,
}
