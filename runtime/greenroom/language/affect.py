"""Settling a line's feeling and act. The networks decide, unless a rule covers nearly every word."""

from greenroom.language.analysis import Analysis
from greenroom.language.context.line_features import IN_KIND
from greenroom.language.emotions import KIND_OF, KINDS, NEUTRAL, VALENCE
from greenroom.language.heads import ACTS, EMOTIONS
from greenroom.language.networks import Verdicts
from greenroom.language.readings import Affect
from greenroom.language.rules import manner
from greenroom.language.rules.settling import NO_SIGN, Ruling, ruling_on

NO_WORDS = _EMPTY, _FOREIGN = (
    Affect(NEUTRAL, 0.0, 1.0, 0.0, "neutral", "statement", ("no words",)),
    Affect(NEUTRAL, 0.0, 0.0, 0.0, "neutral", "statement", ("not English",)),
)
# Intensities come in steps, so that a processor's rounding seldom changes a performance.
_STRENGTHS = (0.4, 0.6, 0.75)
_DOUBTFUL, _WHEN_DOUBTFUL = 0.65, 0.6  # A guess below that confidence is acted so much more faintly.
_WORTH_ACTING = 0.35  # In a conversation, a plain remark must not start a row, so a wilder guess is neutral.
_FAIR_CHANCE = 0.45
_LEAST_INTENSITY, _MOST_CONFIDENCE, _MOST_REASONS = 0.15, 0.95, 6
_NETWORKS_SAY = 0.25  # Their share in the confidence of a ruling.
# A ruling stands if it leaves at most so many words unexplained, and the networks give its class at least this chance.
_ALONE = ((2, 0.0), (5, 0.02), (8, 0.1))
_IN_CONVERSATION = ((1, 0.01), (3, 0.2))
_WITH_A_FACE = ((3, 0.35),)  # It can turn any words round.
KIND_ACTS = ("encouragement", "affection")
_ABUSE, _PLAIN_ACTS = ("insult", "threat"), ("command", "question", "statement")
_SURE_OF_ABUSE = 0.8  # With no history and no rule, a harmless line is too easily taken for it.


def affect_of(analysis: Analysis, verdicts: Verdicts, is_alone: bool, has_history: bool) -> Affect:
    line, kinds = analysis.line, dict(zip(KINDS, (verdicts.feeling @ IN_KIND).tolist(), strict=True))
    if not line.faces and not any(word.isascii() for sentence in line.sentences for word in sentence.words):
        return _FOREIGN if line.sentences else _EMPTY
    counted, ruling = [cue for cue in analysis.cues if not cue.discount], ruling_on(line, analysis.cues)
    if ruling and _stands(ruling, kinds, has_history, bool(line.faces)):
        chance = kinds[KIND_OF[ruling.emotion]]
        confidence = max(chance, (1 - _NETWORKS_SAY) * ruling.confidence + _NETWORKS_SAY * chance**0.5)
        verdict = ruling._replace(confidence=confidence)
    else:
        verdict = _by_networks(analysis, verdicts, kinds, 0.0 if is_alone else _WORTH_ACTING)
        if ruling and _names_the_feeling(ruling) and KIND_OF[ruling.emotion] == KIND_OF[verdict.emotion]:
            verdict = verdict._replace(emotion=ruling.emotion, reason=ruling.reason)
    # In a conversation, only the networks can tell banter from abuse, and a taunt from a plain remark.
    act, ruled_act = ACTS[int(verdicts.act.argmax())], manner.act_of(line, counted)
    is_sure = verdicts.act.max() >= _SURE_OF_ABUSE and verdict.confidence >= _FAIR_CHANCE
    is_unsure = act in _ABUSE and ruled_act not in _ABUSE and not is_sure
    is_plain = verdict.cue or is_unsure or verdict.emotion == NEUTRAL or act in _PLAIN_ACTS
    is_kind = verdict.cue and verdict.cue.rule.act in KIND_ACTS  # It must not be scolded on a hunch of sarcasm.
    is_at_odds = act in KIND_ACTS and KIND_OF[verdict.emotion] == "anger"  # as when it takes an insult to be fond
    if is_kind or is_at_odds or (is_plain and not has_history):
        act = ruled_act

    stresses = manner.emphasis(line, verdict.cue) if verdict.emotion != NEUTRAL else {}
    intensity = min(1.0, max(_LEAST_INTENSITY, verdict.intensity + sum(stresses.values()))) * (
        verdict.emotion != NEUTRAL
    )
    reasons = [verdict.reason, *(str(cue) for cue in analysis.cues if cue.discount or cue.rule.act == act)]
    return Affect(
        emotion=verdict.emotion,
        intensity=round(intensity, 2),
        confidence=round(min(verdict.confidence, _MOST_CONFIDENCE), 2),
        valence=round(VALENCE[verdict.emotion] * intensity, 2),
        politeness="rude" if act in _ABUSE else manner.politeness_of(line, counted),
        act=act,
        why=(*list(dict.fromkeys(reasons))[:_MOST_REASONS], *stresses),
    )


def _names_the_feeling(ruling: Ruling) -> bool:
    """As in "I feel so sad", where the networks might pick another kind of sadness."""
    return ruling.cue is not None and ruling.cue.rule.emotion is None and ruling.emotion != NEUTRAL


def _stands(ruling: Ruling, kinds: dict[str, float], has_history: bool, has_face: bool) -> bool:
    chance = kinds[KIND_OF[ruling.emotion]]
    if ruling.cue is None and ruling.uncovered:  # An emoticon counts only when the words say nothing else.
        return not has_history and kinds[NEUTRAL] + chance > _FAIR_CHANCE and ruling.uncovered <= _ALONE[1][0]
    bounds = _ALONE if not has_history else _WITH_A_FACE if has_face else _IN_CONVERSATION
    return any(ruling.uncovered <= most and chance >= least for most, least in bounds)


def _by_networks(analysis: Analysis, verdicts: Verdicts, kinds: dict[str, float], least: float) -> Ruling:
    """The likeliest class, and then the likeliest feeling in it."""
    kind = max(kinds, key=kinds.__getitem__) if max(kinds.values()) >= least else NEUTRAL
    emotion = EMOTIONS[int((verdicts.feeling * IN_KIND[:, KINDS.index(kind)]).argmax())]
    intensity = _STRENGTHS[int(analysis.chances["strength"].argmax())]
    intensity *= _WHEN_DOUBTFUL if kinds[kind] < _DOUBTFUL else 1
    return Ruling(emotion, intensity, kinds[kind], NO_SIGN if kind == NEUTRAL else f"model: reads as {emotion}", 0)
