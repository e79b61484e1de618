"""The affect of one line of English chat: normalise it, apply the rules, and fall back on the model."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.content.protocol.readings import Affect
from greenroom.language.emotions import ACTED_AS, KIND_OF, NEUTRAL, VALENCE
from greenroom.language.features import Place
from greenroom.language.model import Reading, model
from greenroom.language.rules import manner
from greenroom.language.rules.rule_book import Cue, find_cues
from greenroom.language.words import spelling
from greenroom.language.words.lexicon import emotion_of, lexicon
from greenroom.language.words.normalising import Line, normalise

_FACE_VOTE = 0.4
_CURT_VOTE = 0.5
_REQUEST_VOTE = 1.0
_DENIAL_VOTE = -1.0
_LEAST_CHANCE = 0.3  # Below this, acting nothing is better than acting the likeliest class.
_OUTWEIGHS_INTERJECTION = 0.5
_SIGN_CONFIDENCE = 0.6
_SIGN_INTENSITY = 0.5
_MODEL_SAY = 0.25  # The model's share in the confidence of a rule's verdict.
_MOST_CONFIDENCE = 0.95
_MOST_REASONS = 6
_SHORT_LINE = 8  # words
_RULE_VOTE = 1.2  # times the rule's confidence
_PONDERING = 0.6  # Hmm and huh are fainter than wow.
_BLAND = (NEUTRAL, "curiosity", "satisfaction")


class _Verdict(NamedTuple):
    emotion: str
    intensity: float
    confidence: float
    reason: str
    cue: Cue | None = None


class _Sign(NamedTuple):
    emotion: str
    reason: str
    places: tuple[Place, ...] = ()


def warm_up() -> None:
    """Load the rules and the model now, so that the first line does not wait for them."""
    spelling.guessable()
    detect("Hello there")


def detect(text: str, names: Iterable[str] = (), *, use_rules: bool = True, use_model: bool = True) -> Affect:
    """The speaker's affect. `names` are the cast. The benchmark switches layers off, to show what each adds."""
    if len(text) > limits.TEXT_CHARACTERS:
        raise GreenroomError(
            f"the text has {len(text):,} characters, over the limit of {limits.TEXT_CHARACTERS:,}; "
            "split it into shorter lines"
        )
    line = normalise(text, names)
    if not line.sentences and not line.faces:
        return Affect(NEUTRAL, 0.0, 1.0, 0.0, "neutral", "statement", ("no words",))
    cues = find_cues(line) if use_rules else []
    counted = [cue for cue in cues if not cue.discount]
    if not use_rules:
        verdict = _by_model(model().read(line), {}, [])
    elif use_model:
        verdict = _weigh(line, cues)
    else:
        verdict = _by_rules_alone(line, counted)

    # A rule that only votes marks abuse only if the verdict is hostile too.
    hostile = KIND_OF[verdict.emotion] in ("anger", "disgust")
    counted = [cue for cue in counted if not cue.rule.act or cue.rule.confidence or hostile]
    emphasis = manner.emphasis(line, verdict.cue) if verdict.emotion != NEUTRAL else {}
    intensity = min(1.0, max(0.15, verdict.intensity + sum(emphasis.values()))) * (verdict.emotion != NEUTRAL)
    others = [
        str(cue) for cue in cues if cue is not verdict.cue and (cue.discount or (cue.rule.act and cue.rule.confidence))
    ]
    return Affect(
        emotion=verdict.emotion,
        intensity=round(intensity, 2),
        confidence=round(min(verdict.confidence, _MOST_CONFIDENCE), 2),
        valence=round(VALENCE[verdict.emotion] * intensity, 2),
        politeness=manner.politeness_of(line, counted),
        act=manner.act_of(line, counted),
        why=(*list(dict.fromkeys([verdict.reason, *others]))[:_MOST_REASONS], *emphasis),
    )


def _weigh(line: Line, cues: list[Cue]) -> _Verdict:
    counted = [cue for cue in cues if not cue.discount]
    hidden = {(cue.sentence, at) for cue in cues if cue.discount for at in cue.span}
    reading = model().read(line, hidden)
    faces, interjections = _faces(line), _interjections(line)
    votes = _votes(line, cues, faces)
    length = sum(len(sentence.keys) for sentence in line.sentences)
    ruled = _by_rule(counted)
    # A rule decides a short line. It has seen little of a long one, so there it only votes, unless it found abuse.
    if ruled and ruled.cue and (ruled.cue.rule.politeness == "rude" or length - len(ruled.cue.span) <= _SHORT_LINE):
        return _seconded(ruled, reading.chances(votes))

    verdict = _by_model(reading, votes, counted)
    if not faces and not interjections:
        # With its feeling struck out, what is left of a short line is too little to guess from. And the training
        # data's "you are a ..." is so often an insult that the model hears one in "you are my sister".
        doubtful = hidden or (KIND_OF[verdict.emotion] in ("anger", "disgust") and _names_a_kind_of_person(line))
        if doubtful and not verdict.cue and length <= _SHORT_LINE and verdict.confidence < _SIGN_CONFIDENCE:
            return _Verdict(NEUTRAL, 0.0, max(verdict.confidence, _LEAST_CHANCE), "no clear sign of emotion")
        return verdict
    # A face or an interjection counts only when the words say nothing else.
    sign = (faces or interjections)[-1]
    hidden.update(place for each in interjections for place in each.places)
    plain = _by_model(model().read(line, hidden), votes, counted) if interjections else verdict
    if plain.emotion not in _BLAND and (plain.cue or plain.confidence >= _OUTWEIGHS_INTERJECTION):
        agrees = KIND_OF[plain.emotion] == KIND_OF[sign.emotion]
        if plain.cue or not (agrees and faces):
            return plain
    if length > _SHORT_LINE and KIND_OF[verdict.emotion] != KIND_OF[sign.emotion]:
        return verdict
    chance = reading.chances(votes)[KIND_OF[sign.emotion]]
    intensity = _SIGN_INTENSITY * (_PONDERING if KIND_OF[sign.emotion] == "surprise" != sign.emotion else 1)
    return _Verdict(sign.emotion, intensity, (_SIGN_CONFIDENCE + chance) / 2, sign.reason)


def _names_a_kind_of_person(line: Line) -> bool:
    return any(each.has(len(each.keys) - 1, "<person>", "<kin>", "<identity>") for each in line.sentences if each.keys)


def _seconded(ruled: _Verdict, chances: dict[str, float]) -> _Verdict:
    """The model's agreement adds confidence, and it tells a disgusted insult from an angry one."""
    if ruled.emotion == "anger" and chances["disgust"] > max(chances["anger"], _LEAST_CHANCE):
        ruled = ruled._replace(emotion="disgust")
    agreement = chances[KIND_OF[ruled.emotion]]
    return ruled._replace(confidence=(1 - _MODEL_SAY) * ruled.confidence + _MODEL_SAY * agreement**0.5)


def _by_rule(counted: list[Cue]) -> _Verdict | None:
    cue = next((each for each in counted if each.emotion and each.rule.confidence), None)
    return (
        _Verdict(cue.emotion, cue.rule.intensity, cue.rule.confidence, str(cue), cue) if cue and cue.emotion else None
    )


def _by_model(reading: Reading, votes: dict[str, float], counted: list[Cue]) -> _Verdict:
    chances = reading.chances(votes)
    kind = max(chances, key=chances.__getitem__)
    if kind == NEUTRAL or chances[kind] < _LEAST_CHANCE:
        return _Verdict(NEUTRAL, 0.0, chances[NEUTRAL], "no clear sign of emotion")
    for cue in counted:
        if cue.emotion and KIND_OF[cue.emotion] == kind:
            return _Verdict(cue.emotion, cue.rule.intensity, chances[kind], str(cue), cue)
    shade = reading.shades.get(kind, kind)
    emotion, intensity = ACTED_AS[shade]
    # A doubtful guess is acted faintly.
    return _Verdict(
        emotion, intensity * min(1.0, 1.3 * chances[kind] ** 1.5), chances[kind], f"model: reads as {shade}"
    )


def _by_rules_alone(line: Line, counted: list[Cue]) -> _Verdict:
    hints = [_Sign(cue.emotion, str(cue)) for cue in counted if cue.emotion]
    sign = next(iter(hints + _faces(line) + _interjections(line)), _Sign(NEUTRAL, "no rule applies"))
    return _by_rule(counted) or _Verdict(sign.emotion, _SIGN_INTENSITY, _SIGN_CONFIDENCE, sign.reason)


def _votes(line: Line, cues: list[Cue], faces: list[_Sign]) -> dict[str, float]:
    """Each class gets its strongest vote, so that saying a thing twice does not count twice."""
    votes: dict[str, float] = defaultdict(float)
    ballots = [
        (cue.emotion, cue.rule.vote or _RULE_VOTE * cue.rule.confidence)
        for cue in cues
        if cue.emotion and not cue.discount
    ]
    ballots += [(face.emotion, _FACE_VOTE) for face in faces] + [("anger", _CURT_VOTE)] * manner.is_curt(line)
    for emotion, vote in ballots:
        votes[KIND_OF[emotion]] = max(votes[KIND_OF[emotion]], vote)
    if manner.is_courteous_request(line):
        votes[NEUTRAL] += _REQUEST_VOTE
    for kind in {KIND_OF[cue.emotion] for cue in cues if cue.emotion and cue.discount}:
        votes[kind] += _DENIAL_VOTE
    return votes


def _faces(line: Line) -> list[_Sign]:
    return [_Sign(lexicon().faces[face], f"emoticon {face}") for face in line.faces]


def _interjections(line: Line) -> list[_Sign]:
    return [
        _Sign(emotion, f"interjection ({' '.join(sentence.words[at:end])})", tuple((number, i) for i in range(at, end)))
        for number, sentence in enumerate(line.sentences)
        for at, symbols in enumerate(sentence.symbols)
        for symbol, end in symbols
        if symbol.startswith("<interjection.") and (emotion := emotion_of(symbol))
    ]
