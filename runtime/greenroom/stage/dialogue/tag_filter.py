"""Taking tags and Markdown out of a language model's text. The result is the same wherever the text is split."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from greenroom.content.animation.tags import is_action

_LONGEST_TAG, _LONGEST_ADDRESS = 80, 500
_CLOSERS = {"[": "]", "*": "*", "(": ")", "_": "_"}
_PLAIN = re.compile(r"[^\s\[\]*_(`~!\\|]+")
_LINE_MARKS = re.compile(r"(?:#{1,6}|[-*+>])(?=\s)|[-=*_|:]{3,}(?=\s|$)|```\w{0,20}")
_MAYBE_LINE_MARKS = re.compile(r"(?:#{1,6}|[+>]|[-=*_|:]{1,80}|`{1,3}|```\w{1,20})\Z")
_DIRECTION = re.compile(r"[a-z][a-z ,:'-]*")  # Models write their own tags in small letters.
_NOT_VERBS = frozenset(
    "this is was yes always its his has does as us less unless perhaps sometimes "  # noqa: SIM905
    "nothing something anything everything".split()
)
_ENDS_CLAUSE = '.!?,;:\u2026\u2014"\u201d\n'
_MOST_TAG_WORDS = 4

Found = tuple[int, str | None, str]  # the characters used, a tag, and the text to show


@dataclass(slots=True)
class TagFilter:
    """Text that may be the start of a tag or of a mark is held until the rest of it comes."""

    held: str = ""
    gap: str = ""  # The space or new line that the next word will follow.
    last_shown: str = ""
    last_read: str = "\n"
    at_line_start: bool = True
    after_tag: bool = False
    in_link: bool = False

    def take(self, piece: str, is_last: bool, is_known: Callable[[str], bool]) -> tuple[str, list[tuple[int, str]]]:
        """The text to show, and each tag with the number of those characters that come before it."""
        text, place, shown, tags = self.held + piece, 0, "", []
        while place < len(text):
            found = self._next(text[place : place + _LONGEST_ADDRESS], is_last, is_known)
            if found is None:
                break
            used, tag, words = found
            if tag is not None:
                tags.append((len(shown), tag))
                self.after_tag = True
            shown += self._show(words)
            place += used
            self.last_read = text[place - 1]
        self.held = text[place:]
        return shown, tags

    def _show(self, words: str) -> str:
        if words.isspace():
            self.gap = "\n" if "\n" in (words, self.gap) else " "
            self.at_line_start |= words == "\n"
        if not words.strip():
            return ""
        gap = self.gap if self.last_shown and not (self.after_tag and words[0] in ".,!?;:") else ""
        if self.after_tag and not gap and self.last_shown and words[0].isalnum():
            gap = " "
        self.gap, self.last_shown, self.at_line_start, self.after_tag = "", words[-1], False, False
        return gap + words

    def _next(self, rest: str, is_last: bool, is_known: Callable[[str], bool]) -> Found | None:
        """None if what `rest` begins with cannot be told yet."""
        if rest[0].isspace():
            return 1, None, rest[0]
        if self.at_line_start:
            if not is_last and _MAYBE_LINE_MARKS.match(rest):
                return None
            if marks := _LINE_MARKS.match(rest):
                return marks.end(), None, ""
        if plain := _PLAIN.match(rest):
            return plain.end(), None, plain[0]
        if len(rest) == 1 and rest not in "!`|" and not is_last:
            return None
        if rest[0] in _CLOSERS and not self.last_read.isalnum() and rest[1:2].isalpha():
            inside, closer, after = rest[1:_LONGEST_TAG].split("\n")[0].partition(_CLOSERS[rest[0]])
            if not (closer or is_last or len(rest) >= _LONGEST_TAG or "\n" in rest):
                return None
            if closer and self._is_tag(rest[0], inside, is_known):
                may_be_link = rest[0] == "[" and not is_known(inside)
                if may_be_link and len(rest) == len(inside) + 2 and not is_last:
                    return None
                if not (may_be_link and after.startswith("(")):
                    return len(inside) + 2, inside, ""
        return self._markdown(rest, is_last)

    def _is_tag(self, opener: str, inside: str, is_known: Callable[[str], bool]) -> bool:
        """Stars also mark stress, as in "I am *so* happy", and brackets hold asides, so those need an action."""
        words = inside.split()
        stands_alone = self.at_line_start or self.after_tag or self.last_shown in _ENDS_CLAUSE
        is_direction = stands_alone and bool(_DIRECTION.fullmatch(inside))
        if opener == "[":
            return is_direction or (len(words) <= _MOST_TAG_WORDS and is_known(inside))
        is_verb = words[0].endswith(("s", "ing")) and words[0] not in _NOT_VERBS
        leads = words[:2] if words[0].endswith("ly") else words[:1]
        if any(is_action(word.strip(",.")) and (stands_alone or word.endswith("s")) for word in leads):
            return True
        return opener == "*" and is_direction and is_verb and len(words) > 1

    def _markdown(self, rest: str, is_last: bool) -> Found | None:
        mark, following = rest[0], rest[1:2]
        if mark == "\\" and following and following in "*_[]()#`~|\\":
            return 2, None, following
        if mark == "[":
            return self._link_start(rest, is_last)
        if mark == "]" and self.in_link:
            end = rest.find(")")
            if end < 0 and not is_last and len(rest) < _LONGEST_ADDRESS:
                return None
            self.in_link = False
            return max(end, 0) + 1, None, ""
        if mark == following and mark in "*_~":
            return 2, None, ""
        before = self.last_read
        is_between = (before.isalnum() and following.isalnum()) or (before.isspace() and following.isspace())
        if mark == "`" or (mark in "*_" and not is_between):
            return 1, None, ""
        return 1, None, " " if mark == "|" else mark

    def _link_start(self, rest: str, is_last: bool) -> Found | None:
        end = rest.find("]", 0, _LONGEST_TAG)
        is_unsettled = end == len(rest) - 1 or (end < 0 and len(rest) < _LONGEST_TAG)
        if is_unsettled and not is_last:
            return None
        if end > 0 and rest[end + 1 : end + 2] == "(" and not self.last_read.isalnum():
            self.in_link = True
            return 1, None, ""
        return 1, None, "["
