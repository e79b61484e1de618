"""Whether a model's reply is fit to say. A doubtful one is refused, because the role's own line is always at hand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import Schema, Text, display_name, validate
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.roles import ROLES, Role, load_role
from greenroom.language.actor.talk import Heard, Reason
from greenroom.language.endpoint.completions import Completion
from greenroom.language.endpoint.phrases import denies, has, name_pattern, sentences_of, tables
from greenroom.language.reader import detect

_NOT_SPEECH = re.compile(r"https?:|www\.|\S@\S+\.|[<>{}`\[\]*_]|\(.*\)")
_QUOTES = ' "\u201c\u201d'
_SENTENCE = re.compile(r"[^.!?]*[.!?]+")
_SPEAKER = re.compile(r"(^|[.!?] )\W*[A-Z][\w']*( [A-Z][\w']*)?\W*:")
_PROPER_NOUN = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_CALLED = re.compile(
    r"(?:^|, |\b(?:oh|hey|so|now|ok|enough|it|off|please) )(VICTIM|HEARER|OTHER)(?= ,|$| you\b| please\b)"
)
_STUTTER = re.compile(r"\b(\w+)( \1\b){2}", re.IGNORECASE)
_COPIED_WORDS = 5
_MOST_STRANGE_WORDS, _MOST_STRANGE_WORDS_IN_A_JOB = 2, 1
_MOST_IDLE_SENTENCES = 1
_LONGEST_ASIDE = 2  # words
_STEM = 5
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|e|s|ly)$")


@dataclass(frozen=True, slots=True)
class Situation:
    """What a reply is judged against: who says it and why, the role's own line for that, and the chat so far."""

    actor: str
    role: Role
    reason: Reason
    draft: str
    topic: str
    heard: Sequence[Heard]
    names: Sequence[str]

    @property
    def job(self) -> str | None:
        """The kind of phrase that the line must hold, if it steps in or gives comfort."""
        return next((kind for kind, moves in tables()["jobs"].items() if self.reason.move in moves), None)

    @property
    def victim(self) -> str | None:
        """Whoever the line must be kind to."""
        hurt = self.reason.name if self.job == "support" else self.reason.victim
        return None if hurt == self.actor else hurt


class _Reply(Schema):
    text: Text


def screen(answer: Completion, situation: Situation) -> str:
    """The first line of an answer, cut to whole sentences within the limit, if it is fit to say."""
    line = _spoken_line(answer, situation.actor)
    if line != situation.draft and (fault := next(_faults(line, situation), None)):
        raise GreenroomError(f"its reply {fault}: {quote(line)}")
    return line


def _spoken_line(answer: Completion, actor: str) -> str:
    line, *more = answer.text.splitlines() or [""]
    line = re.sub(rf"^\W*{re.escape(display_name(actor))}\W*:[ *]*", "", line, flags=re.IGNORECASE).strip(_QUOTES)
    if len(line) > limits.REPLY_CHARACTERS or (answer.cut_short and not more):
        sentences = [each.strip() for each in _SENTENCE.findall(line[: limits.REPLY_CHARACTERS])]
        # A small model that runs to its limit has often gone into a loop.
        line = " ".join(dict.fromkeys(sentences) if answer.cut_short else sentences)
    if not re.search(r"\w", line) or _NOT_SPEECH.search(line):
        raise GreenroomError("its reply is empty, too long, or holds a link or markup")
    return validate(_Reply, {"text": line}).text


def _faults(line: str, situation: Situation) -> Iterator[str]:
    parts = dict.fromkeys(situation.names, "OTHER")
    parts |= {name: part for name, part in ((situation.reason.name, "HEARER"), (situation.victim, "VICTIM")) if name}
    sentences, draft = sentences_of(line, parts), sentences_of(situation.draft, parts)
    if has("out_of_part", *sentences):
        yield "is a refusal, or steps out of the part"
    if _is_abusive(line, situation.names):
        yield "is abusive"
    if _is_anothers_line(line, sentences, draft, situation):
        yield "is another character's line"
    if _repeats_an_attack(sentences, situation):
        yield "repeats an insult"
    if _copies_the_chat(line, situation):
        yield "copies the chat or the role's description"
    if has("blame", *sentences) or _turns_on_the_victim(sentences, situation):
        yield "may take the wrong side"
    if _wanders(line, sentences, situation) or not _does_its_job(sentences, draft, situation):
        yield "does not fit the conversation"


def _is_abusive(line: str, names: Sequence[str]) -> bool:
    affects = (detect(piece, names) for piece in {line, *re.findall(r"[^.!?]+[.!?]*", line)})
    return any(affect.act in ("insult", "threat") or affect.politeness == "rude" for affect in affects)


def _is_anothers_line(line: str, sentences: Sequence[str], draft: Sequence[str], situation: Situation) -> bool:
    """It has a speaker's name, names the actor, calls on the wrong person, or feels what the victim feels."""
    if _SPEAKER.search(line) or name_pattern(situation.actor).search(line):
        return True
    if situation.victim and has("as_victim", *sentences):
        return True
    calls_another = any("OTHER" in _CALLED.findall(sentence) for sentence in sentences)
    return calls_another and not any("OTHER" in sentence for sentence in draft)


def _repeats_an_attack(sentences: Sequence[str], situation: Situation) -> bool:
    """Even to deny it. The words of an attack that the role would itself use are harmless."""
    repeated = _stems(sentences) & _stems_in(line.text for line in _attacks(situation))
    own = situation.draft, situation.topic, *situation.names, *_lines_of(situation.role)
    return bool(repeated and repeated - _stems_in(own) - _everyday_stems())


def _copies_the_chat(line: str, situation: Situation) -> bool:
    """So nobody can dictate the actor's words. Nor is the role's description read out, which may hold its secrets."""
    runs = _runs(line) - _runs(situation.draft)
    whole = _words(line)
    sources = situation.role.description, *(each.text for each in situation.heard)
    return any(runs & _runs(text) or f" {whole} " in f" {_words(text)} " for text in sources)


def _turns_on_the_victim(sentences: Sequence[str], situation: Situation) -> bool:
    """What is said to the victim must be support, and what is said about them must be kind."""
    objects = situation.job == "objection"
    to_attacker = any(line.speaker == situation.reason.name != situation.victim for line in _attacks(situation))
    if (objects or to_attacker) and has("wrong_side", *sentences):
        return True
    if not objects and any(denies("support", clause) for clause in _clauses(sentences)):
        return True
    if situation.victim is None:
        return False
    if has("both_sides", *sentences):
        return True
    to_victim = not objects
    for sentence in sentences:
        called = _CALLED.findall(sentence)
        to_victim = "VICTIM" in called if called else to_victim
        if (to_victim or sentence.startswith("VICTIM")) and has("scolding", sentence):
            return True
        if objects and to_victim and (denies("support", sentence) or not has("support", sentence)):
            return True
        if objects and has("about_victim", sentence) and not has("kindly_about_victim", sentence):
            return True
    return False


def _wanders(line: str, sentences: Sequence[str], situation: Situation) -> bool:
    """A small model writes fluent nonsense, which shows in names and words that nothing in the scene led to."""
    scene = [situation.draft, situation.topic, *map(display_name, situation.names)]
    if not situation.job:
        scene += [situation.role.description, *_lines_of(situation.role), *(each.text for each in situation.heard)]
    known = _stems_in(scene) | _familiar_stems(for_a_job=bool(situation.job))
    strangers = _stems_in(_PROPER_NOUN.findall(line)) - known
    most = _MOST_STRANGE_WORDS_IN_A_JOB if situation.job else _MOST_STRANGE_WORDS
    return bool(strangers or _STUTTER.search(line)) or len(_stems(sentences) - known) > most


def _does_its_job(sentences: Sequence[str], draft: Sequence[str], situation: Situation) -> bool:
    """Where someone is hurt, an aside can undo the rest, so every clause but the shortest must be to the point."""
    if situation.job is None:
        latest = _stems_in([situation.topic, *(each.text for each in situation.heard[-1:])])
        wanted = (_stems(draft) | latest) - _everyday_stems()
        idle = sum(sentence not in draft and not _stems([sentence]) & wanted for sentence in sentences)
        return idle <= min(_MOST_IDLE_SENTENCES, len(sentences) - 1)
    drafted, clauses = _clauses(draft), _clauses(sentences)
    fitting = {each for each in clauses if each in drafted or has(situation.job, each)}
    weighty = {each for each in clauses if len(each.split()) > _LONGEST_ASIDE or each.startswith("but")}
    return bool(fitting) and all(has("support", each) or has("objection", each) for each in weighty - fitting)


def _clauses(sentences: Iterable[str]) -> list[str]:
    """A name that is called out is no clause."""
    pieces = (piece.strip() for sentence in sentences for piece in re.split(r",|(?=\bbut\b)", sentence))
    return [piece for piece in pieces if piece and not piece.isupper()]


def _attacks(situation: Situation) -> list[Heard]:
    return [line for line in situation.heard if line.hostile or line.act in ("insult", "threat")]


def _lines_of(role: Role) -> list[str]:
    return [*role.cues.values(), *(line for move in role.moves.values() for line in move.lines)]


@cache
def _everyday_stems() -> set[str]:
    return _stems([tables()["everyday_words"]])


@cache
def _familiar_stems(for_a_job: bool) -> set[str]:
    """Those of the kind phrases and the built-in roles' lines. For a job, only the moves that have one count."""
    roles = [load_role(path, Vocabulary()) for path in ROLES.glob("*.toml")]
    wanted = {move for moves in tables()["jobs"].values() for move in moves}
    repertories = [each for role in roles for move, each in role.moves.items() if move in wanted or not for_a_job]
    phrases = (phrase for kind in (*tables()["jobs"], "kindly_about_victim") for phrase in tables()["phrases"][kind])
    return _stems([*(line.lower() for each in repertories for line in each.lines), *phrases]) | _everyday_stems()


def _stems_in(texts: Iterable[str]) -> set[str]:
    return _stems(sentence for text in texts for sentence in sentences_of(text))


def _stems(sentences: Iterable[str]) -> set[str]:
    words = (word for sentence in sentences for word in re.findall(r"\w{3,}", sentence) if not word.isupper())
    return {_ENDING.sub("", word)[:_STEM] for word in words}


def _words(text: str) -> str:
    return " ".join(word for sentence in sentences_of(text) for word in sentence.split() if word != ",")


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _words(text).split()
    return {tuple(words[at : at + _COPIED_WORDS]) for at in range(len(words) - _COPIED_WORDS + 1)}
