"""The word classes and the habits of chat, read from this package's data."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[1] / "data"
NAME = "<name>"

Phrase = tuple[str, ...]


def read_data(name: str) -> dict[str, Any]:
    tables = tomllib.loads((DATA / name).read_text("utf-8"))
    del tables["format"]
    return tables


def phrase(entry: str) -> Phrase:
    return tuple(entry.split("_"))


def emotion_of(symbol: str) -> str | None:
    """The emotion that a class such as <feeling.fear> carries."""
    return symbol[:-1].partition(".")[2] or None if symbol.startswith("<") else None


class Lexicon:
    """The word classes, chat spellings and emoticons that the reader knows.

    Its methods take symbols. A symbol is a word, or the name of a class in angle brackets.
    """

    def __init__(self) -> None:
        chat = read_data("chat.toml")
        self.spellings = {each: phrase(meant) for meant, ways in chat["spellings"].items() for each in ways.split()}
        self.faces = {face: emotion for emotion, faces in chat["faces"].items() for face in faces.split()}
        self._phrases: dict[str, list[tuple[Phrase, str]]] = {}
        self._parts: dict[str, set[str]] = {NAME: set()}
        self._entries: dict[str, list[str]] = {}
        self._add(read_data("words.toml") | {"interjection": chat["interjections"]})
        self.own_words = frozenset(self._phrases)
        self._add(read_data("wordnet.toml"))
        self._members: dict[str, frozenset[str]] = {}

    def _add(self, classes: dict[str, Any]) -> None:
        for name, entries in classes.items():
            symbol = f"<{name}>"
            parts = self._parts.setdefault(symbol, set())
            if isinstance(entries, dict):
                parts.update(f"<{name}.{emotion}>" for emotion in entries)
                self._add({f"{name}.{emotion}": words for emotion, words in entries.items()})
                continue
            for entry in entries.split():
                if entry.startswith("<"):
                    parts.add(entry)
                else:
                    words = phrase(entry)
                    self._phrases.setdefault(words[0], []).append((words, symbol))
                    self._entries.setdefault(symbol, []).append(entry)

    def symbols(self, symbol: str) -> frozenset[str]:
        """A class and all the classes within it."""
        return frozenset({symbol}).union(*map(self.symbols, self._parts[symbol]))

    def members(self, symbol: str) -> frozenset[str]:
        if symbol not in self._members:
            entries = (self._entries.get(each, ()) for each in self.symbols(symbol))
            self._members[symbol] = frozenset().union(*entries)
        return self._members[symbol]

    def classes_at(self, words: Sequence[str], start: int) -> Iterator[tuple[str, int]]:
        """Each class with an entry that begins at this word, and where the entry ends."""
        for entry, symbol in self._phrases.get(words[start], ()):
            if len(entry) == 1 or tuple(words[start : start + len(entry)]) == entry:
                yield symbol, start + len(entry)


@cache
def lexicon() -> Lexicon:
    return Lexicon()
