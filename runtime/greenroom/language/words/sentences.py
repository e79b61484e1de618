"""Analysing one sentence: its word classes, its clauses, and whether it is a question or a command."""

from functools import cache, cached_property

from greenroom.language.words.lexicon import NAME, lexicon

COMMA = ","
OPENS, CLOSES, ANY_WORD = "^", "$", "_"
_SUBJECTS = frozenset({"i", "you", "he", "she", "it", "we", "they", "that", "this", "there", "anybody", "your", NAME})
_LONGEST_LOOK_BACK = 12


@cache
def _expanded(symbols: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*(lexicon().symbols(each) if each.startswith("<") else {each} for each in symbols))


class Sentence:
    """The words of one normalised sentence, with the word classes and clause boundaries found at each."""

    def __init__(self, words: list[str], keys: list[str], ending: str) -> None:
        self.words = words
        self.keys = keys  # The words, with <name> for each that seems to be a name.
        self.ending = ending
        # For each place, up to one past the last word: the symbols that begin there, and where each ends.
        self.symbols: list[list[tuple[str, int]]] = [
            [(key, at + 1), *lexicon().classes_at(keys, at), *([(ANY_WORD, at + 1)] if key != COMMA else [])]
            for at, key in enumerate(keys)
        ]
        self.symbols.append([])
        self._present = [{symbol for symbol, _ in symbols} for symbols in self.symbols]
        self.openings = self._openings()
        for at in self.openings:
            self.symbols[at].append((OPENS, at))
        for at in range(len(keys) + 1):
            if at == len(keys) or self.has(at, COMMA, NAME, "<tail>", "<joiner>"):
                self.symbols[at].append((CLOSES, at))

    def has(self, at: int, *wanted: str) -> bool:
        return at < len(self._present) and not _expanded(wanted).isdisjoint(self._present[at])

    def _openings(self) -> list[int]:
        """Where a clause may begin: at the start, after a pause or a joiner, and past any "oh Lisa" that follows."""
        places = {0}
        for at, symbols in enumerate(self.symbols):
            for symbol, end in symbols:
                if symbol in (COMMA, "<joiner>") or (at in places and symbol in ("<opener>", NAME)):
                    places.add(end)
        return sorted(places)

    def clause_before(self, at: int) -> range:
        """The places before this one in its clause, nearest first."""
        start = at
        while start > max(0, at - _LONGEST_LOOK_BACK) and self.keys[start - 1] not in (COMMA, "but", "because", "and"):
            start -= 1
        return range(at - 1, start - 1, -1)

    def clause_after(self, at: int) -> range:
        end = at
        while end < min(len(self.keys), at + _LONGEST_LOOK_BACK) and self.keys[end] not in (COMMA, "but", "and"):
            end += 1
        return range(at, end)

    @cached_property
    def is_question(self) -> bool:
        """Chat often leaves the mark out, so word order counts too."""
        return "?" in self.ending or ("!" not in self.ending and any(map(self._is_inverted, self._main_openings)))

    @cached_property
    def is_command(self) -> bool:
        return "?" not in self.ending and any(map(self._is_imperative, self._main_openings))

    @cached_property
    def _main_openings(self) -> list[int]:
        joined = [at for at in range(1, len(self.keys)) if self.has(at, "<joiner>")]
        return [at for at in self.openings if at < (joined[0] if joined else len(self.keys))]

    def _is_inverted(self, at: int) -> bool:
        first, second, third = [*self.keys[at : at + 3], "", ""][:3]
        if self.has(at, "<wh>"):
            return self.has(at + 1, "<auxiliary>") or (
                second in ("time", "many", "much", "old", "long") and self.has(at + 2, "<auxiliary>")
            )
        if first in ("do", "have"):
            return second in ("you", "i", "we", "they")
        subject = third if second == "not" and self.ending != "." else second
        return self.has(at, "<auxiliary>") and subject in _SUBJECTS and not (at and self.keys[at - 1] == NAME)

    def _is_imperative(self, at: int) -> bool:
        first, second, third = [*self.keys[at : at + 3], "", ""][:3]
        if first == "you":  # Only a few verbs make an order after "you": compare "you know".
            return second in ("shut", "go", "sit", "stay", "stop", "listen", "wait", "leave", "better") or (
                (second, third) == ("had", "better")
            )
        if first == "do" and second == "not":
            return third not in ("know", "care", "think", "you", "like", "want")
        if first == "never":
            return self.has(at + 1, "<bare_verb>") and second != "mind"
        if not self.has(at, "<bare_verb>", "<harm>") or self._is_inverted(at) or second == "of":
            return False
        if self.has(at, "<not_an_order>"):
            return False
        # "Lisa hit me" reports; "Lisa, hit me" and "Dave bring me the menu" order.
        if at and self.keys[at - 1] == NAME and self.has(at, "<same_in_past>") and second not in ("up", "it"):
            return "please" in self.keys
        return not self.has(at + 1, "<auxiliary>") or second == "have"
