"""Who is in a conversation, and the words that name them: whole names, parts, titles, short forms and slips."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from greenroom.language.words import spelling
from greenroom.language.words.lexicon import lexicon, read_data

_SHORTEST_FORM = 3
_PET_ENDING = re.compile(r"(?:ie|ey|[ysozae])$")
_RUN = re.compile(r"(.)\1+")


@dataclass(frozen=True, slots=True)
class Cast:
    """The names of those in a conversation, and anything else that a scene says they are called."""

    names: tuple[str, ...] = ()
    called: tuple[tuple[str, str], ...] = ()  # A name, and a title or nickname for it.

    @classmethod
    def of(cls, names: Iterable[str], called: Mapping[str, Iterable[str]] | None = None) -> "Cast":
        names = tuple(dict.fromkeys(names))
        return cls(names, tuple((name, title) for name in names for title in (called or {}).get(name, ())))


class NameIndex:
    """Finds whom a word may name. Several may share a title or a surname."""

    def __init__(self, cast: Cast) -> None:
        self._owners: dict[str, tuple[str, ...]] = {}
        self.titled: set[str] = set()  # Teachers, parents and the like.
        for name, form in (*zip(cast.names, cast.names, strict=True), *cast.called):
            parts = _parts(form)
            titles = [title for part in parts for title in _tables()["titles"].get(part, "").split()]
            self.titled |= {name} if titles else set()
            for word in (*parts, *titles):
                self._owners[word] = tuple(dict.fromkeys((*self._owners.get(word, ()), name)))
        self._by_start: dict[str, list[str]] = {}
        for word in self._owners.keys() - titles_in_use():
            self._by_start.setdefault(word[:2], []).append(word)

    def __bool__(self) -> bool:
        return bool(self._owners)

    def exactly(self, word: str) -> tuple[str, ...]:
        return self._owners.get(word, ())

    def loosely(self, word: str) -> tuple[str, ...]:
        """As in "pete" for Peter, "lisaaa" or "mayd". An everyday word is never such a form."""
        parts = self._by_start.get(word[:2], ()) if len(word) >= _SHORTEST_FORM else ()
        if not parts or word in lexicon().own_words or word in lexicon().spellings:
            return ()
        is_known, plain = spelling.is_known(word), _RUN.sub(r"\1", word)
        if is_known and word.title() not in spelling.dictionary() and word not in names_that_are_words():
            return ()
        stem = word if is_known else _PET_ENDING.sub("", plain)
        found = (
            part
            for part in sorted(parts)
            if part.startswith(stem if len(stem) >= _SHORTEST_FORM else word)
            or (not is_known and (_RUN.sub(r"\1", part) == plain or spelling.one_typo_apart(word, part)))
        )
        return tuple(dict.fromkeys(name for part in found for name in self._owners[part]))


@lru_cache(maxsize=128)
def name_index(cast: Cast) -> NameIndex:
    return NameIndex(cast)


@cache
def titles_in_use() -> frozenset[str]:
    return frozenset(" ".join(_tables()["titles"].values()).split())


@cache
def names_that_are_words() -> frozenset[str]:
    return frozenset(_tables()["words"].split())


def _parts(name: str) -> list[str]:
    """A handle such as jay_99 or DarkWolf is called by its words."""
    name = unicodedata.normalize("NFKC", name).replace("\u2019", "'")
    whole = re.findall(r"[^\W_]+(?:'[^\W_]+)*", name)
    words = [word for part in whole for word in re.findall(r"[^\W\d]+(?:'[^\W\d]+)*", part)]
    humps = [hump for word in words for hump in re.findall(r"[A-Z]?[a-z]{3,}", word) if re.search("[a-z][A-Z]", word)]
    parts = list(dict.fromkeys(each.casefold() for each in (*whole, *words, *humps)))
    silent = _tables()["silent"].split()
    return [part for part in parts if part not in silent and len(part) > 1 and not part.isdigit()] or parts


@cache
def _tables() -> dict[str, Any]:
    return read_data("names.toml")
