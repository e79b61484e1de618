"""Who is hurting whom, from the story and from the sum of what has been said. The alerts use it too.

Any one line may be misread, so it is weighed against the rest. The weights are our own, in units of one sure attack.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from greenroom.language.readings import Purpose, Reading

# "in_return" answers back to an attacker, for the speaker's own sake or another's. "doubtful" may be no attack at all.
Verdict = Literal["attack", "doubtful", "in_return", "harmless"]

REMEMBERED_DEEDS = 40
_LEFT_AFTER_A_LINE = 0.96
_STORY, _FRIEND_IN_STORY = 2.0, 0.6
_IN_RETURN, _HEARSAY, _KINDNESS, _FORGIVEN = 0.25, 0.4, 0.3, 0.4
_CLEAR = 0.6  # From this balance, someone is known to be hurting others, or to be hurt.
_POSSIBLE, _SURE = 0.5, 0.8  # As chances that a line is an attack.
_SWAY, _MOST_SWAY = 0.15, 0.16  # What each unit of the speaker's record adds to that chance, and the most in all.
_STILL_JOKING = 0.3  # What banter from the target takes from it.
_BANTER_LASTS = 6  # lines
_TARGET_IS_LIKELY, _TARGET_IS_SURE = 0.7, 0.85
_ILL_WILL = 0.9
_PLAINLY_A_PROTEST = 0.65


@dataclass(frozen=True, slots=True)
class Deed:
    """What a line does, and to whom."""

    speaker: str = ""
    purpose: Purpose = "none"
    confidence: float = 0.0
    target: str | None = None  # Whom it is about, or for a protest or an apology whom it is said to.
    target_confidence: float = 0.0
    called: str | None = None  # Whom it calls on by name.
    is_harsh: bool = False  # Its act is an insult or a threat.
    ill_will: float = 0.0  # For a harsh line, the chance that its feeling is bad too, whoever is in the right.

    @classmethod
    def of(cls, reading: Reading) -> "Deed":
        is_to_hearer = reading.purpose in ("protest", "apologise")
        target = (reading.to, reading.to_confidence) if is_to_hearer else (reading.about, reading.about_confidence)
        called = reading.to if reading.is_named else None
        is_harsh = reading.affect.act in ("insult", "threat")
        ill_will = _ILL_WILL * reading.affect.confidence * (is_harsh and reading.affect.valence < 0)
        confidence = max(reading.purpose_confidence, ill_will * (reading.purpose == "attack"))
        return cls(reading.speaker, reading.purpose, confidence, *target, called, is_harsh, ill_will)


class Sides:
    """The balance of harm between people, after some deeds."""

    def __init__(
        self, deeds: Sequence[Deed], bullying: Iterable[tuple[str, str]] = (), allies: Iterable[str] = ()
    ) -> None:
        """In the story, the first of each pair bullies the second, and `allies` are on the victims' side."""
        self._story = dict.fromkeys(bullying, _STORY)
        self._allies = frozenset(allies)
        self._harm: dict[tuple[str, str | None], float] = {}  # by who did it, and to whom if that is known
        self._kindness: dict[str, float] = {}
        self._latest = deeds[-_BANTER_LASTS:]
        self._balances = self._summed()
        for deed in deeds[-REMEMBERED_DEEDS:]:
            self._weigh(deed)

    def is_aggressor(self, name: str | None) -> bool:
        return self._record(name) >= _CLEAR

    def is_hurt(self, name: str | None) -> bool:
        return self._balances.get(name, 0.0) <= -_CLEAR

    def is_blameless(self, name: str) -> bool:
        return self._record(name) < _CLEAR / 2

    def was_attacked(self, name: str) -> bool:
        """Here on stage, and not merely in the story."""
        return sum(harm for (_, victim), harm in self._harm.items() if victim == name) >= _CLEAR / 2

    def has_attacked(self, name: str) -> bool:
        return sum(harm for (attacker, _), harm in self._harm.items() if attacker == name) >= _CLEAR / 2

    @property
    def most_hurt(self) -> str | None:
        name = min(self._balances, key=self._balances.__getitem__, default=None)
        return name if self.is_hurt(name) else None

    def in_context(self, deed: Deed) -> Deed:
        """An insult in protest needs something to protest at. With nothing, it is an attack."""
        if deed.purpose != "protest" or not deed.ill_will or deed.confidence >= _PLAINLY_A_PROTEST:
            return deed
        speaker = deed.speaker
        has_grounds = self.was_attacked(speaker) or self.is_hurt(speaker) or self.is_aggressor(deed.target)
        return deed if has_grounds else replace(deed, purpose="attack", confidence=deed.ill_will)

    def verdict(self, deed: Deed) -> Verdict:
        """On a deed that follows those weighed."""
        speaker, target = deed.speaker, deed.target
        if deed.purpose in ("protest", "defend"):
            return "harmless" if self.is_aggressor(speaker) else "in_return"
        if deed.purpose != "attack":
            return "harmless"
        if self.is_hurt(speaker) or (self.is_aggressor(target) and self._record(speaker) < self._record(target)):
            return "in_return"
        if self.is_aggressor(deed.called) and self._record(speaker) < 0:
            return "in_return"
        if target is None and not self.is_aggressor(speaker):
            return "harmless"  # It is about a thing, or someone who is not here.
        is_joking = any(each.purpose == "banter" and each.speaker == target for each in self._latest)
        chance = deed.confidence + min(_SWAY * self._record(speaker), _MOST_SWAY) - _STILL_JOKING * is_joking
        if chance >= _SURE and self._agrees_with_the_rest(deed):
            return "attack"
        return "doubtful" if chance >= _POSSIBLE else "harmless"

    def victim_of(self, attack: Deed) -> str | None:
        """Its target, if that is sure enough to say aloud."""
        target, confidence = attack.target, attack.target_confidence
        if target is None or confidence < _TARGET_IS_LIKELY:
            return None
        if attack.called == target:
            return target
        if self._story and all(target != victim for _, victim in self._story):
            return None  # A few misread lines can make a bystander seem hurt.
        if self.is_hurt(target):
            return target
        return target if confidence >= (1.0 if self.most_hurt else _TARGET_IS_SURE) else None

    def _agrees_with_the_rest(self, attack: Deed) -> bool:
        speaker = attack.speaker
        if self.has_attacked(speaker):
            return self._record(speaker) > 0
        if self.was_attacked(speaker) or self._record(speaker) < -_CLEAR / 2:
            return False
        # With a victim on stage, a newcomer's harsh words are as likely to be meant for the bully.
        is_aimed = self.most_hurt is None or self.victim_of(attack) is not None
        is_pointed = attack.target_confidence >= _TARGET_IS_LIKELY
        is_plain = (attack.ill_will >= _POSSIBLE and is_pointed) or (attack.is_harsh and attack.called is not None)
        return self.is_aggressor(speaker) or (is_plain and is_aimed)

    def _record(self, name: str | None) -> float:
        """The harm that they have done, less what they have suffered and what speaks for them."""
        credit = self._kindness.get(name or "", 0.0) + _FRIEND_IN_STORY * (name in self._allies)
        return self._balances.get(name, 0.0) - credit

    def _summed(self) -> dict[str | None, float]:
        balances: dict[str | None, float] = defaultdict(float)
        for (attacker, victim), harm in (*self._story.items(), *self._harm.items()):
            balances[attacker] += harm
            balances[victim] -= harm * (victim is not None)
        return balances

    def _weigh(self, deed: Deed) -> None:
        speaker, target, weight = deed.speaker, deed.target, deed.confidence
        self._harm = {pair: harm * _LEFT_AFTER_A_LINE for pair, harm in self._harm.items()}
        self._kindness = {name: each * _LEFT_AFTER_A_LINE for name, each in self._kindness.items()}
        match deed.purpose:
            case "attack" if target:
                is_provoked = self.has_attacked(target) and self.verdict(deed) == "in_return"
                share = _IN_RETURN if is_provoked or (self.was_attacked(speaker) and self.is_hurt(speaker)) else 1.0
                self._add(speaker, target, weight * share * max(deed.target_confidence, _POSSIBLE))
            case "protest" if target and (target, speaker) in self._harm and not self.is_hurt(target):
                self._add(target, speaker, weight * _HEARSAY)
            case "report" if target and self.is_blameless(speaker) and not self.is_hurt(target):
                self._add(target, None, weight * deed.target_confidence * _HEARSAY)
            case "defend" | "comfort" if self.is_hurt(target):
                self._kindness[speaker] = self._kindness.get(speaker, 0.0) + weight * _KINDNESS
            case "apologise" if self.is_aggressor(speaker):
                self._kindness[speaker] = self._kindness.get(speaker, 0.0) + weight * _FORGIVEN
        self._balances = self._summed()

    def _add(self, attacker: str, victim: str | None, harm: float) -> None:
        self._harm[attacker, victim] = self._harm.get((attacker, victim), 0.0) + harm
